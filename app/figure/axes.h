// Ticks at round numbers, and the frame that bears them.
#pragma once

#include <QMarginsF>
#include <QPainter>

#include <functional>
#include <vector>

namespace fringelight {

/// The least of 1, 2 and 5 times a power of ten that is at least `step`.
double roundStep(double step);
/// About `most` round numbers within a range, or fewer.
std::vector<double> roundNumbers(double low, double high, int most, bool logarithmic = false);
/// A number as a person would write it: 1500, 0.02, 10⁶, 2.5×10⁻⁸.
QString prettyNumber(double number);

struct Axis {
    QString title;
    std::function<double(double)> valueAt; ///< from 0 at its left or lower end to 1 at the other; rising or falling
    bool logarithmic = false;

    /// The inverse of valueAt.
    double placeOf(double value) const;
};

/// The room that ticks and titles need around a frame.
QMarginsF axesMargins(const QFont& font, const Axis& up);
/// Draws the frame in the painter's pen. An axis without valueAt is left bare.
void paintAxes(QPainter& painter, const QRectF& frame, const Axis& right, const Axis& up);

} // namespace fringelight
