// A complex field as something to look at.
#pragma once

#include "engine/sampling/integration.h"

namespace fringelight {

/// Turns a target's complex field into the image of one quantity; see kernels/sampling/field.cl.
class FieldViewer {
public:
    explicit FieldViewer(Compute& compute) : m_compute(compute) {}

    cl::Buffer view(const Setup& setup, const Aspect& aspect, const DeviceTarget& target);

private:
    Compute& m_compute;
    DeviceMemory m_image;
};

} // namespace fringelight
