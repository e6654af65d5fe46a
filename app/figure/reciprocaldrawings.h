// Reciprocal space on flat paper, as textbooks draw it. Each returns the reflections that it shows.
#pragma once

#include "app/figure/pens.h"
#include "engine/studies/study.h"

namespace fringelight {

/// Ewald's circle with k, k′ and g, in the plane of the beam and the picked reflection, or else in the upright one.
Handles paintConstruction(QPainter& painter, const QRectF& area, const Findings& findings, const Scene& scene,
                          const PenColors& colors);
/// The plane of view.zone and view.layer, in which the area of each point goes with its |F|².
Handles paintReciprocalPlane(QPainter& painter, const QRectF& area, const Findings& findings, const Scene& scene,
                             const PenColors& colors);
/// The poles of the hemisphere that the beam runs into, in the pattern's own sense.
Handles paintStereogram(QPainter& painter, const QRectF& area, const Findings& findings, const Scene& scene,
                        const PenColors& colors);

} // namespace fringelight
