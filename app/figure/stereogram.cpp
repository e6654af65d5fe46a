// The stereographic projection of a crystal's poles and zones.
#include "app/figure/orthographicview.h"
#include "app/figure/reciprocaldrawings.h"
#include "app/figure/viewport.h"

#include <numeric>

namespace fringelight {

Handles paintStereogram(QPainter& painter, const QRectF& area, const Findings& findings, const Scene& scene,
                        const PenColors& colors)
{
    const Experiment& experiment = *findings.frame.experiment;
    const double line = lineHeight(painter);
    const double radius = std::min(area.width(), area.height()) / 2.0 - 1.15 * line;
    const Vector2 sense = experiment.canvas->sense;
    const auto toPaper = [&](const Vector3& direction) {
        const Vector3 unit = direction.normalized();
        return area.center() - radius / (1.0 + unit.z()) * QPointF(sense.x() * unit.x(), sense.y() * unit.y());
    };
    painter.setBrush(Qt::NoBrush);
    painter.setPen(penFor(painter, faded(colors.faint, 0.45), 0.8));
    forEachIndex(-Miller::Ones(), Miller::Ones(), [&](const Miller& uvw) {
        const Vector3 zone = (experiment.latticeInLab().transpose() * uvw.cast<double>()).normalized();
        if (uvw.dot(Miller(9, 3, 1)) <= 0 || uvw.cwiseAbs().sum() > 2 || std::abs(zone.z()) > 1.0 - 1e-9)
            return;
        const Vector3 start = zone.cross(Vector3::UnitZ()).normalized();
        const Vector3 top = start.cross(zone) * std::copysign(1.0, start.cross(zone).z());
        QPolygonF points;
        for (int step = 0; step <= 60; ++step)
            points << toPaper(std::cos(3.0 * step * degree) * start + std::sin(3.0 * step * degree) * top);
        painter.drawPolyline(points);
    });
    painter.setPen(penFor(painter, colors.text));
    painter.drawEllipse(area.center(), radius, radius);
    painter.setPen(penFor(painter, colors.warm, 1.3));
    painter.drawEllipse(area.center(), 0.33 * line, 0.33 * line);

    const Matrix3 toQ = experiment.latticeInLab().inverse();
    const Miller picked(scene.look.overlay.spot.value_or(std::array{0, 0, 0}).data());
    const int highest = radius > 14.0 * line ? 3 : 2;
    std::vector<Miller> poles;
    forEachIndex(Miller::Constant(-highest), Miller::Constant(highest), [&](const Miller& hkl) {
        if (std::gcd(std::gcd(hkl[0], hkl[1]), hkl[2]) == 1 && (toQ * hkl.cast<double>()).normalized().z() > -1e-6)
            poles.push_back(hkl);
    });
    std::ranges::stable_sort(poles, {}, [](const Miller& hkl) { return hkl.squaredNorm(); });
    if (!picked.isZero()) // a diffracting plane's normal leans towards the source, so the pole of its back is shown
        poles.insert(poles.begin(), (toQ * picked.cast<double>()).z() < 0.0 ? Miller(-picked) : picked);
    Handles handles;
    OccupiedAreas occupied;
    for (const Miller& hkl : poles) {
        const bool isPicked = !picked.isZero() && handles.empty();
        const QPointF point = toPaper(toQ * hkl.cast<double>());
        const double size = isPicked ? 0.3 * line : 0.22 * line / std::pow(hkl.squaredNorm(), 0.4);
        painter.setPen(isPicked ? penFor(painter, colors.pick, 2.0) : QPen(Qt::NoPen));
        painter.setBrush(isPicked ? QBrush() : QBrush(colors.cool));
        painter.drawEllipse(point, size, size);
        handles.push_back({point, line, hkl});
        const QLineF outwards(area.center(), point);
        QRectF tag({}, textSize(painter.font(), indicesLabel(hkl)));
        tag.moveCenter(
            outwards.length() > 0.97 * radius
                ? point +
                      QPointF(outwards.dx() * (0.3 * line + tag.width() / 2.0), outwards.dy() * 0.68 * line) / radius
                : point - QPointF(0.0, size + 0.5 * line));
        tag.moveLeft(std::clamp(tag.left(), area.left(), std::max(area.right() - tag.width(), area.left())));
        if (occupied.isFree(tag) && (isPicked || hkl.squaredNorm() <= 3 || radius > 9.0 * line)) {
            occupied.rects.push_back(tag.adjusted(-0.2 * line, 0.0, 0.2 * line, 0.0));
            painter.setPen(isPicked ? colors.pick : colors.text);
            drawAnchored(painter, tag.center(), indicesLabel(hkl));
        }
    }
    return handles;
}

} // namespace fringelight
