#include "app/figure/figure.h"

#include "app/figure/autocorrelationdrawing.h"
#include "app/figure/ewalddrawing.h"
#include "app/figure/patternfigure.h"
#include "app/figure/plot.h"
#include "app/figure/sampledrawing.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/scene/parameter.h"

namespace fringelight {
namespace {

constexpr int fontUnits = 40;
constexpr double mmPerInch = 25.4;

} // namespace

void paintSubject(QPainter& painter, const QRectF& area, const Subject& subject, const Findings& findings,
                  const Scene& scene, const PenColors& colors)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBackground(colors.paper);
    if (subject == sampleSubject)
        paintSample(painter, area, *findings.frame.experiment, scene, colors);
    else if (subject == ewaldSubject)
        paintEwald(painter, area, findings, scene, colors);
    else if (const auto* autocorrelation = findings.get<Autocorrelation>(subject))
        paintAutocorrelation(painter, area, *autocorrelation, scene, colors);
    else if (const auto* curve = findings.get<Curve>(subject))
        paintCurve(painter, area, *curve, colors, curve->logarithmic && scene.look.view.scale == Scale::Logarithmic);
}

Levels commonLevels(const Findings& findings)
{
    const Levels& own = findings.picture->info.levels;
    return findings.measured ? own.with(findings.measured->info.levels) : own;
}

Figure::Figure(Findings findings, Scene scene, Medium medium, std::optional<Levels> levels)
    : m_findings(std::move(findings)), m_scene(std::move(scene)), m_levels(levels.value_or(commonLevels(m_findings)))
{
    const FigureSettings& settings = m_scene.look.figure;
    const bool ofPattern = settings.subject == patternSubject;
    m_raw = ofPattern && medium == Medium::Pixels && settings.raw;
    m_bare = m_raw || (ofPattern && medium == Medium::Pixels && !settings.widthMm);
    m_unitsPerMm = fontUnits / settings.fontPt * 72.0 / mmPerInch;
    m_density = m_bare ? 1.0 : settings.dpi / mmPerInch / m_unitsPerMm;
    m_font.setHintingPreference(QFont::PreferNoHinting);
    m_font.setStyleStrategy(QFont::NoSubpixelAntialias);
    m_font.setPixelSize(fontUnits);

    double width = settings.widthMm.value_or(columnMm) * m_unitsPerMm;
    if (ofPattern) {
        const PatternFigure pattern(m_findings, m_scene, m_levels, m_bare);
        if (m_bare) {
            width = pattern.crop().sizes().x() * (m_raw ? 1 : pattern.panes());
            m_font.setPixelSize(std::max(int(pattern.crop().sizes().minCoeff() / 56.0), 10));
        }
        m_size = {width, pattern.layOut(width, m_font).second};
    } else {
        m_size = {width, 0.72 * width};
    }
    if (const auto* curve = m_findings.get<Curve>(settings.subject); curve != nullptr && curve->x.empty())
        throw KeyError("figure.subject", curve->absence);
    const QSizeF pixels = m_size * m_density;
    if (!m_bare && (pixels.width() * pixels.height() > 0x1p28 || std::max(pixels.width(), pixels.height()) > 32767.0))
        throw KeyError(
            "figure.dpi",
            "the figure would have more than 268 million pixels, or 32767 a side; give fewer dpi or a smaller width");
}

void Figure::paint(QPainter& painter, QSizeF target) const
{
    paint(painter, target, m_density);
}

void Figure::paint(QPainter& painter, QSizeF target, double density) const
{
    const PenColors colors(m_scene.look.figure.ground == Ground::White ? QColor(Qt::white)
                                                                       : QColor(groundColor(ColorMap::Ember)));
    painter.fillRect(QRectF({0, 0}, target), colors.paper);
    painter.scale(target.width() / m_size.width(), target.height() / m_size.height());
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing | QPainter::LosslessImageRendering);
    painter.setFont(m_font);
    if (m_scene.look.figure.subject == patternSubject)
        PatternFigure(m_findings, m_scene, m_levels, m_bare).paint(painter, m_size.width(), density, colors);
    else
        paintSubject(painter, {{0, 0}, m_size}, m_scene.look.figure.subject, m_findings, m_scene, colors);
}

QImage Figure::image(int mostSide) const
{
    if (m_raw)
        return rawImage();
    const double shrink = std::min(double(mostSide) / std::max(sizePx().width(), sizePx().height()), 1.0);
    QImage image((sizePx() * shrink).expandedTo({1, 1}), QImage::Format_RGB32);
    if (image.isNull())
        throw std::bad_alloc();
    QPainter painter(&image);
    paint(painter, image.size(), shrink * m_density);
    painter.end();
    if (!m_bare) {
        const int dotsPerMeter = qRound(1000.0 * shrink * m_scene.look.figure.dpi / mmPerInch);
        image.setDotsPerMeterX(dotsPerMeter);
        image.setDotsPerMeterY(dotsPerMeter);
    }
    return image;
}

/// Counts stay as they are if they fit. Else the top of the range, or the brightest pixel, becomes the greatest value.
/// A signed quantity has its zero in the middle.
QImage Figure::rawImage() const
{
    constexpr double white = 65535.0;
    const Picture& picture = *m_findings.picture;
    const Box2 crop = croppedPixels(*m_findings.frame.experiment->canvas, m_scene.look.figure);
    const bool isSigned = m_findings.frame.experiment->legend.range != Legend::Range::Positive;
    const double zero = isSigned ? 32768.0 : 0.0;
    const auto size = [](float value) { return isData(value) ? std::abs(value) : 0.0F; };
    const double top = m_scene.look.view.rangePhotons ? (*m_scene.look.view.rangePhotons)[1]
                                                      : size(std::ranges::max(picture.values, {}, size));
    const double step =
        top <= 0.0 || (m_scene.exposure.noise && !m_scene.showsField() && top <= white) ? 1.0 : top / (white - zero);
    QImage image(toQSizeF(crop.sizes()).toSize(), QImage::Format_Grayscale16);
    if (image.isNull())
        throw std::bad_alloc();
    for (int y = 0; y < image.height(); ++y) {
        auto* row = reinterpret_cast<quint16*>(image.scanLine(y));
        for (int x = 0; x < image.width(); ++x)
            row[x] = quint16(
                std::lround(std::clamp(zero + picture.at(crop.min() + Vector2(x + 0.5, y + 0.5)) / step, 0.0, white)));
    }
    image.setText("PhotonsPerStep", numberText(step));
    return image;
}

} // namespace fringelight
