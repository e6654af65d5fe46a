// The spectra that a scene can ask for.
#pragma once

#include "engine/base/random.h"
#include "engine/radiation/spectrum.h"
#include "engine/scene/physics.h"

#include <functional>

namespace fringelight {

/// Of a beam that has an energy or lines. `spikes` is called for the random numbers of a SASE spectrum.
Spectrum spectrumOf(const Beam& beam, const std::function<Random()>& spikes);

} // namespace fringelight
