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
    drawAnchored(painter, pointAt(270.0, radius + 1.2 * line), withSymbols(curve.yTitle), {0.5, 0.0});
}

void paintMueller(QPainter& painter, const QRectF& area, const Curve& curve, const PenColors& colors)
{
    const double line = lineHeight(painter);
    const std::vector<double>& total = curve.traces.front().y;
    const double high = std::max(std::ranges::max(total), 1e-300);
    const double low = std::clamp(std::ranges::min(total), 1e-9 * high, 0.5 * high);
    const Axis angle{curve.xTitle, [](double place) { return 180.0 * place; }};
    const Axis first{"", [=](double place) { return low * std::pow(high / low, (place - 0.03) / 0.94); }, true};
    const QRectF room = area.marginsRemoved({axesMargins(painter.font(), {}, first).left(), 0.8 * line, 2.6 * line,
                                             axesMargins(painter.font(), angle, {}).bottom()});
    const double gap = line;
    const QSizeF cell((room.width() + gap) / 4.0, std::min(room.height() + gap, room.width()) / 4.0);
    const QPointF origin(room.left(), room.center().y() - 2.0 * cell.height() + gap / 2.0);
    const QRectF whole(origin, 4.0 * cell - QSizeF(gap, gap));
    for (int element = 0; element < 16; ++element) {
        const auto [row, column] = std::div(element, 4);
        const QRectF frame(origin + QPointF(column * cell.width(), row * cell.height()), cell - QSizeF(gap, gap));
        QPolygonF points;
        for (size_t i = 0; i < total.size(); ++i) {
            const double up = element == 0 ? std::log(std::max(total[i], low) / low) / std::log(high / low)
                                           : 0.5 + 0.5 * curve.traces[element].y[i] / total[i];
            points << frame.bottomLeft() +
                          QPointF(frame.width() * curve.x[i] / 180.0, -frame.height() * (0.03 + 0.94 * up));
        }
        painter.setPen(penFor(painter, element == 0 ? colors.warm : colors.cool, 1.3));
        drawClipped(painter, points, frame.adjusted(-1e-3, 0.0, 1e-3, 0.0));
        painter.setPen(colors.text);
        paintTitle(painter, {frame.center().x(), frame.top() - 0.36 * line}, curve.traces[element].name.mid(1),
                   0.75 * line, Qt::Horizontal);
        painter.setPen(penFor(painter, colors.text, 0.8));
        paintAxes(painter, frame, {}, element == 0 ? first : Axis());
        for (const int step : {0, 1, 2}) {
            const QPointF below(frame.left() + step * frame.width() / 2.0, frame.bottom());
            const QPointF beside(frame.right(), frame.bottom() - (0.03 + 0.47 * step) * frame.height());
            painter.drawLine(QLineF(below, below + QPointF(0.0, 0.2 * line)));
            if (element > 0)
                painter.drawLine(QLineF(beside, beside + QPointF(0.2 * line, 0.0)));
            if (row == 3 && (step != 1 || frame.width() > 4.0 * line))
                drawAnchored(painter, below + QPointF(0.0, 0.3 * line), QString::number(90 * step),
                             {0.5 + 0.125 * step, 0.0});
            if (column == 3 && (step != 1 || frame.height() > 2.0 * line))
                drawAnchored(painter, beside + QPointF(1.35 * line, 0.0), prettyNumber(step - 1), {1.0, 0.5});
        }
    }
    paintTitle(painter, {whole.center().x(), whole.bottom() + 1.85 * line}, curve.xTitle, whole.width(),
               Qt::Horizontal);
    paintTitle(painter, {whole.right() + 2.05 * line, whole.center().y()}, withSymbols("S_ij/S_11"), whole.height(),
               Qt::Vertical);
    paintTitle(painter, {area.left() + 0.55 * line, whole.top() + cell.height() / 2.0 - gap / 2.0}, withSymbols("S_11"),
               cell.height(), Qt::Vertical);
}

} // namespace fringelight
