// A particle's curves over wavelength. They are slow, and are shown as they grow.
#pragma once

#include "engine/studies/study.h"

namespace fringelight {

inline const Subject spectrumSubject = "spectrum";

/// Extinction, absorption and scattering.
Study crossSectionSpectrum();

/// The microscope's absorbance: in the magnifier's square if that lies on its image, or else in the middle pixel.
Study absorbanceSpectrum();

} // namespace fringelight
