#include "app/display/patternpainter.h"

#include "engine/base/error.h"

namespace fringelight {

PatternPainter::PatternPainter()
{
    initializeOpenGLFunctions();
    for (const auto& [program, name] : {std::pair{&m_program, "pattern"}, {&m_overlayProgram, "overlay"}})
        if (!program->addCacheableShaderFromSourceFile(QOpenGLShader::Vertex, ":/resources/shaders/pattern.vert") ||
            !program->addCacheableShaderFromSourceFile(QOpenGLShader::Fragment,
                                                       QStringLiteral(":/resources/shaders/%1.frag").arg(name)) ||
            !program->link())
            throw Error("the window needs OpenGL 3.3; update the graphics driver, or set LIBGL_ALWAYS_SOFTWARE=1. " +
                        program->log());
    m_noVertices.create();
    for (Layer& layer : m_layers)
        layer.copy = makeTexture();
    m_colors = makeTexture();
    m_overlay = makeTexture();
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

PatternPainter::~PatternPainter()
{
    waitUntilDrawn();
    for (const Layer& layer : m_layers)
        glDeleteTextures(1, &layer.copy);
    glDeleteTextures(1, &m_colors);
    glDeleteTextures(1, &m_overlay);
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
    Layer& layer = m_layers.at(m_nextLayer++);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, shown.pixels->texture != 0 ? shown.pixels->texture : layer.copy);
    if (shown.pixels == layer.pixels)
        return;
    waitUntilDrawn();
    layer.pixels = shown.pixels;
    if (layer.pixels->texture == 0)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, shown.info.size.x(), shown.info.size.y(), 0, GL_RED, GL_FLOAT,
                     layer.pixels->values.data());
}

void PatternPainter::bindColors(const ColorTable& table)
{
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, m_colors);
    if (std::exchange(m_table, table) != table)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, int(table.size()), 1, 0, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                     table.data());
}

void PatternPainter::begin(QSize screen, double ratio, QRgb ground)
{
    m_screen = screen;
    m_ratio = ratio;
    m_nextLayer = 0;
    const QColor color(ground);
    glClearColor(color.redF(), color.greenF(), color.blueF(), 1.0F);
    glClear(GL_COLOR_BUFFER_BIT);
}

void PatternPainter::drawTriangle()
{
    const QOpenGLVertexArrayObject::Binder vertices(&m_noVertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
    glBindTexture(GL_TEXTURE_2D, 0);
    glUseProgram(0);
}

void PatternPainter::paint(const Shown& shown, const QRectF& place, const QRectF& window, const Coloring& coloring)
{
    const auto& [map, transfer, veil] = coloring;
    const QTransform toPixels = QTransform::fromScale(m_ratio, m_ratio);
    const QRectF onScreen = toPixels.mapRect(place);
    bindColors(coloring.table());
    bindPicture(shown);
    const QPointF stride(shown.info.extent.x() / onScreen.width(), shown.info.extent.y() / onScreen.height());
    const double low = transfer.measure(transfer.low);
    m_program.bind();
    m_program.setUniformValue("picture", 0);
    m_program.setUniformValue("colors", 1);
    glUniform2i(m_program.uniformLocation("size"), shown.info.size.x(), shown.info.size.y());
    m_program.setUniformValue(
        "origin", QPointF(-onScreen.left() * stride.x(), (m_screen.height() - onScreen.top()) * stride.y()));
    m_program.setUniformValue("stride", QPointF(stride.x(), -stride.y()));
    m_program.setUniformValue("shrinks", int(stride.x() > 1.0));
    m_program.setUniformValue("scale", int(transfer.scale));
    m_program.setUniformValue("range", QPointF(low, 1.0 / (transfer.measure(transfer.high) - low)));
    m_program.setUniformValue("knee", float(transfer.knee));
    m_program.setUniformValue("maskColor", QColor(coloring.maskColor()));
    m_program.setUniformValue("groundColor", QColor(coloring.groundColor()));

    m_program.setUniformValue("inColor", int(transfer.legend.inColor));
    m_program.setUniformValue("veil", int(veil));
    const QRect covered = toPixels.mapRect(place & window).toRect();
    glEnable(GL_SCISSOR_TEST);
    glScissor(covered.x(), m_screen.height() - covered.y() - covered.height(), covered.width(), covered.height());
    if (veil)
        glEnable(GL_BLEND);
    drawTriangle();
    if (shown.pixels->texture != 0)
        glDeleteSync(std::exchange(m_drawn, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
}

void PatternPainter::finish(const QImage& overlay)
{
    for (; m_nextLayer < m_layers.size(); ++m_nextLayer)
        if (m_layers[m_nextLayer].pixels) {
            waitUntilDrawn();
            m_layers[m_nextLayer].pixels.reset();
        }
    if (overlay.isNull())
        return;
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, m_overlay);
    if (std::exchange(m_overlaySize, overlay.size()) != overlay.size())
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, overlay.width(), overlay.height(), 0, GL_BGRA,
                     GL_UNSIGNED_INT_8_8_8_8_REV, nullptr);
    if (std::exchange(m_overlayKey, overlay.cacheKey()) != overlay.cacheKey())
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, overlay.width(), overlay.height(), GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                        overlay.constBits());
    m_overlayProgram.bind();
    glEnable(GL_BLEND);
    drawTriangle();
}

} // namespace fringelight
