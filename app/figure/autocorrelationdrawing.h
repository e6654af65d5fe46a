// The plot of a sample's autocorrelation.
#pragma once

#include "app/figure/pens.h"
#include "engine/studies/autocorrelation.h"

namespace fringelight {

/// Draws it as large as fits, with axes in the sample's own unit of length.
void paintAutocorrelation(QPainter& painter, const QRectF& area, const Autocorrelation& autocorrelation,
                          const Scene& scene, const PenColors& colors);

} // namespace fringelight
