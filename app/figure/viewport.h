#pragma once

#include "app/figure/pens.h"
#include "engine/sampling/experiment.h"

namespace fringelight {

/// Where an experiment's canvas lies on a screen or a page.
struct Viewport {
    const Experiment& experiment;
    QRectF place;  ///< of the whole canvas
    QRectF window; ///< of the part that is seen

    double scale() const { return place.width() / experiment.canvas->size.width(); }
    QPointF toPaper(QPointF point) const { return place.topLeft() + point * scale(); }
    QPointF toCanvas(QPointF point) const { return (point - place.topLeft()) / scale(); }
    QRectF toPaper(const QRectF& rect) const { return {toPaper(rect.topLeft()), rect.size() * scale()}; }
    QRectF seen() const { return window & place; }
    /// Where the beam is drawn, if the canvas faces it. That may be outside the window.
    std::optional<QPointF> beam() const
    {
        for (const Canvas::Pane& pane : experiment.canvas->panes)
            if (const auto point = pane.pointOf(Vector3::UnitZ());
                point && (experiment.canvas->panes.size() == 1 || pane.bounds.contains(*point)))
                return toPaper(*point);
        return std::nullopt;
    }
};

/// The rectangles that text must keep clear of.
struct OccupiedAreas {
    std::vector<QRectF> rects;

    bool isFree(const QRectF& rect) const
    {
        return std::ranges::none_of(rects, [&](const QRectF& other) { return other.intersects(rect); });
    }
};

/// The size of a tag: text on a dim plate, which reads over any pattern.
inline QSizeF tagSize(const QFont& font, const QString& text)
{
    const QSizeF size = textSize(font, text);
    return {size.width() + 0.35 * size.height(), size.height()};
}

inline void paintTag(QPainter& painter, const QRectF& rect, const QString& text, const QColor& color,
                     const PenColors& colors)
{
    painter.fillRect(rect, faded(colors.paper, 0.62));
    painter.setPen(color);
    drawAnchored(painter, rect.center(), text);
}

} // namespace fringelight
