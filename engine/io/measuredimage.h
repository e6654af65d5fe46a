// Measured images in HDF5.
#pragma once

#include "engine/detector/detector.h"
#include "engine/scene/look.h"

namespace fringelight {

/// One frame, panel after panel as a Detector has its images.
struct MeasuredImage {
    std::vector<float> photons; ///< 0 where it is masked
    /// 1 for a dead pixel: one that is not finite, has the greatest value of an unsigned type of 16 bits or more, or
    /// is in the file's own NXmx mask. Negative values are data.
    std::vector<uint8_t> mask;
};

/// Throws InputError.
MeasuredImage readMeasured(const Measured& measured, const Detector& detector);

} // namespace fringelight
