#pragma once

#include "app/figure/colormap.h"
#include "engine/render/engine.h"

#include <QOpenGLExtraFunctions>
#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>

namespace fringelight {

/// Draws pictures with OpenGL. It must be made, used and destroyed while the same context is current.
class PatternPainter : protected QOpenGLExtraFunctions {
public:
    /// Throws Error if the shaders do not build.
    PatternPainter();
    ~PatternPainter();

    /// Fills a viewport of `screen` pixels, in which the detector covers `place`, counted from the top left.
    void paint(const Shown& shown, const QRectF& place, QSize screen, ColorMap map, const Transfer& transfer);
    void clear(ColorMap map);

private:
    GLuint makeTexture();
    void waitUntilDrawn();
    void bindPicture(const Shown& shown);
    void bindColors(ColorMap map);

    QOpenGLShaderProgram m_program;
    QOpenGLVertexArrayObject m_noVertices;
    GLuint m_copy = 0;
    GLuint m_colors = 0;
    std::shared_ptr<const Pixels> m_pixels; ///< those last drawn
    GLsync m_drawn = nullptr;               ///< passed when the GPU is done with them
    std::optional<ColorMap> m_map;
};

} // namespace fringelight
