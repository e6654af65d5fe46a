#include "app/figure/guides.h"

#include "app/figure/axes.h"
#include "engine/base/text.h"
#include "engine/base/units.h"

namespace fringelight {
namespace {

/// Round spacings in Å whose rings divide what is seen about evenly.
std::vector<double> ringSpacings(const Viewport& viewport)
{
    constexpr int probes = 16;
    constexpr int rings = 4;
    const QRectF seen = viewport.seen();
    double least = HUGE_VAL;
    double greatest = 0.0;
    for (int y = 0; y <= probes; ++y) {
        for (int x = 0; x <= probes; ++x) {
            const QPointF point = seen.topLeft() + QPointF(x * seen.width(), y * seen.height()) / probes;
            const double q =
                viewport.experiment.qOf(viewport.experiment.canvas->rayAt(viewport.toCanvas(point))).norm();
            least = std::min(least, q);
            greatest = std::max(greatest, q);
        }
    }
    std::vector<double> spacings;
    const double step = (greatest - least) / (rings + 1.2);
    for (int i = 1; i <= rings && step > 0.0; ++i) {
        const double q = least + i * step;
        int digits = 1;
        while (digits < 12 && std::abs(1.0 / roundedTo(1.0 / q, digits) - q) > 0.15 * step)
            ++digits;
        spacings.push_back(roundedTo(1.0 / q, digits));
    }
    return spacings;
}

void paintRing(QPainter& painter, const Viewport& viewport, double spacing, const PenColors& colors,
               OccupiedAreas& occupied)
{
    constexpr int steps = 720;
    const double twoTheta = 2.0 * std::asin(std::min(0.5 / (spacing * viewport.experiment.spectrum.meanK()), 1.0));
    const auto [unit, factor] = viewport.experiment.radiation().optical ? fittingLengthUnit(spacing / angstromPerUm)
                                                                        : std::pair(QStringLiteral("Å"), angstromPerUm);
    const QString text = prettyNumber(factor * spacing / angstromPerUm) + ' ' + unit;
    std::optional<QRectF> tag;
    painter.setPen(penFor(painter, faded(colors.cool, 0.85)));
    for (const Canvas::Pane& pane : viewport.experiment.canvas->panes) {
        const QRectF window = viewport.window & viewport.toPaper(pane.bounds);
        QPolygonF points;
        for (int i = 0; i <= steps && !window.isEmpty(); ++i) {
            const double azimuth = 2.0 * pi * (0.15 + double(i) / steps); // from the upper left, where tags go
            const auto point = pane.pointOf(Vector3(std::cos(azimuth), std::sin(azimuth), 0.0) * std::sin(twoTheta) +
                                            Vector3::UnitZ() * std::cos(twoTheta));
            points << (point ? viewport.toPaper(*point) : QPointF(NAN, NAN));
            const std::optional<QLineF> part =
                tag || i == 0 ? std::nullopt : clipped({points[i - 1], points[i]}, window);
            if (!part)
                continue;
            QRectF rect({}, tagSize(painter.font(), text));
            rect.moveCenter(part->center());
            if (viewport.seen().contains(rect) && occupied.isFree(rect))
                tag = rect;
        }
        drawClipped(painter, points, window);
    }
    if (tag)
        paintTag(painter, occupied.rects.emplace_back(*tag), text, colors.cool, colors);
}

void paintPanels(QPainter& painter, const Viewport& viewport, const PenColors& colors)
{
    const std::vector<Panel>& panels = viewport.experiment.detector->panels;
    const double radius = 0.14 * lineHeight(painter);
    painter.setPen(penFor(painter, faded(colors.text, 0.7)));
    painter.setBrush(colors.text);
    for (size_t i = 0; i < panels.size(); ++i) {
        const auto at = [&](double f, double s) {
            return viewport.toPaper(viewport.experiment.canvas->pointOn(i, {f, s}));
        };
        const double width = panels[i].width;
        const double height = panels[i].height;
        drawClipped(painter, QPolygonF({at(0, 0), at(width, 0), at(width, height), at(0, height), at(0, 0)}),
                    viewport.window.adjusted(-0.01, -0.01, 0.01, 0.01));
        if (viewport.window.contains(at(0.5, 0.5)))
            painter.drawEllipse(at(0.5, 0.5), radius, radius);
    }
}

} // namespace

void paintCaption(QPainter& painter, const Viewport& viewport, const QString& text, const PenColors& colors,
                  OccupiedAreas& occupied)
{
    if (text.isEmpty())
        return;
    QRectF tag(viewport.seen().topLeft(), tagSize(painter.font(), text));
    if (!occupied.isFree(tag))
        tag.moveRight(viewport.seen().right());
    paintTag(painter, occupied.rects.emplace_back(tag), text, colors.text, colors);
}

void paintScaleBar(QPainter& painter, const Viewport& viewport, double across, const QString& unit,
                   const PenColors& colors, OccupiedAreas& occupied)
{
    const QRectF seen = viewport.seen();
    const auto [name, factor] = unit == "µm" ? fittingLengthUnit(across / 16.0) : std::pair(unit, 1.0);
    const double amount = roundStep(across / 8.0);
    const double length = amount / across * seen.width();
    const QString text = QString(prettyNumber(factor * amount) + ' ' + name).replace(" °", "°");
    const double line = lineHeight(painter);
    QRectF plate(0.0, 0.0, std::max(length, textSize(painter.font(), text).width()) + 0.6 * line, 1.6 * line);
    plate.moveBottomLeft(seen.bottomLeft() + QPointF(0.4, -0.4) * line);
    if (!occupied.isFree(plate))
        plate.moveRight(seen.right() - 0.4 * line);
    painter.fillRect(occupied.rects.emplace_back(plate), faded(colors.paper, 0.62));
    painter.fillRect(QRectF(plate.center().x() - length / 2.0, plate.bottom() - 0.45 * line, length, 0.2 * line),
                     colors.text);
    painter.setPen(colors.text);
    drawAnchored(painter, {plate.center().x(), plate.top() + 0.05 * line}, text, {0.5, 0.0});
}

void paintGuides(QPainter& painter, const Viewport& viewport, const Overlay& overlay, const PenColors& colors,
                 OccupiedAreas& occupied)
{
    if (!viewport.experiment.scene.showsDetector()) {
        const auto placeOf = [&](QPointF point) { return viewport.experiment.fromMiddleUm(viewport.toCanvas(point)); };
        if (overlay.scaleBar && !viewport.seen().isEmpty())
            paintScaleBar(painter, viewport,
                          (placeOf(viewport.seen().topRight()) - placeOf(viewport.seen().topLeft())).norm(), "µm",
                          colors, occupied);
        return;
    }
    if (overlay.scaleBar && &viewport.experiment.radiation() == &electrons && !viewport.seen().isEmpty()) {
        const Experiment& experiment = viewport.experiment;
        const auto qAt = [&](QPointF point) {
            return experiment.qOf(experiment.canvas->rayAt(viewport.toCanvas(point)));
        };
        const double perPoint =
            (qAt(viewport.seen().center() + QPointF(1.0, 0.0)) - qAt(viewport.seen().center())).norm();
        paintScaleBar(painter, viewport, angstromPerNm * perPoint * viewport.seen().width(), "nm⁻¹", colors, occupied);
    }
    if (overlay.panels)
        paintPanels(painter, viewport, colors);
    if (const std::optional<QPointF> beam = viewport.beam(); beam && overlay.beamCenter) {
        const double arm = 0.6 * lineHeight(painter);
        painter.setPen(penFor(painter, colors.cool, 1.5));
        for (const QPointF& half : {QPointF(arm, 0.0), QPointF(0.0, arm)})
            drawClipped(painter, QPolygonF({*beam - half, *beam + half}), viewport.window);
        occupied.rects.emplace_back(*beam - QPointF(arm, arm), *beam + QPointF(arm, arm));
    }
    if (overlay.rings)
        for (const double spacing : ringSpacings(viewport))
            paintRing(painter, viewport, spacing, colors, occupied);
}

} // namespace fringelight
