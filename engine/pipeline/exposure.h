// What happens to expected counts on their way into the data: the flight path, background, point spread, noise and
// saturation.
#pragma once

#include "engine/pipeline/background.h"

namespace fringelight {

/// Takes the sample's expected photons through the stages of an exposure; see kernels/pipeline/record.cl. A stage that
/// is off costs nothing.
class ExposureStages {
public:
    explicit ExposureStages(Compute& compute) : m_compute(compute) {}

    /// The recorded image, in photons. The target's pixels are `binning` times as wide as the detector's, and the
    /// result is for one of the detector's.
    cl::Buffer record(const Experiment& experiment, const DeviceTarget& target, int binning);
    /// After recording with noise, the same image as whole numbers.
    const cl::Buffer& counts() const { return m_counts.buffer(); }

private:
    Compute& m_compute;
    std::array<DeviceMemory, 2> m_images;
    DeviceMemory m_counts;
    std::array<BackgroundImage, 2> m_backgrounds; ///< for the true image, and for a draft
    DeviceMemory m_weights;
};

} // namespace fringelight
