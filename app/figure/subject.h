// Any subject but the pattern, in an area that holds its axes too: for the window and for figures alike.
#pragma once

#include "app/figure/plot.h"
#include "engine/studies/study.h"

namespace fringelight {

/// A plot also shows those of the `others` that are alike. It returns what a click can take.
Handles paintSubject(QPainter& painter, const QRectF& area, const Subject& subject, const Findings& findings,
                     const Scene& scene, const PenColors& colors, const std::vector<NamedCurve>& others = {});

} // namespace fringelight
