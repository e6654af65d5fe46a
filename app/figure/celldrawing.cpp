#include "app/figure/celldrawing.h"

#include "app/figure/orthographicview.h"
#include "engine/io/elements.h"
#include "engine/scene/parameter.h"
#include "engine/structure/sites.h"

#include <QMap>

namespace fringelight {
namespace {

struct Ball {
    Vector3 center; ///< in the lab, in Å from the cell's middle
    int element = 0;
    double radius = 0.0;
};

/// Atoms are bonded if they touch by their covalent radii, and neither has a much nearer neighbour but hydrogen.
void addBonds(OrthographicView& space, const std::vector<Ball>& balls, double weight)
{
    std::vector<double> nearest(balls.size(), HUGE_VAL);
    for (size_t i = 0; i < balls.size(); ++i)
        for (const Ball& other : balls)
            if (const double apart = (balls[i].center - other.center).norm(); apart > 0.5 && other.element > 1)
                nearest[i] = std::min(nearest[i], apart);
    for (size_t i = 0; i < balls.size(); ++i) {
        for (size_t j = 0; j < balls.size(); ++j) {
            const Vector3 step = balls[j].center - balls[i].center;
            const double touching = covalentRadiusAngstrom(balls[i].element) + covalentRadiusAngstrom(balls[j].element);
            if (step.norm() > balls[i].radius + balls[j].radius &&
                step.norm() < std::min(1.22 * touching, 1.14 * std::min(nearest[i], nearest[j]) + 0.15))
                space.addLine(
                    {balls[i].center + 0.85 * balls[i].radius * step.normalized(), balls[i].center + step / 2.0},
                    elementColor(balls[i].element).darker(125), weight);
        }
    }
}

void addCellEdges(OrthographicView& space, const Matrix3& edges, const PenColors& colors)
{
    constexpr int pieces = 6; // so that each is painted at its own depth
    const Vector3 origin = -edges.rowwise().sum() / 2.0;
    for (int axis = 0; axis < 3; ++axis) {
        for (const auto& [u, v] : {std::pair{0, 0}, {1, 0}, {0, 1}, {1, 1}}) {
            const Vector3 start = origin + u * edges.col((axis + 1) % 3) + v * edges.col((axis + 2) % 3);
            for (int i = 0; i < pieces; ++i)
                space.addLine({start + edges.col(axis) * i / pieces, start + edges.col(axis) * (i + 1) / pieces},
                              u + v == 0 ? colors.text : colors.faint, u + v == 0 ? 1.5 : 1.0);
        }
        const Vector3 middle = origin + edges.col(axis) / 2.0;
        const Vector3 outwards = middle - middle.dot(space.towardsEye()) * space.towardsEye();
        const QPointF away = space.project(outwards.normalized()) - space.project(Vector3::Zero());
        space.addText(origin + 0.72 * edges.col(axis), inItalics(QChar('a' + axis)), colors.text,
                      0.9 * away / space.scale());
    }
}

void paintElementKey(QPainter& painter, const QRectF& area, const std::vector<int>& elements, const PenColors& colors)
{
    const double line = lineHeight(painter);
    for (QPointF at = area.topLeft() + QPointF(0.6, 0.7) * line; const int element : elements) {
        if (at.y() > area.bottom() - line)
            return;
        painter.setPen(penFor(painter, elementColor(element).darker(145)));
        painter.setBrush(elementColor(element));
        painter.drawEllipse(at, 0.32 * line, 0.32 * line);
        painter.setPen(colors.text);
        drawAnchored(painter, at + QPointF(0.55 * line, 0.0), elementSymbol(element), {0.0, 0.5});
        at.ry() += 1.1 * line;
    }
}

} // namespace

QColor elementColor(int element)
{
    static const QMap<int, QColor> usual{{1, 0xe8e8e8},  {6, 0x8f9aa3},  {7, 0x4a72e0},  {8, 0xe0503c},
                                         {11, 0xab6ce2}, {14, 0x5f8fc9}, {15, 0xf09a30}, {16, 0xe6cf3a},
                                         {17, 0x4cc050}, {22, 0x78b4e6}, {26, 0xc8742f}, {29, 0xcf8445},
                                         {30, 0x8a90b4}, {38, 0x58b878}, {55, 0x8a55c8}, {79, 0xe3b82e}};
    return usual.value(element, QColor::fromHslF(float(std::fmod(0.381966 * element, 1.0)), 0.5F, 0.6F));
}

Handles paintCell(QPainter& painter, const QRectF& area, const Findings& findings, const Scene& scene,
                  const PenColors& colors)
{
    constexpr size_t mostBonded = 600;
    constexpr size_t mostBalls = 4000;
    const Experiment& experiment = *findings.frame.experiment;
    const Structure& whole = *experiment.structureFactors().structure;
    Structure structure{.cell = whole.cell, .symmetry = whole.symmetry};
    const size_t stride = whole.atoms.size() / (mostBalls / whole.symmetry.operations.size() + 1) + 1;
    for (size_t i = 0; i < whole.atoms.size(); i += stride)
        structure.atoms.push_back(whole.atoms[i]);

    const Matrix3 edges = experiment.latticeInLab().transpose();
    const std::vector<CellAtom> atoms = atomsInCell(structure);
    std::vector<Ball> balls;
    double radius = 0.0;
    for (const CellAtom& atom : atoms) {
        const int element = structure.atoms[atom.site].element;
        const double size =
            atoms.size() > mostBonded ? std::cbrt(stride) : 0.17 + 0.2 * covalentRadiusAngstrom(element);
        balls.push_back({edges * (atom.fractional - Vector3::Constant(0.5)), element, size});
        radius = std::max(radius, size);
    }
    double corner = 0.0;
    for (const double b : {-0.5, 0.5})
        for (const double c : {-0.5, 0.5})
            corner = std::max(corner, (edges * Vector3(0.5, b, c)).norm());
    OrthographicView space(scene.look.view, area, Vector3::Zero(), 1.02 * (corner + radius));
    addCellEdges(space, edges, colors);
    if (balls.size() <= mostBonded)
        addBonds(space, balls, 0.14 * space.scale() * 16.0 / lineHeight(painter));
    const Value listed = parameter("crystal.atoms").field.get(scene);
    const bool isMovable = stride == 1 && listed != Value() && std::get<Rows>(listed).size() == structure.atoms.size();
    const Eigen::Matrix<double, 3, 2> toLab =
        cameraAxes(scene.look.view).transpose().leftCols<2>() * Vector2(1.0, -1.0).asDiagonal() / space.scale();
    std::vector<std::pair<double, Handle>> byDepth;
    for (size_t i = 0; i < balls.size(); ++i) {
        const double nearness = balls[i].center.dot(space.towardsEye()) / corner;
        space.addBall(balls[i].center, balls[i].radius,
                      elementColor(balls[i].element).darker(int(108.0 - 16.0 * nearness)));
        if (isMovable)
            byDepth.emplace_back(-nearness, Handle{space.project(balls[i].center),
                                                   space.scale() * balls[i].radius,
                                                   {},
                                                   atoms[i].site,
                                                   (edges * atoms[i].rotation).inverse() * toLab});
    }
    space.paint(painter);
    paintElementKey(painter, area, whole.synthetic ? std::vector<int>() : elementsAmong(whole.atoms), colors);
    std::ranges::sort(byDepth, {}, [](const auto& each) { return each.first; });
    Handles handles;
    for (const auto& [depth, handle] : byDepth)
        handles.push_back(handle);
    return handles;
}

} // namespace fringelight
