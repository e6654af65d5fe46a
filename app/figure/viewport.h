// From the canvas to a screen or a page, and the room for text there. A Vector2 is a point of the canvas, and a QPointF
// a place on that screen or page.
#pragma once

#include "app/figure/pens.h"
#include "engine/sampling/experiment.h"

namespace fringelight {

inline QSizeF toQSizeF(const Vector2& size)
{
    return {size.x(), size.y()};
}

struct Viewport {
    const Experiment& experiment;
    QRectF place;  ///< of the whole canvas
    QRectF window; ///< of the part that is seen

    double scale() const { return place.width() / experiment.canvas->size.x(); }
    QPointF toPaper(const Vector2& point) const { return place.topLeft() + QPointF(point.x(), point.y()) * scale(); }
    QRectF toPaper(const Box2& box) const { return {toPaper(box.min()), toQSizeF(box.sizes()) * scale()}; }
    Vector2 toCanvas(QPointF point) const
    {
        return Vector2(point.x() - place.left(), point.y() - place.top()) / scale();
    }
    QRectF seen() const { return window & place; }
    /// Where the beam is drawn, if the canvas faces it. That may be outside the window.
    std::optional<QPointF> beam() const
    {
        const std::optional<Vector2> point = experiment.canvas->beam();
        return point ? std::optional(toPaper(*point)) : std::nullopt;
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
