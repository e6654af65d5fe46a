// What is under the cursor.
#pragma once

#include "engine/detector/picture.h"
#include "engine/sampling/experiment.h"
#include "engine/structure/structure.h"

namespace fringelight {

/// The reflection nearest to what diffracts at a point of the canvas, at the wavelength that suits it best.
Miller reflectionAt(const Experiment& experiment, const Vector2& point);

/// What there is to say of a point of the canvas, in one line. The pictures may be missing.
QString readout(const Experiment& experiment, const Vector2& point, const Picture* simulated, const Picture* measured,
                bool isKinematic = false);

/// What a ruler says of its two ends, and of the two together.
std::array<QString, 3> rulerReadings(const Experiment& experiment, const Vector2& first, const Vector2& second);

/// Puts the beam at a point of the canvas.
void centerBeamAt(Scene& scene, const Experiment& experiment, const Vector2& point);
/// Moves the detector until that spacing, in Å, falls on a point of the canvas. Throws KeyError.
void calibrateDistance(Scene& scene, const Experiment& experiment, const Vector2& point, double spacingAngstrom);

} // namespace fringelight
