// What is under the cursor.
#pragma once

#include "engine/detector/picture.h"
#include "engine/sampling/experiment.h"
#include "engine/structure/structure.h"

namespace fringelight {

/// The reflection nearest to what diffracts at a point of the canvas, at the wavelength that suits it best.
Miller reflectionAt(const Experiment& experiment, const Vector2& point);

/// What there is to say of a point of the canvas, in one line. The pictures may be missing.
QString readout(const Experiment& experiment, const Vector2& point, const Picture* simulated, const Picture* measured);

} // namespace fringelight
