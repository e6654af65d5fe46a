#include "app/display/patternpainter.h"

#include "engine/scene/error.h"

namespace fringelight {

PatternPainter::PatternPainter()
{
    initializeOpenGLFunctions();
    if (!m_program.addCacheableShaderFromSourceFile(QOpenGLShader::Vertex, ":/resources/shaders/pattern.vert") ||
        !m_program.addCacheableShaderFromSourceFile(QOpenGLShader::Fragment, ":/resources/shaders/pattern.frag") ||
        !m_program.link())
        throw Error("the window needs OpenGL 3.3; update the graphics driver, or set LIBGL_ALWAYS_SOFTWARE=1. " +
                    m_program.log());
    m_noVertices.create();
    m_copy = makeTexture();
    m_colors = makeTexture();
}

PatternPainter::~PatternPainter()
{
    waitUntilDrawn();
    glDeleteTextures(1, &m_copy);
    glDeleteTextures(1, &m_colors);
}

GLuint PatternPainter::makeTexture()
{
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

/// The engine will write to a shared texture as soon as we let go of it.
void PatternPainter::waitUntilDrawn()
{
    constexpr GLuint64 patienceNs = 2'000'000'000;
    if (m_drawn != nullptr)
        glClientWaitSync(m_drawn, GL_SYNC_FLUSH_COMMANDS_BIT, patienceNs);
    glDeleteSync(std::exchange(m_drawn, nullptr));
}

void PatternPainter::bindPicture(const Shown& shown)
{
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, shown.pixels->texture != 0 ? shown.pixels->texture : m_copy);
    if (shown.pixels == m_pixels)
        return;
    waitUntilDrawn();
    m_pixels = shown.pixels;
    if (m_pixels->texture == 0)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, shown.info.size.width(), shown.info.size.height(), 0, GL_RED, GL_FLOAT,
                     m_pixels->values.data());
}

void PatternPainter::bindColors(ColorMap map)
{
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, m_colors);
    if (std::exchange(m_map, map) != map)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, int(colorTable(map).size()), 1, 0, GL_BGRA,
                     GL_UNSIGNED_INT_8_8_8_8_REV, colorTable(map).data());
}

void PatternPainter::clear(ColorMap map)
{
    const QColor ground(groundColor(map));
    glClearColor(ground.redF(), ground.greenF(), ground.blueF(), 1.0F);
    glClear(GL_COLOR_BUFFER_BIT);
}

void PatternPainter::paint(const Shown& shown, const QRectF& place, QSize screen, ColorMap map,
                           const Transfer& transfer)
{
    clear(map);
    bindColors(map);
    bindPicture(shown);
    const QPointF stride(shown.info.extent.width() / place.width(), shown.info.extent.height() / place.height());
    const double low = transfer.measure(transfer.low);
    m_program.bind();
    m_program.setUniformValue("picture", 0);
    m_program.setUniformValue("colors", 1);
    glUniform2i(m_program.uniformLocation("size"), shown.info.size.width(), shown.info.size.height());
    m_program.setUniformValue("origin",
                              QPointF(-place.left() * stride.x(), (screen.height() - place.top()) * stride.y()));
    m_program.setUniformValue("stride", QPointF(stride.x(), -stride.y()));
    m_program.setUniformValue("shrinks", int(stride.x() > 1.0));
    m_program.setUniformValue("scale", int(transfer.scale));
    m_program.setUniformValue("range", QPointF(low, 1.0 / (transfer.measure(transfer.high) - low)));
    m_program.setUniformValue("maskColor", QColor(maskColor(map)));
    m_program.setUniformValue("groundColor", QColor(groundColor(map)));

    const QRect covered = (place & QRectF({0, 0}, screen)).toRect();
    glEnable(GL_SCISSOR_TEST);
    glScissor(covered.x(), screen.height() - covered.y() - covered.height(), covered.width(), covered.height());
    const QOpenGLVertexArrayObject::Binder vertices(&m_noVertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_SCISSOR_TEST);
    glBindTexture(GL_TEXTURE_2D, 0);
    m_program.release();
    if (m_pixels->texture != 0)
        glDeleteSync(std::exchange(m_drawn, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
}

} // namespace fringelight
