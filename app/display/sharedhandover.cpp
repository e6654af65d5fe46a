#include "app/display/sharedhandover.h"

#include <QOpenGLFunctions>

#include <numeric>

namespace fringelight {

SharedHandover::~SharedHandover()
{
    releaseImages();
    for (const Slot& slot : m_slots)
        m_gl->functions()->glDeleteTextures(1, &slot.pixels->texture);
}

bool SharedHandover::makeGlCurrent()
{
    if (!m_gl) {
        m_gl = std::make_unique<QOpenGLContext>();
        m_gl->setShareContext(QOpenGLContext::globalShareContext());
        m_gl->create();
    }
    if (m_gl->shareContext() == nullptr || !m_gl->makeCurrent(&m_surface))
        return false;
    m_gl->functions()->glGetIntegerv(GL_MAX_TEXTURE_SIZE, &m_mostSide);
    return true;
}

/// The textures stay, since the window may be showing one.
void SharedHandover::releaseImages()
{
    for (Slot& slot : m_slots) {
        slot.image = {};
        slot.capacity.setZero();
    }
}

cl::Context SharedHandover::contextFor(const cl::Device& device)
{
    releaseImages();
    m_sharing = false;
    // A CPU's images are in main memory anyway, and PoCL ends the program when it is asked to share them.
    const bool isGpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
    if (!isGpu || !QOpenGLContext::supportsThreadedOpenGL() || !makeGlCurrent())
        return plainContext(device);
    std::vector<cl_context_properties> properties = glSharingProperties(*m_gl);
    cl_platform_id platform = nullptr;
    clGetDeviceInfo(device(), CL_DEVICE_PLATFORM, sizeof(cl_platform_id), static_cast<void*>(&platform), nullptr);
    if (properties.empty() || clGetExtensionFunctionAddressForPlatform(platform, "clGetGLContextInfoKHR") == nullptr)
        return plainContext(device);
    properties.insert(properties.end(), {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0});
    try {
        const cl::Context context(device, properties.data());
        m_sharing = passesTestPattern(context, device);
        if (m_sharing)
            return context;
    } catch (const cl::Error&) { // NOLINT(bugprone-empty-catch): the driver has said that it does not share
    }
    releaseImages();
    return plainContext(device);
}

bool SharedHandover::passesTestPattern(const cl::Context& context, const cl::Device& device)
{
    const PixelSize size(7, 5);
    std::vector<float> sent(size_t(size.x()) * size.y());
    std::iota(sent.begin(), sent.end(), 0.5F);
    cl::CommandQueue queue(context, device);
    const Slot& slot = copyToTexture(queue, cl::Buffer(queue, sent.begin(), sent.end(), true), size);

    QOpenGLFunctions& gl = *m_gl->functions();
    std::vector<float> received(sent.size());
    GLuint framebuffer = 0;
    gl.glGenFramebuffers(1, &framebuffer);
    gl.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, slot.pixels->texture, 0);
    gl.glReadPixels(0, 0, size.x(), size.y(), GL_RED, GL_FLOAT, received.data());
    gl.glDeleteFramebuffers(1, &framebuffer);
    gl.glFinish();
    return received == sent;
}

const SharedHandover::Slot& SharedHandover::copyToTexture(cl::CommandQueue& queue, const cl::Buffer& picture,
                                                          const PixelSize& size)
{
    const auto free = std::ranges::find_if(m_slots, [](const Slot& slot) { return slot.pixels.use_count() == 1; });
    Slot& slot = free != m_slots.end() ? *free : m_slots.emplace_back();
    if (const PixelSize capacity = slot.capacity.cwiseMax(size); capacity != slot.capacity) {
        QOpenGLFunctions& gl = *m_gl->functions();
        slot.image = {};
        slot.capacity.setZero();
        if (slot.pixels->texture == 0)
            gl.glGenTextures(1, &slot.pixels->texture);
        gl.glBindTexture(GL_TEXTURE_2D, slot.pixels->texture);
        gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        gl.glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, capacity.x(), capacity.y(), 0, GL_RED, GL_FLOAT, nullptr);
        gl.glBindTexture(GL_TEXTURE_2D, 0);
        gl.glFinish();
        slot.image =
            cl::ImageGL(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, slot.pixels->texture);
        slot.capacity = capacity;
    }
    // The window finishes its drawing before it lets go of a texture, and the queue finishes before it gets one.
    const std::vector<cl::Memory> images{slot.image};
    queue.enqueueAcquireGLObjects(&images);
    queue.enqueueCopyBufferToImage(picture, slot.image, 0, {0, 0, 0}, {size_t(size.x()), size_t(size.y()), 1});
    queue.enqueueReleaseGLObjects(&images);
    queue.finish();
    return slot;
}

std::shared_ptr<const Pixels> SharedHandover::take(Compute& compute, const cl::Buffer& picture, const PixelSize& size)
{
    try {
        if (m_sharing)
            return copyToTexture(compute.queue(), picture, size).pixels;
    } catch (const cl::Error&) { // as when OpenGL has no room for the texture
        m_sharing = false;
    }
    return Handover::take(compute, picture, size);
}

} // namespace fringelight
