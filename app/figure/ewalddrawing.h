// Ewald's construction in three dimensions, and picking a reflection in it.
#pragma once

#include "app/figure/pens.h"
#include "engine/studies/study.h"

namespace fringelight {

/// Draws the reciprocal lattice, the shell that the spectrum sweeps, and the points in it lit.
Handles paintEwald(QPainter& painter, const QRectF& area, const Findings& findings, const Scene& scene,
                   const PenColors& colors);

} // namespace fringelight
