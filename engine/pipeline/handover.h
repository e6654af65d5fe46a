// How a picture gets from the device to a display.
#pragma once

#include "engine/compute/devices.h"

namespace fringelight {

/// A picture's values where a display can reach them. They stay as they are for as long as anyone holds them.
struct Pixels {
    unsigned texture = 0;      ///< an OpenGL texture that has them in its first rows and columns, or 0
    std::vector<float> values; ///< a copy, if there is no texture
};

/// This one copies pictures. It is used and destroyed on the engine's thread.
class Handover {
public:
    virtual ~Handover() = default;

    /// A context for the device, from whose buffers pictures can be taken. Earlier contexts are no longer used.
    virtual cl::Context contextFor(const cl::Device& device) { return plainContext(device); }
    /// The longest side of a picture that the display can take.
    virtual int mostSide() const { return 8192; }

    virtual std::shared_ptr<const Pixels> take(Compute& compute, const cl::Buffer& picture, const PixelSize& size)
    {
        return std::make_shared<Pixels>(Pixels{.values = compute.read<float>(picture, size_t(size.x()) * size.y())});
    }
};

} // namespace fringelight
