// A square of the picture, computed again on finer pixels.
#pragma once

#include "engine/studies/study.h"

namespace fringelight {

/// Of those finer pixels.
constexpr int magnifierSide = 192;

/// The square of the canvas that the magnifier shows, on whole pixels.
Box2 magnifiedRegion(const Canvas& canvas, const Overlay& overlay);

/// The side of a square that holds about a dozen fringes, in pixels.
int fittingSide(const Experiment& experiment);

/// What of an overlay places that square.
Overlay magnifierOf(const Overlay& overlay);

Study magnifierStudy();

} // namespace fringelight
