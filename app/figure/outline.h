// The outline of a body on a slice through it.
#pragma once

#include "app/figure/viewport.h"

namespace fringelight {

/// Draws the borders between materials. `materialIn` takes a place in the sample's frame, in µm, and is 0 beyond
/// `radiusUm` from the origin.
void paintOutline(QPainter& painter, const Viewport& viewport, double radiusUm,
                  const std::function<int(const Vector3&)>& materialIn, const PenColors& colors);

} // namespace fringelight
