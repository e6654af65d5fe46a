// What OpenCL needs to know of each kind of OpenGL context. The window systems' own headers stay out of it.
#include "app/display/sharedhandover.h"

namespace fringelight {

std::vector<cl_context_properties> glSharingProperties(QOpenGLContext& context)
{
    const auto current = [&](const char* getter) {
        const auto get = reinterpret_cast<void* (*)()>(context.getProcAddress(getter));
        return reinterpret_cast<cl_context_properties>(get != nullptr ? get() : nullptr);
    };
#if QT_CONFIG(xcb_glx_plugin)
    if (context.nativeInterface<QNativeInterface::QGLXContext>() != nullptr)
        return {CL_GL_CONTEXT_KHR, current("glXGetCurrentContext"), CL_GLX_DISPLAY_KHR,
                current("glXGetCurrentDisplay")};
#endif
#if QT_CONFIG(egl)
    if (context.nativeInterface<QNativeInterface::QEGLContext>() != nullptr)
        return {CL_GL_CONTEXT_KHR, current("eglGetCurrentContext"), CL_EGL_DISPLAY_KHR,
                current("eglGetCurrentDisplay")};
#endif
    return {};
}

} // namespace fringelight
