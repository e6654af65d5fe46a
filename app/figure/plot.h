// The plot of a study's curve.
#pragma once

#include "app/figure/pens.h"
#include "engine/studies/curve.h"

namespace fringelight {

/// Draws a curve with its axes, or says why there is none.
void paintCurve(QPainter& painter, const QRectF& area, const Curve& curve, const PenColors& colors, bool logarithmic);

} // namespace fringelight
