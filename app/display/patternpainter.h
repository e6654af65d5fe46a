// The pattern on screen: shaders colour its values, so that colour, zoom and pan compute nothing again.
#pragma once

#include "app/figure/colormap.h"
#include "engine/pipeline/engine.h"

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

    /// Clears a viewport of `screen` pixels, of which `ratio` make one of the units below.
    void begin(QSize screen, double ratio, QRgb ground);
    /// Draws what is within `window` of a picture that covers `place`. Both count from the top left.
    void paint(const Shown& shown, const QRectF& place, const QRectF& window, const Coloring& coloring);
    /// Lays a premultiplied image of the whole viewport over it, unless that is null.
    void finish(const QImage& overlay);

private:
    /// The n-th picture of each drawing keeps its texture.
    struct Layer {
        GLuint copy = 0;
        std::shared_ptr<const Pixels> pixels;
    };

    GLuint makeTexture();
    void waitUntilDrawn();
    void bindPicture(const Shown& shown);
    void bindColors(const ColorTable& table);
    void drawTriangle();

    QOpenGLShaderProgram m_program;
    QOpenGLShaderProgram m_overlayProgram;
    QOpenGLVertexArrayObject m_noVertices;
    std::array<Layer, 4> m_layers;
    size_t m_nextLayer = 0;
    GLuint m_colors = 0;
    GLuint m_overlay = 0;
    QSize m_overlaySize;
    qint64 m_overlayKey = 0;
    GLsync m_drawn = nullptr; ///< passed when the GPU is done with the shared texture last drawn
    ColorTable m_table{};
    QSize m_screen;
    double m_ratio = 1.0;
};

} // namespace fringelight
