// Pictures that go from OpenCL to OpenGL without leaving the GPU.
#pragma once

#include "engine/pipeline/handover.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace fringelight {

/// Hands pictures over in textures that OpenCL and OpenGL share, and by a copy where they cannot. Drivers claim
/// sharing that fails and deny sharing that works, so only a test pattern that comes through is believed.
class SharedHandover : public Handover {
public:
    /// The surface is made on the UI thread, and must outlast this.
    explicit SharedHandover(QOffscreenSurface& surface) : m_surface(surface) {}
    ~SharedHandover() override;

    cl::Context contextFor(const cl::Device& device) override;
    int mostSide() const override { return m_mostSide; }
    std::shared_ptr<const Pixels> take(Compute& compute, const cl::Buffer& picture, const PixelSize& size) override;

private:
    /// A texture as both sides know it. It is free while nobody else holds its pixels.
    struct Slot {
        std::shared_ptr<Pixels> pixels = std::make_shared<Pixels>();
        PixelSize capacity = PixelSize::Zero();
        cl::ImageGL image;
    };

    bool makeGlCurrent();
    const Slot& copyToTexture(cl::CommandQueue& queue, const cl::Buffer& picture, const PixelSize& size);
    bool passesTestPattern(const cl::Context& context, const cl::Device& device);
    void releaseImages();

    QOffscreenSurface& m_surface;
    std::unique_ptr<QOpenGLContext> m_gl;
    std::vector<Slot> m_slots;
    bool m_sharing = false;
    int m_mostSide = Handover::mostSide();
};

/// The properties that tie an OpenCL context to the OpenGL one that is current; empty if its kind is unknown.
std::vector<cl_context_properties> glSharingProperties(QOpenGLContext& context);

} // namespace fringelight
