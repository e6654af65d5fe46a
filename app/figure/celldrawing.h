// One unit cell in ball and stick, turned as the crystal is.
#pragma once

#include "app/figure/pens.h"
#include "engine/studies/study.h"

namespace fringelight {

/// As chemists usually colour it.
QColor elementColor(int element);

/// Returns the atoms, if the scene lists them itself and so they can be moved.
Handles paintCell(QPainter& painter, const QRectF& area, const Findings& findings, const Scene& scene,
                  const PenColors& colors);

} // namespace fringelight
