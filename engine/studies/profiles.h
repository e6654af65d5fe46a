// Curves that are read off the pictures. Masked pixels and gaps are left out.
#pragma once

#include "engine/studies/study.h"

namespace fringelight {

/// The pixels along the overlay's line.
Study cutStudy();

/// The mean of the pixels in rings of equal width: in |q| at the mean wavelength, or on a plane in µm from its middle.
Study radialStudy();

} // namespace fringelight
