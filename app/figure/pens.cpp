#include "app/figure/pens.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace fringelight {

PenColors::PenColors(const QColor& ground) : paper(ground)
{
    const bool dark = ground.lightness() < 128;
    text = dark ? QColor(226, 228, 232) : QColor(24, 26, 30);
    faint = dark ? QColor(130, 136, 146) : QColor(135, 140, 150);
    warm = dark ? QColor(255, 176, 59) : QColor(214, 104, 0);
    cool = dark ? QColor(104, 178, 255) : QColor(24, 98, 186);
    pick = dark ? QColor(84, 240, 160) : QColor(0, 140, 80);
}

QPen penFor(const QPainter& painter, const QColor& color, double weight)
{
    return {color, weight * lineHeight(painter) / 16.0, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin};
}

QPen dashed(QPen pen)
{
    pen.setStyle(Qt::DashLine);
    return pen;
}

void drawArrow(QPainter& painter, const QLineF& line)
{
    if (line.length() < 1e-6)
        return;
    const double length = std::min(0.3 * lineHeight(painter) + 2.0 * painter.pen().widthF(), line.length());
    const QPointF along = QPointF(line.dx(), line.dy()) * length / line.length();
    const QPointF across(-0.38 * along.y(), 0.38 * along.x());
    const QPen pen = painter.pen();
    painter.drawLine(QLineF(line.p1(), line.p2() - along));
    painter.setPen(Qt::NoPen);
    painter.setBrush(pen.color());
    painter.drawPolygon(QPolygonF({line.p2(), line.p2() - along + across, line.p2() - along - across}));
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
}

std::optional<QLineF> clipped(const QLineF& line, const QRectF& window)
{
    if (!std::isfinite(line.dx() + line.dy()))
        return std::nullopt;
    double from = 0.0;
    double to = 1.0;
    for (const auto& [start, step, low, high] : {std::tuple{line.x1(), line.dx(), window.left(), window.right()},
                                                 {line.y1(), line.dy(), window.top(), window.bottom()}}) {
        if (step == 0.0 && (start < low || start > high))
            return std::nullopt;
        if (step != 0.0) {
            from = std::max(from, ((step > 0.0 ? low : high) - start) / step);
            to = std::min(to, ((step > 0.0 ? high : low) - start) / step);
        }
    }
    if (from > to)
        return std::nullopt;
    return QLineF(from == 0.0 ? line.p1() : line.pointAt(from), to == 1.0 ? line.p2() : line.pointAt(to));
}

void drawClipped(QPainter& painter, const QPolygonF& points, const QRectF& window)
{
    QPolygonF run;
    const auto flush = [&] {
        if (!run.isEmpty())
            painter.drawPolyline(std::exchange(run, {}));
    };
    for (qsizetype i = 1; i < points.size(); ++i) {
        const std::optional<QLineF> part = clipped({points[i - 1], points[i]}, window);
        if (!part)
            continue;
        if (run.isEmpty() || run.back() != part->p1()) {
            flush();
            run << part->p1();
        }
        run << part->p2();
    }
    flush();
}

} // namespace fringelight
