// Lays out an image's panels as they are seen.
#pragma once

#include "engine/detector/picture.h"
#include "engine/sampling/integration.h"

namespace fringelight {

/// Makes a picture of an image, on the device.
class Assembler {
public:
    explicit Assembler(Compute& compute) : m_compute(compute) {}

    /// Assembles `image`, which has the layout of `target`. The picture is shrunk, keeping its brightest pixels, by
    /// the greatest power of two that leaves its longer side at least `leastSide`, or that brings it to `mostSide`.
    PictureInfo assemble(const DeviceTarget& target, const cl::Buffer& image, Flip flip, int leastSide, int mostSide);

    const cl::Buffer& picture() const { return m_picture.buffer(); }

private:
    void addLevels(PictureInfo& info, const DeviceTarget& target, const cl::Buffer& image);

    Compute& m_compute;
    DeviceMemory m_picture;
    DeviceMemory m_levelSamples;
};

} // namespace fringelight
