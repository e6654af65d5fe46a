#include "app/figure/marks.h"

#include "app/figure/axes.h"
#include "app/figure/guides.h"
#include "app/figure/kikuchimap.h"
#include "app/figure/labels.h"
#include "app/figure/sampledrawing.h"
#include "engine/studies/magnifier.h"
#include "engine/studies/readout.h"
#include "engine/studies/spots.h"

namespace fringelight {
namespace {

/// They are to the pattern's scale, as seen along the beam. Where that would be too short or too long to read, all are
/// drawn as the same multiple, which their names say.
void paintReciprocalAxes(QPainter& painter, const Viewport& viewport, const PenColors& colors, OccupiedAreas& occupied)
{
    const Experiment& experiment = viewport.experiment;
    const double line = lineHeight(painter);
    const double longest = 0.3 * std::min(viewport.seen().width(), viewport.seen().height());
    const QRectF room = viewport.seen().marginsRemoved(QMarginsF() + (longest + line));
    const std::optional<QPointF> beam = viewport.beam();
    const QPointF origin = beam && room.contains(*beam) ? *beam : room.bottomLeft();
    const Canvas::Pane& pane = experiment.canvas->paneNear(viewport.toCanvas(origin));
    const Vector3 ray = pane.rayAt(viewport.toCanvas(origin));
    const Matrix3 axes = experiment.latticeInLab().inverse() / experiment.spectrum.meanK();
    const auto arrowOf = [&](int i) {
        constexpr double step = 1e-4;
        const std::optional<Vector2> towards = pane.pointOf(ray + step * axes.col(i));
        return towards ? (viewport.toPaper(*towards) - origin) / step : QPointF();
    };
    double length = 1e-9;
    for (int i = 0; i < 3; ++i)
        length = std::max(length, std::hypot(arrowOf(i).x(), arrowOf(i).y()));
    const double times = length < 2.5 * line ? roundStep(2.5 * line / length) : 1.0;
    const double parts = times * length > longest && times == 1.0 ? roundStep(length / longest) : 1.0;
    for (int i = 0; i < 3; ++i) {
        const QLineF arrow(origin, origin + times / parts * arrowOf(i));
        if (arrow.length() < 0.5 * line)
            continue; // it points along the beam
        painter.setPen(penFor(painter, colors.text, 1.5));
        drawArrow(painter, arrow);
        const QString name = (times > 1.0 ? QString::number(times) : "") + inItalics(QChar('a' + i)) + '*' +
                             (parts > 1.0 ? '/' + QString::number(parts) : "");
        QRectF tag({}, tagSize(painter.font(), name));
        tag.moveCenter(arrow.pointAt(1.0 + (0.3 * line + tag.width() / 2.0) / arrow.length()));
        if (occupied.isFree(tag))
            paintTag(painter, occupied.rects.emplace_back(tag), name, colors.text, colors);
    }
}

void paintLabels(QPainter& painter, const std::vector<SpotLabel>& labels, const PenColors& colors)
{

    painter.setBrush(Qt::NoBrush);
    for (const SpotLabel& label : labels) {
        painter.setPen(label.picked ? penFor(painter, colors.pick, 2.2)
                                    : penFor(painter, faded(colors.text, 0.6), 0.8));
        painter.drawEllipse(label.spot, label.radius, label.radius);
        paintTag(painter, label.tag, indicesLabel(label.hkl), label.picked ? colors.pick : colors.text, colors);
    }
}

/// The end from which distances count is filled.
void paintCut(QPainter& painter, const QLineF& cut, const QRectF& window, const PenColors& colors)
{
    const double radius = 0.28 * lineHeight(painter);
    painter.setPen(penFor(painter, colors.pick, 1.3));
    drawClipped(painter, QPolygonF({cut.p1(), cut.p2()}), window);
    for (const auto& [end, fill] : {std::pair{cut.p1(), colors.pick}, {cut.p2(), colors.paper}}) {
        painter.setBrush(fill);
        if (window.contains(end))
            painter.drawEllipse(end, radius, radius);
    }
}

/// Those that are only grazed are left out.
void paintPredictions(QPainter& painter, const Viewport& viewport, const Excitations& excited, const PenColors& colors)
{
    const Experiment& experiment = viewport.experiment;
    const double line = lineHeight(painter);
    const double radius = std::clamp(5.0 * viewport.scale(), 0.17 * line, 1.2 * line);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(penFor(painter, faded(colors.pick, 0.85), radius < 0.3 * line ? 0.6 : 1.0));
    for (const Spot& spot : landedSpots(*experiment.detector, excited)) {
        const QPointF point = viewport.toPaper(experiment.canvas->pointOn(spot.panel, spot.position));
        if (viewport.seen().adjusted(radius, radius, -radius, -radius).contains(point) &&
            (experiment.scene.offers().slab ||
             spot.strength > 0.05 * experiment.structureFactors().intensity(spot.hkl)))
            painter.drawEllipse(point, radius, radius);
    }
}

void paintRuler(QPainter& painter, const Viewport& viewport, const std::array<double, 4>& ends, const PenColors& colors)
{
    const double line = lineHeight(painter);
    const QLineF ruler = cutLine(viewport, ends);
    painter.setPen(dashed(penFor(painter, colors.cool, 1.2)));
    drawClipped(painter, QPolygonF({ruler.p1(), ruler.p2()}), viewport.window);
    const std::array readings =
        rulerReadings(viewport.experiment, viewport.toCanvas(ruler.p1()), viewport.toCanvas(ruler.p2()));
    for (size_t i = 0; const QPointF& point : {ruler.p1(), ruler.p2(), ruler.center()}) {
        const QString text = (i < 2 ? QChar('A' + int(i)) + QStringLiteral(": ") : QString()) + readings[i];
        QRectF tag({}, tagSize(painter.font(), text));
        const bool isAbove =
            i == 2 ? ruler.length() > 9.0 * line : point.y() < ruler.center().y() || (i == 1 && ruler.dy() == 0.0);
        tag.moveCenter(point + QPointF(0.0, (isAbove ? -1.2 : 1.2) * line));
        if (i == 2 && !isAbove) // it has no room between the ends
            tag.moveTop(std::max(ruler.y1(), ruler.y2()) + 1.8 * line);
        tag.moveLeft(std::max(std::min(tag.left(), viewport.window.right() - tag.width()), viewport.window.left()));
        if (viewport.window.contains(point)) {
            paintTag(painter, tag, text, colors.cool, colors);
            painter.setPen(penFor(painter, colors.cool, 1.5));
            painter.setBrush(Qt::NoBrush);
            if (i < 2)
                painter.drawEllipse(point, 0.45 * line, 0.45 * line);
        }
        ++i;
    }
}

void paintWipe(QPainter& painter, const QRectF& seen, double share, const QStringList& names, const PenColors& colors,
               OccupiedAreas& occupied)
{
    const double x = std::lerp(seen.left(), seen.right(), share);
    painter.setPen(penFor(painter, colors.text));
    painter.drawLine(QLineF(x, seen.top(), x, seen.bottom()));
    for (const auto& [text, side] : {std::pair<QString, double>{names[0], -1.0}, {names[1], 0.0}}) {
        const QSizeF size = tagSize(painter.font(), text);
        if (const QRectF tag({x + side * size.width(), seen.top()}, size); seen.contains(tag))
            paintTag(painter, occupied.rects.emplace_back(tag), text, colors.text, colors);
    }
}

void paintMagnifier(QPainter& painter, const Viewport& viewport, const Overlay& overlay, const Picture* picture,
                    const Coloring& coloring)
{
    const PenColors colors(coloring.groundColor());
    const Box2 pixels = magnifiedRegion(*viewport.experiment.canvas, overlay);
    const QRectF region = viewport.toPaper(pixels);
    const QRectF inset = magnifierInset(viewport, overlay);
    painter.setPen(penFor(painter, colors.pick, 1.3));
    drawClipped(painter, region, viewport.seen());
    const bool below = inset.center().y() > region.center().y();
    const bool right = inset.center().x() > region.center().x();
    painter.setPen(penFor(painter, faded(colors.pick, 0.6)));
    drawClipped(painter,
                QPolygonF({QPointF{right ? region.right() : region.left(), below ? region.bottom() : region.top()},
                           QPointF{right ? inset.left() : inset.right(), below ? inset.top() : inset.bottom()}}),
                viewport.seen());
    painter.fillRect(inset, colors.paper);
    if (picture != nullptr) {
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(inset, colorize(*picture, coloring));
        painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
    }
    const double pitch = inset.width() / pixels.sizes().x();
    painter.setPen(penFor(painter, faded(Qt::gray, 0.55), 0.8));
    for (int i = 1; i < pixels.sizes().x() && pitch > 0.6 * lineHeight(painter); ++i) { // the detector's own pixels
        painter.drawLine(QLineF(inset.topLeft(), inset.bottomLeft()).translated(i * pitch, 0.0));
        painter.drawLine(QLineF(inset.topLeft(), inset.topRight()).translated(0.0, i * pitch));
    }
    const QString text = QStringLiteral("%1 × %1 px").arg(pixels.sizes().x());
    paintTag(painter, {inset.topLeft(), tagSize(painter.font(), text)}, text, colors.pick, colors);
    painter.setPen(penFor(painter, colors.pick, 1.3));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(inset);
}

} // namespace

QRectF magnifierInset(const Viewport& viewport, const Overlay& overlay)
{
    const QRectF seen = viewport.seen();
    const double side = 0.42 * std::min(seen.width(), seen.height());
    const double gap = 0.03 * side;
    const QPointF region = viewport.toPaper(magnifiedRegion(*viewport.experiment.canvas, overlay).center().eval());
    return {region.x() > seen.center().x() ? seen.left() + gap : seen.right() - gap - side,
            region.y() > seen.center().y() ? seen.top() + gap : seen.bottom() - gap - side, side, side};
}

QLineF cutLine(const Viewport& viewport, const std::array<double, 4>& ends)
{
    const Canvas& canvas = *viewport.experiment.canvas;
    return {viewport.toPaper(canvas.pointAt(ends[0], ends[1])), viewport.toPaper(canvas.pointAt(ends[2], ends[3]))};
}

/// Text keeps clear of what comes before it.
void paintOverlays(QPainter& painter, const Viewport& viewport, const Overlay& overlay, const Findings& findings,
                   const Coloring& coloring, const PaneLabels& labels)
{
    const PenColors colors(coloring.groundColor());
    OccupiedAreas occupied;
    if (overlay.magnifier)
        occupied.rects.push_back(magnifierInset(viewport, overlay));
    if (const auto* excited = findings.get<Excitations>(excitedSubject); excited != nullptr && overlay.predicted)
        paintPredictions(painter, viewport, *excited, colors);
    if (labels.wipe)
        paintWipe(painter, viewport.seen(), *labels.wipe, comparedNames(findings.isKinematic), colors, occupied);
    paintCaption(painter, viewport, labels.caption, colors, occupied);
    if (labels.across > 0.0)
        paintScaleBar(painter, viewport, labels.across, labels.unit, colors, occupied);
    Overlay guides = overlay;
    guides.scaleBar = overlay.scaleBar && labels.across == 0.0;
    paintGuides(painter, viewport, guides, colors, occupied);
    if (showsKikuchi(viewport.experiment, overlay))
        paintKikuchiMap(painter, viewport, colors, occupied);
    if (viewport.experiment.scene.offers().spots()) {
        if (overlay.axes)
            paintReciprocalAxes(painter, viewport, colors, occupied);
        static const Excitations none;
        const auto* excited = findings.get<Excitations>(excitedSubject);
        paintLabels(painter,
                    placeLabels(viewport, excited != nullptr ? *excited : none, overlay, painter.font(), occupied),
                    colors);
    }
    if (overlay.outline && viewport.experiment.viewed == ViewPlane::Slice)
        drawingOf(viewport.experiment).paintOnSlice(painter, viewport, colors);
    if (overlay.cut)
        paintCut(painter, cutLine(viewport, *overlay.cut), viewport.window, colors);
    if (overlay.ruler && !viewport.experiment.fillsPlane())
        paintRuler(painter, viewport, *overlay.ruler, colors);
    if (overlay.magnifier)
        paintMagnifier(painter, viewport, overlay, findings.get<Picture>(magnifierSubject), coloring);
}

} // namespace fringelight
