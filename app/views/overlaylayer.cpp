#include "app/views/overlaylayer.h"

#include "app/document/results.h"
#include "app/figure/marks.h"

namespace fringelight {
namespace {

QImage drawOverlays(const OverlayLayer::Layout& layout, const std::vector<Findings>& findings, const Coloring& coloring)
{
    const Overlay& first = layout.panes.front().overlay;
    if (layout.panes.size() == 1 && !layout.panes.front().isStale && !layout.panes.front().wipe &&
        layout.plane == ViewPlane::Detector && first == Overlay{.magnifiedPx = first.magnifiedPx})
        return {};
    QImage image(layout.size * layout.ratio, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(layout.ratio);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(layout.font);
    for (size_t i = 0; const auto& [place, window, overlay, caption, isStale, wipe] : layout.panes) {
        const Findings& own = findings[i++];
        const Viewport viewport{*own.frame.experiment, place, window};
        paintOverlays(painter, viewport, overlay,
                      overlay.labels || overlay.predicted || overlay.spot ? withExcited(own) : own, coloring,
                      {.caption = caption, .wipe = wipe});
        if (isStale)
            painter.fillRect(window, faded(coloring.groundColor(), 0.6));
    }
    return image;
}

} // namespace

const QImage& OverlayLayer::render(const Layout& layout, const std::vector<Findings>& findings,
                                   const Coloring& coloring, bool changing)
{
    const auto draw = std::bind_front(drawOverlays, layout, findings, coloring);
    if (std::exchange(m_layout, layout) != layout || !changing)
        m_live.drawNow(draw);
    else if (!m_live.image().isNull())
        m_live.drawSoon(draw);
    return m_live.image();
}

} // namespace fringelight
