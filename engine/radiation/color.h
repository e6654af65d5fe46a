// Light as an eye sees it.
#pragma once

#include "engine/base/algebra.h"
#include "engine/radiation/spectrum.h"

namespace fringelight {

/// A black body's photons between 390 and 730 nm.
Spectrum whiteLight(double kelvin);

/// What a photon of that k = 1/λ, in Å⁻¹, adds to linear sRGB. A photon of daylight adds about (1, 1, 1). Pure colours
/// lie outside that gamut, so a component may be negative.
Vector3 linearRgbOf(double k);

} // namespace fringelight
