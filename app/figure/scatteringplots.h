// Scattering over the angle: the polar plot and the Mueller matrix.
#pragma once

#include "app/figure/pens.h"
#include "engine/studies/curve.h"

namespace fringelight {

/// With the beam going from left to right.
void paintPolar(QPainter& painter, const QRectF& area, const Curve& curve, const PenColors& colors, bool logarithmic);

/// Four by four small plots: S₁₁ on a logarithmic scale, and each of the others divided by it, from −1 to 1.
void paintMueller(QPainter& painter, const QRectF& area, const Curve& curve, const PenColors& colors);

} // namespace fringelight
