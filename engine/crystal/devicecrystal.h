#pragma once

#include "engine/model/integration.h"

namespace fringelight {

/// A crystal's table of |F|² on the device, sent once for each crystal.
class DeviceIntensities {
public:
    const cl::Buffer& of(Compute& compute, const std::shared_ptr<const Crystal>& crystal);

private:
    std::shared_ptr<const Crystal> m_crystal;
    DeviceMemory m_memory;
};

/// The crystal and the beam, as the kernels take them.
kernel::Crystal kernelCrystal(const Experiment& experiment);

/// The widest angle that any pixel spans along fast or slow, in radians.
double widestPixelAngle(const Detector& detector);

} // namespace fringelight
