// The spectra that a scene can ask for.
#pragma once

#include "engine/model/spectrum.h"
#include "engine/scene/random.h"
#include "engine/scene/scene.h"

namespace fringelight {

/// Of a beam that has an energy or lines. `spikes` is called for the random numbers of a SASE spectrum.
Spectrum spectrumOf(const BeamSettings& beam, const std::function<Random()>& spikes);

/// Two columns, energy and photons per unit of energy, joined by straight lines. The energy is in eV unless the heading
/// says keV. Throws InputError.
Spectrum readSpectrum(const QString& path);

} // namespace fringelight
