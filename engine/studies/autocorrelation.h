// The autocorrelation of a sample, from its pattern.
#pragma once

#include "engine/studies/study.h"

namespace fringelight {

/// The magnitude of the Fourier transform of a pattern. For a small angle it is the autocorrelation of the sample as
/// seen along the beam: twice as wide as the sample, and folded over if the pixels are too large for its fringes.
struct Autocorrelation {
    Picture picture; ///< 1 in the middle
    double halfWidthAngstrom = 0.0;
};

Autocorrelation autocorrelationOf(const Experiment& experiment, const Picture& pattern);

Study autocorrelationStudy();

} // namespace fringelight
