// Ticks at round numbers, and the frame that bears them.
#pragma once

#include <QMarginsF>
#include <QPainter>

#include <functional>
#include <vector>

namespace fringelight {

/// The least of 1, 2 and 5 times a power of ten that is at least `step`.
double roundStep(double step);
/// At least two round numbers within a range, and otherwise no more than `most`.
std::vector<double> roundNumbers(double low, double high, int most, bool logarithmic = false);
/// A number as a person would write it: 1500, 0.02, 10⁶, 2.5×10⁻⁸.
QString prettyNumber(double number);

/// For lengths of about that many µm: nm, µm or mm, and how many of it make one µm.
std::pair<QString, double> fittingLengthUnit(double um);

/// What is written along an axis or a colour bar.
struct Lettering {
    /// On a linear scale, a power of ten that all the ticks share goes into the title.
    Lettering(const QString& name, const std::vector<double>& ticks, bool logarithmic);

    double widest(const QFont& font) const;

    QString title;
    QStringList labels;
};

struct Axis {
    QString title;
    std::function<double(double)> valueAt; ///< from 0 at its left or lower end to 1 at the other; rising or falling
    bool logarithmic = false;
    bool bare = false; ///< whether it has just its ticks, since a neighbour has its words

    /// The inverse of valueAt.
    double placeOf(double value) const;
    /// In nm or mm, if it is in µm and those suit it better.
    Axis inFittingUnit() const;
    bool matches(const Axis& other) const;
};

/// The room that ticks and titles need around a frame.
QMarginsF axesMargins(const QFont& font, const Axis& right, const Axis& up);
/// Draws the frame in the painter's pen. An axis without valueAt is left out.
void paintAxes(QPainter& painter, const QRectF& frame, const Axis& right, const Axis& up);
/// Draws a title that is centred on `anchor`, in smaller type if it is longer than `room`.
void paintTitle(QPainter& painter, QPointF anchor, const QString& title, double room, Qt::Orientation direction);

} // namespace fringelight
