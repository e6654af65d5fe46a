// One plane of the reciprocal lattice, weighted by intensity.
#include "app/figure/reciprocaldrawings.h"
#include "app/figure/viewport.h"

namespace fringelight {
namespace {

/// The two shortest reflections of a zone that are not parallel. They span its lattice.
std::array<Miller, 2> basisOfZone(const Miller& zone, const Matrix3& toQ)
{
    const Miller highest = Miller::Constant(zone.cwiseAbs().maxCoeff() + 1);
    std::vector<Miller> rows;
    forEachIndex(-highest, highest, [&](const Miller& hkl) {
        if (hkl.dot(zone) == 0 && !hkl.isZero())
            rows.push_back(hkl);
    });
    std::ranges::sort(rows, {}, [&](const Miller& hkl) {
        return std::tuple(float((toQ * hkl.cast<double>()).norm()), (hkl.array() < 0).count(), -hkl[0], -hkl[1]);
    });
    std::array basis{rows.front(),
                     *std::ranges::find_if(rows, [&](const Miller& hkl) { return !hkl.cross(rows.front()).isZero(); })};
    std::ranges::sort(basis, std::greater(), [](const Miller& hkl) { return std::tuple(hkl[0], hkl[1], hkl[2]); });
    return basis;
}

/// Such as hk0, or else its zone.
QString planeName(const Miller& zone, int layer)
{
    if (zone.cwiseAbs().sum() != 1)
        return '[' + indicesLabel(zone) + ']' +
               (layer != 0 ? ", layer " + QString::number(layer).replace('-', u'−') : "");
    QString name;
    for (int i = 0; i < 3; ++i)
        name += zone[i] == 0 ? inItalics(QChar("hkl"[i])) : QString::number(layer * zone[i]).replace('-', u'−');
    return name;
}

} // namespace

Handles paintReciprocalPlane(QPainter& painter, const QRectF& area, const Findings& findings, const Scene& scene,
                             const PenColors& colors)
{
    constexpr double mostOrders = 24.0;
    const Experiment& experiment = *findings.frame.experiment;
    const StructureFactors& factors = experiment.structureFactors();
    const double line = lineHeight(painter);
    const Miller zone(scene.look.view.zone.data());
    const Matrix3 toQ = cellAxes(factors.cell).inverse();
    const auto [first, second] = basisOfZone(zone, toQ);
    const Vector3 left = (toQ * first.cast<double>()).normalized(); // as the pattern has it, seen along the beam
    const Vector3 up = left.cross(toQ * second.cast<double>()).cross(left).normalized();
    const double spacing = std::sqrt((toQ * first.cast<double>()).cross(toQ * second.cast<double>()).norm());
    const double known = std::min(experiment.qRange().second, 1.001 * factors.lastQ); // as far as F has been worked out
    const double radius = std::min(known, mostOrders * spacing) / std::max(scene.look.view.ewaldZoom, 1.0);
    const double scale = (std::min(area.width(), area.height()) / 2.0 - 0.8 * line) / radius;
    const auto toPaper = [&](const Miller& hkl) {
        const Vector3 q = toQ * hkl.cast<double>();
        return area.center() + scale * QPointF(-q.dot(left), -q.dot(up));
    };

    std::vector<Miller> points;
    double strongest = 1e-30;
    const Miller highest = highestIndices(factors.cell, known).cwiseMin(4.0 * mostOrders).cast<int>();
    forEachIndex(-highest, highest, [&](const Miller& hkl) {
        if (hkl.dot(zone) == scene.look.view.layer && (toQ * hkl.cast<double>()).norm() <= known &&
            QLineF(area.center(), toPaper(hkl)).length() <= scale * radius) {
            points.push_back(hkl);
            strongest = std::max<double>(strongest, hkl.isZero() ? 0.0 : std::abs(factors.amplitude(hkl)));
        }
    });
    painter.setBrush(Qt::NoBrush);
    painter.setPen(penFor(painter, faded(colors.faint, 0.6), 0.8));
    painter.drawEllipse(area.center(), scale * radius, scale * radius);
    painter.setPen(colors.text);
    drawAnchored(painter, area.topLeft() + QPointF(0.3, 0.2) * line, planeName(zone, scene.look.view.layer),
                 {0.0, 0.0});
    drawAnchored(painter, area.bottomRight() - QPointF(0.3, 0.1) * line, QString::number(1.0 / radius, 'g', 2) + " Å",
                 {1.0, 1.0});

    double pitch = 3.0 * scale * spacing; // between the points that are not absent
    for (const Miller& step :
         {first, second, Miller(first + second), Miller(first - second), Miller(2 * first), Miller(2 * second)})
        if (std::ranges::any_of(points, [&](const Miller& hkl) {
                return std::min(std::abs(factors.amplitude(hkl)), std::abs(factors.amplitude(hkl + step))) >
                       1e-4 * strongest;
            }))
            pitch = std::min(pitch, scale * (toQ * step.cast<double>()).norm());
    const double largest = std::min(0.4 * pitch, 0.75 * line);
    Handles handles;
    for (const Miller& hkl : points) {
        const double share = std::min(std::abs(factors.amplitude(hkl)) / strongest, 1.0);
        const bool isAbsent = share < 1e-4 && !hkl.isZero();
        const double size = isAbsent ? 0.07 * std::min(line, scale * spacing) : std::max(largest * share, 0.045 * line);
        painter.setPen(isAbsent ? penFor(painter, colors.faint, 0.6) : QPen(Qt::NoPen));
        painter.setBrush(isAbsent ? QBrush() : QBrush(hkl.isZero() ? colors.warm : colors.cool));
        painter.drawEllipse(toPaper(hkl), size, size);
        if (!hkl.isZero())
            handles.push_back({toPaper(hkl), line, hkl});
        const bool isPicked = scene.look.overlay.spot == std::array{hkl[0], hkl[1], hkl[2]};
        painter.setPen(penFor(painter, isPicked ? colors.pick : colors.text, 2.0));
        painter.setBrush(Qt::NoBrush);
        if (isPicked)
            painter.drawEllipse(toPaper(hkl), size + 0.15 * line, size + 0.15 * line);
        if (isPicked || (!isAbsent && pitch > 2.0 * largest + line))
            drawAnchored(painter, toPaper(hkl) + QPointF(0.0, size + 0.1 * line), indicesLabel(hkl), {0.5, 0.0});
    }
    for (const Miller& row : {first, second}) {
        QLineF edge(area.center(), toPaper(row));
        edge.setLength(scale * radius);
        painter.setPen(penFor(painter, faded(colors.text, 0.55), 0.8));
        drawArrow(painter, edge);
        Eigen::Index axis = 0;
        const QString name = row.cwiseAbs().sum() == 1 && row.maxCoeff(&axis) == 1
                                 ? inItalics(QChar('a' + int(axis))) + '*'
                                 : indicesLabel(row);
        QRectF tag({}, tagSize(painter.font(), name));
        tag.moveCenter(edge.p2() + QPointF(0.0, -0.7 * line) * std::abs(edge.dx()) / edge.length() +
                       QPointF(0.2 * line + tag.width() / 2.0, 0.0) * std::abs(edge.dy()) / edge.length());
        tag.moveRight(std::min(tag.right(), area.right()));
        tag.moveLeft(std::max(tag.left(), area.left()));
        paintTag(painter, tag, name, colors.text, colors);
    }
    return handles;
}

} // namespace fringelight
