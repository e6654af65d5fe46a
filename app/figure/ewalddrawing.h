// Ewald's construction in three dimensions, and picking a reflection in it.
#pragma once

#include "app/figure/pens.h"
#include "engine/studies/study.h"

namespace fringelight {

/// Draws the reciprocal lattice, the shell that the spectrum sweeps, and the points in it lit.
void paintEwald(QPainter& painter, const QRectF& area, const Findings& findings, const Scene& scene,
                const PenColors& colors);
/// The lit reflection that is drawn within `distance` of a point, if there is one.
std::optional<Miller> ewaldReflectionAt(QPointF point, double distance, const QRectF& area, const Findings& findings,
                                        const View& view);

} // namespace fringelight
