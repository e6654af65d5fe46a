// Ewald's construction as a flat section.
#include "app/figure/reciprocaldrawings.h"
#include "engine/sampling/ewaldshell.h"

namespace fringelight {
namespace {

struct SectionPoint {
    Miller hkl;
    Vector2 place;      ///< along the beam and across it, in Å⁻¹
    double miss = 0.0;  ///< from the nearest sphere of the spectrum
    double depth = 0.0; ///< from the plane, as a share of the most that is shown
};

/// Those with some intensity that lie in or near the plane of the beam and `up`. The further from it, the paler they
/// are.
std::vector<SectionPoint> pointsInSection(const Experiment& experiment, const Vector3& up, double radius, double depth)
{
    const Matrix3 toQ = experiment.latticeInLab().inverse();
    const Miller highest = highestIndices(experiment.structureFactors().cell, radius).cwiseMin(60.0).cast<int>();
    std::vector<SectionPoint> points;
    forEachIndex(-highest, highest, [&](const Miller& hkl) {
        const Vector3 q = toQ * hkl.cast<double>();
        if (hkl.isZero() || q.norm() > radius || std::abs(q.dot(up.cross(Vector3::UnitZ()))) > depth ||
            experiment.structureFactors().intensity(hkl) <
                1e-9F * experiment.structureFactors().intensity({0, 0, 0}) + 1e-12F)
            return;
        const double k = std::clamp(braggK(q), experiment.spectrum.lowestK(), experiment.spectrum.highestK());
        points.push_back({hkl,
                          {q.z(), q.dot(up)},
                          std::abs((q + k * Vector3::UnitZ()).norm() - k),
                          std::abs(q.dot(up.cross(Vector3::UnitZ()))) / depth});
    });
    return points;
}

void paintVector(QPainter& painter, const QLineF& line, const QRectF& area, const QString& name, const QColor& color,
                 double side)
{
    const std::optional<QLineF> seen = clipped(line, area);
    if (!seen || seen->length() < 1e-3)
        return;
    painter.setPen(penFor(painter, color, 1.8));
    drawArrow(painter, *seen);
    const QLineF normal = seen->normalVector().unitVector();
    const QFont plain = painter.font();
    QFont bold = plain;
    bold.setBold(true);
    painter.setFont(bold);
    drawAnchored(painter, seen->center() + 0.7 * side * lineHeight(painter) * QPointF(normal.dx(), normal.dy()), name);
    painter.setFont(plain);
}

} // namespace

Handles paintConstruction(QPainter& painter, const QRectF& area, const Findings& findings, const Scene& scene,
                          const PenColors& colors)
{
    const Experiment& experiment = *findings.frame.experiment;
    const Spectrum& spectrum = experiment.spectrum;
    const double line = lineHeight(painter);
    const Matrix3 toQ = experiment.latticeInLab().inverse();
    const double spacing = std::cbrt(std::abs(toQ.determinant()));
    const Miller picked(scene.look.overlay.spot.value_or(std::array{0, 0, 0}).data());
    const Vector3 pickedQ = toQ * picked.cast<double>();
    Vector3 up = pickedQ.head<2>().norm() > 1e-6 * spacing ? Vector3(pickedQ.x(), pickedQ.y(), 0.0).normalized()
                                                           : Vector3::UnitY();
    up *= up.y() < 0.0 ? -1.0 : 1.0;

    // The beam runs from left to right, and the whole circle is shown unless the lattice would then be a speck.
    const double radius = std::max(std::min(experiment.qRange().second, 12.0 * spacing), 1.15 * pickedQ.norm());
    const double wide = spectrum.highestK();
    const Box2 world = wide < 1.6 * radius
                           ? Box2(Vector2(-2.0 * wide, -wide), Vector2(std::min(radius, 0.5 * wide), wide))
                           : Box2(Vector2(-std::min(1.04 * wide, 3.5 * radius), -radius), Vector2(radius, radius));
    const QRectF room = area.marginsRemoved(QMarginsF() + 0.5 * line);
    const double zoom = scene.look.view.ewaldZoom;
    const double scale = zoom * std::min(room.width() / world.sizes().x(), room.height() / world.sizes().y());
    const auto toPaper = [&](const Vector2& q) {
        return room.center() + scale * QPointF(q.x() - world.center().x() / zoom, -q.y());
    };
    const auto arc = [&](double k, double length, double from, double to) {
        constexpr int steps = 240;
        QPolygonF points;
        for (int i = 0; i <= steps; ++i)
            points << toPaper(Eigen::Rotation2Dd(std::lerp(from, to, double(i) / steps)) * Vector2(length, 0.0) -
                              Vector2(k, 0.0));
        return points;
    };
    painter.setBrush(Qt::NoBrush);
    for (const double k : {spectrum.lowestK(), spectrum.highestK()}) {
        const double seen = std::min(pi, 2.0 * room.height() / (scale * k));
        painter.setPen(penFor(painter, colors.warm, 1.2));
        drawClipped(painter, arc(k, k, -seen, seen), room);
    }

    const std::vector<SectionPoint> points = pointsInSection(experiment, up, radius, 0.45 * spacing);
    const double dot = std::clamp(0.11 * spacing * scale, 0.07 * line, 0.2 * line);
    const double touches =
        (toQ * experiment.sample->lattice()->cells.cwiseInverse().asDiagonal()).colwise().norm().maxCoeff() / 2.0;
    Handles handles;
    painter.setPen(Qt::NoPen);
    for (const auto& [hkl, place, miss, depth] : points) {
        if (!room.contains(toPaper(place)))
            continue;
        const bool isLit = miss < std::max(touches, dot / scale);
        const QColor color = isLit ? colors.warm : colors.cool;
        painter.setBrush(hkl == picked ? colors.pick : faded(color, 1.0 - 0.75 * depth));
        painter.drawEllipse(toPaper(place), (isLit ? 1.35 : 1.0) * dot, (isLit ? 1.35 : 1.0) * dot);
        handles.push_back({toPaper(place), line, hkl});
    }

    SectionPoint shown{picked, {pickedQ.z(), pickedQ.dot(up)}};
    if (picked.isZero() && !points.empty()) // the one that comes nearest, of those that lie well off the beam
        shown = std::ranges::min(points, {}, [&](const SectionPoint& each) {
            const bool isNearBeam = std::abs(each.place.y()) < 0.35 * std::min(radius, wide);
            return each.miss +
                   spacing * (0.2 * each.depth + (isNearBeam ? 9.0 : 0.0) + (each.place.y() < 0.0 ? 1e-6 : 0.0));
        });
    const double k =
        std::clamp(braggK({0.0, shown.place.y(), shown.place.x()}), spectrum.lowestK(), spectrum.highestK());
    const Vector2 center(-k, 0.0);
    const QPointF origin = toPaper(Vector2::Zero());
    const double side = shown.place.y() < 0.0 ? -1.0 : 1.0;
    paintVector(painter, {toPaper(center), origin}, room, inItalics("k"), colors.warm, -side);
    painter.setBrush(colors.text);
    painter.setPen(Qt::NoPen);
    painter.drawEllipse(origin, dot, dot);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(colors.text);
    drawAnchored(painter, origin + QPointF(0.3, 0.65 * side) * line, "000", {0.0, 0.5});
    if (shown.hkl.isZero())
        return handles;
    const Vector2 ray = (shown.place - center).normalized();
    paintVector(painter, {toPaper(center), toPaper(center + k * ray)}, room, inItalics("k") + "′", colors.warm, side);
    paintVector(painter, {origin, toPaper(shown.place)}, room, inItalics("g"), colors.pick, -side);
    drawAnchored(painter, toPaper(shown.place) + QPointF(0.35, -0.6 * side) * line, indicesLabel(shown.hkl),
                 {0.0, 0.5});
    if (const double twoTheta = std::atan2(ray.y(), ray.x()); room.contains(toPaper(center))) {
        const double length = std::min(std::max(1.5, 1.1 / std::abs(twoTheta)) * line / scale, 0.6 * k);
        const QPolygonF angle = arc(k, length, 0.0, twoTheta);
        painter.setPen(penFor(painter, colors.text));
        painter.drawPolyline(angle);
        drawAnchored(painter, arc(k, length + 0.8 * line / scale, 0.0, twoTheta / 2.0).back(), withSymbols("2θ"));
    }
    return handles;
}

} // namespace fringelight
