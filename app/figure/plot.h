// The plot of a study's curve, or of several that are alike.
#pragma once

#include "app/figure/axes.h"
#include "app/figure/pens.h"
#include "engine/studies/curve.h"

namespace fringelight {

struct NamedCurve {
    Curve curve;
    QString name; ///< for the legend
};

/// Whether two can share their axes.
bool areAlike(const Curve& one, const Curve& other);

class Plot {
public:
    /// Each curve must have two points or more. The limits, the scale and the cursor are as the settings say.
    Plot(std::vector<NamedCurve> curves, const FigureSettings& settings, Scale patternScale);

    /// Draws all but the axes, and returns the lines of a diffractogram. A legend that would hide something goes to
    /// `spare`,
    /// if it fits there.
    Handles paint(QPainter& painter, const QRectF& frame, const PenColors& colors, const QRectF& spare = {}) const;

    Axis right;
    Axis up;

private:
    QPointF toPaper(const QRectF& frame, double x, double y) const;
    Handles paintIndices(QPainter& painter, const QRectF& frame, const PenColors& colors) const;

    std::vector<NamedCurve> m_curves;
    std::array<double, 2> m_xRange{HUGE_VAL, -HUGE_VAL};
    std::array<double, 2> m_yRange{};
    bool m_cursor;
};

} // namespace fringelight
