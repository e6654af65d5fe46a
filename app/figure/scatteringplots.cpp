#include "app/figure/scatteringplots.h"

#include "app/figure/axes.h"
#include "engine/base/algebra.h"

namespace fringelight {

void paintPolar(QPainter& painter, const QRectF& area, const Curve& curve, const PenColors& colors, bool logarithmic)
{
    const double line = lineHeight(painter);
    const QRectF room = area.adjusted(2.2 * line, 1.2 * line, -1.4 * line, -2.3 * line);
    const double radius = std::min(room.width(), room.height()) / 2.0;
    const auto pointAt = [&](double degrees, double length) {
        return room.center() + length * QPointF(std::cos(degrees * degree), -std::sin(degrees * degree));
    };

    std::vector<double> values = curve.traces.front().y;
    std::erase(values, 0.0);
    values.resize(std::max<size_t>(values.size(), 1));
    std::ranges::sort(values);
    const double high = std::max(1.1 * values.back(), 1e-300);
    const double low = logarithmic ? std::clamp(values[values.size() / 10] / 5.0, 1e-8 * high, 1e-2 * high) : 0.0;
    const auto lengthOf = [&](double y) {
        return radius *
               std::min(logarithmic ? std::log(std::max(y / low, 1.0)) / std::log(high / low) : y / high, 1.05);
    };

    painter.setBrush(Qt::NoBrush);
    for (int degrees = 0; degrees < 360; degrees += 30) {
        painter.setPen(penFor(painter, faded(colors.faint, 0.35)));
        painter.drawLine(QLineF(room.center(), pointAt(degrees, radius)));
        painter.setPen(colors.faint);
        if (degrees % 90 == 0)
            drawAnchored(painter, pointAt(degrees, radius + 0.15 * line),
                         QString::number(180 - std::abs(180 - degrees)) + "°",
                         QPointF(0.5, 0.5) - (pointAt(degrees, 0.5) - room.center()));
    }
    const std::vector<double> rings = roundNumbers(low, high, std::max(int(radius / (1.5 * line)), 2), logarithmic);
    painter.setPen(penFor(painter, faded(colors.faint, 0.35)));
    for (const double ring : rings)
        painter.drawEllipse(room.center(), lengthOf(ring), lengthOf(ring));

    for (size_t t = curve.traces.size(); t-- > 0;) {
        QPolygonF points;
        for (size_t i = 0; i < curve.x.size(); ++i)
            points << pointAt(curve.x[i], lengthOf(curve.traces[t].y[i]));
        painter.setPen(penFor(painter, t == 0 ? colors.cool : faded(colors.warm, 0.8), t == 0 ? 1.2 : 3.0));
        drawClipped(painter, points, area);
        drawAnchored(painter, {area.right() - 0.3 * line, room.center().y() - radius + (double(t) - 1.0) * line},
                     curve.traces[t].name, {1.0, 0.0});
    }
    painter.setPen(colors.text);
    for (const double ring : rings)
        if (lengthOf(ring) > 0.5 * line)
            drawAnchored(painter, pointAt(105.0, lengthOf(ring)), prettyNumber(ring), {1.0, 0.5});
    drawAnchored(painter, pointAt(270.0, radius + 1.2 * line), curve.yTitle, {0.5, 0.0});
}

void paintMueller(QPainter& painter, const QRectF& area, const Curve& curve, const PenColors& colors)
{
    const double line = lineHeight(painter);
    const std::vector<double>& total = curve.traces.front().y;
    const double high = std::max(std::ranges::max(total), 1e-300);
    const double low = std::clamp(std::ranges::min(total), 1e-9 * high, 0.5 * high);
    const QSizeF cell((area.width() - 0.3 * line) / 4.0, std::min(area.height() - 2.4 * line, area.width()) / 4.0);
    const QPointF origin(area.left() + 0.3 * line, area.center().y() - 2.0 * cell.height() - 0.9 * line);
    for (int element = 0; element < 16; ++element) {
        const std::div_t place = std::div(element, 4);
        const QRectF frame(origin + QPointF(place.rem * cell.width(), place.quot * cell.height()),
                           cell - QSizeF(0.3, 0.3) * line);
        painter.setPen(penFor(painter, faded(colors.faint, 0.5)));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(frame);
        QPolygonF points;
        for (size_t i = 0; i < total.size(); ++i) {
            const double up = element == 0 ? std::log(std::max(total[i], low) / low) / std::log(high / low)
                                           : 0.5 + 0.5 * curve.traces[element].y[i] / total[i];
            points << frame.bottomLeft() +
                          QPointF(frame.width() * curve.x[i] / 180.0, -frame.height() * (0.03 + 0.94 * up));
        }
        painter.setPen(penFor(painter, element == 0 ? colors.warm : colors.cool, 1.3));
        drawClipped(painter, points, frame.adjusted(-1e-3, 0.0, 1e-3, 0.0));
        painter.setPen(colors.faint);
        drawAnchored(painter, frame.bottomLeft() + QPointF(0.15 * line, 0.0), curve.traces[element].name.mid(1),
                     {0.0, 1.0});
    }
    painter.setPen(colors.text);
    const QPointF foot(area.center().x(), origin.y() + 4.0 * cell.height());
    drawAnchored(painter, foot, "log S11, and Sij/S11 from −1 to 1,", {0.5, 0.2});
    drawAnchored(painter, foot, "each from 0° to 180°", {0.5, -0.8});
}

} // namespace fringelight
