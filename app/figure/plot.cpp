#include "app/figure/plot.h"

#include "app/figure/axes.h"
#include "app/figure/scatteringplots.h"
#include "app/figure/viewport.h"

#include <cmath>

namespace fringelight {
namespace {

/// The range of the ordinate. A logarithmic one ends nine decades down, since a zero of a fringe has no bottom.
std::pair<double, double> ordinateRange(const Curve& curve, bool logarithmic)
{
    double low = logarithmic ? HUGE_VAL : 0.0;
    double high = -HUGE_VAL;
    for (const Curve::Trace& trace : curve.traces) {
        for (const double y : trace.y) {
            if (std::isfinite(y) && (y > 0.0 || !logarithmic)) {
                low = std::min(low, y);
                high = std::max(high, y);
            }
        }
    }
    if (logarithmic)
        return high > 0.0 ? std::pair(std::max(low, 1e-9 * high) / 1.5, 1.5 * high) : std::pair(0.1, 10.0);
    return {low, high > low ? high + 0.06 * (high - low) : low + 1.0};
}

} // namespace

void paintCurve(QPainter& painter, const QRectF& area, const Curve& curve, const PenColors& colors, bool logarithmic)
{
    const double line = lineHeight(painter);
    if (curve.x.size() < 2) {
        painter.setPen(colors.faint);
        painter.drawText(area.adjusted(line, 0.0, -line, 0.0), Qt::AlignCenter | Qt::TextWordWrap, curve.absence);
        return;
    }
    if (curve.form == Curve::Form::Polar) {
        paintPolar(painter, area, curve, colors, logarithmic);
        return;
    }
    if (curve.form == Curve::Form::Matrix) {
        paintMueller(painter, area, curve, colors);
        return;
    }

    const auto [low, high] = ordinateRange(curve, logarithmic);
    const auto measure = [&](double y) { return logarithmic ? std::log(std::max(y, 1e-300)) : y; };
    const Axis right{curve.xTitle, [&](double place) { return std::lerp(curve.x.front(), curve.x.back(), place); }};
    const Axis up{
        curve.yTitle,
        [=](double place) { return logarithmic ? low * std::pow(high / low, place) : std::lerp(low, high, place); },
        logarithmic};
    const double spare = std::max(area.height() - area.width(), 0.0) / 2.0; // a plot is no taller than it is wide
    const QRectF frame = area.adjusted(0.0, spare, 0.0, -spare).marginsRemoved(axesMargins(painter.font(), up));
    const auto across = [&](double x) {
        return frame.left() + frame.width() * (x - curve.x.front()) / (curve.x.back() - curve.x.front());
    };

    const std::array traceColors{colors.cool, colors.warm, colors.pick, colors.faint};
    for (size_t t = curve.traces.size(); t-- > 0;) {
        const Curve::Trace& trace = curve.traces[t];
        QPolygonF points;
        for (size_t i = 0; i < curve.x.size(); ++i)
            points << QPointF(across(curve.x[i]),
                              frame.bottom() - frame.height() * (measure(std::max(trace.y[i], low)) - measure(low)) /
                                                   (measure(high) - measure(low)));
        painter.setPen(penFor(painter, traceColors[t % traceColors.size()], curve.x.size() > 300 ? 1.0 : 1.5));
        drawClipped(painter, points, frame.adjusted(-1e-3, 0.0, 1e-3, 1e-3));
    }
    for (size_t t = 0; t < curve.traces.size(); ++t) {
        QRectF tag({}, tagSize(painter.font(), curve.traces[t].name));
        tag.moveTopRight(frame.topRight() + QPointF(-0.2, 0.2 + double(t)) * line);
        if (!curve.traces[t].name.isEmpty())
            paintTag(painter, tag, curve.traces[t].name, traceColors[t % traceColors.size()], colors);
    }
    if (curve.mark) {
        QPen dashed = penFor(painter, colors.pick, 1.3);
        dashed.setStyle(Qt::DashLine);
        painter.setPen(dashed);
        drawClipped(
            painter,
            QPolygonF({QPointF{across(*curve.mark), frame.top()}, QPointF{across(*curve.mark), frame.bottom()}}),
            frame);
    }
    painter.setPen(penFor(painter, colors.text));
    paintAxes(painter, frame, right, up);
}

} // namespace fringelight
