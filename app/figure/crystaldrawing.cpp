// A crystal in three dimensions: its shape and cells, its axes, and the planes of the picked reflection.
#include "app/figure/sampledrawing.h"
#include "engine/base/random.h"
#include "engine/samples/crystal/crystal.h"

namespace fringelight {
namespace {

using Face = std::vector<Vector3>;

/// The faces of a prism along the third axis.
std::vector<Face> prismFaces(const std::vector<Vector2>& section)
{
    std::vector<Face> faces(2);
    for (size_t i = 0; i < section.size(); ++i) {
        const Vector2& one = section[i];
        const Vector2& next = section[(i + 1) % section.size()];
        const auto at = [](const Vector2& point, double z) { return Vector3(point.x(), point.y(), z); };
        faces[0].push_back(at(one, -0.5));
        faces[1].push_back(at(one, 0.5));
        faces.push_back({at(one, -0.5), at(next, -0.5), at(next, 0.5), at(one, 0.5)});
    }
    return faces;
}

std::vector<Face> ballFaces()
{
    constexpr int rings = 10;
    const auto at = [](int ring, int sector) -> Vector3 {
        const double polar = pi * ring / rings;
        const double azimuth = pi * sector / rings;
        return 0.5 * Vector3(std::sin(polar) * std::cos(azimuth), std::sin(polar) * std::sin(azimuth), std::cos(polar));
    };
    std::vector<Face> faces;
    for (int i = 0; i < rings; ++i)
        for (int j = 0; j < 2 * rings; ++j)
            faces.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
    return faces;
}

bool isRound(const CrystalSettings& crystal)
{
    return crystal.shape == CrystalShape::Ellipsoid || crystal.isMosaic();
}

/// In fractions of the crystal's box, about its middle.
std::vector<Face> crystalFaces(const Experiment& experiment)
{
    const CrystalSettings& crystal = crystalOf(experiment).settings;
    if (crystal.isSlab())
        return prismFaces({{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}});
    if (isRound(crystal))
        return ballFaces();
    const double cut =
        crystal.shape == CrystalShape::Box ? 0.0 : std::floor((std::min(crystal.cells[0], crystal.cells[1]) - 1) / 2.0);
    if (cut == 0.0)
        return prismFaces({{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}});
    const double a = 0.5 - cut / crystal.cells[0];
    const double b = 0.5 - cut / crystal.cells[1];
    const double side = experiment.latticeInLab().row(0).dot(experiment.latticeInLab().row(1)) > 1e-9 ? -1.0 : 1.0;
    return prismFaces({{-0.5, -0.5 * side},
                       {a, -0.5 * side},
                       {0.5, -b * side},
                       {0.5, 0.5 * side},
                       {-a, 0.5 * side},
                       {-0.5, b * side}});
}

/// Where the walls between cells cross a face, as pairs of points, if they are few enough to count.
std::vector<Vector3> cellWalls(const Face& face, const std::array<int, 3>& cells)
{
    std::vector<Vector3> pairs;
    for (int axis = 0; axis < 3 && std::ranges::max(cells) <= 30; ++axis) {
        for (int wall = 1; wall < cells[axis]; ++wall) {
            const double level = double(wall) / cells[axis] - 0.5 + 1e-9;
            for (size_t i = 0; i < face.size(); ++i) {
                const Vector3& one = face[i];
                const Vector3& next = face[(i + 1) % face.size()];
                if ((one[axis] < level) != (next[axis] < level))
                    pairs.emplace_back(one + (next - one) * (level - one[axis]) / (next[axis] - one[axis]));
            }
        }
    }
    return pairs;
}

void addCrystal(OrthographicView& space, const Experiment& experiment, const Eigen::Affine3d& place,
                const PenColors& colors, bool ruled)
{
    const bool round = isRound(crystalOf(experiment).settings);
    for (Face face : crystalFaces(experiment)) {
        std::vector<Vector3> walls =
            ruled && !round ? cellWalls(face, crystalOf(experiment).settings.cells) : std::vector<Vector3>();
        for (std::vector<Vector3>* points : {&face, &walls})
            for (Vector3& point : *points)
                point = place * point;
        Vector3 normal = (face[2] - face[0]).cross(face[3] - face[1]).normalized();
        normal *= normal.dot(face[0] - place.translation()) > 0.0 ? 1.0 : -1.0;
        if (normal.dot(space.towardsEye()) <= 0.0)
            continue;
        const double light = normal.dot((space.towardsEye() + Vector3(0.0, 0.9, -0.4)).normalized());
        const QColor fill = QColor::fromHslF(0.585F, 0.55F, float(0.52 + 0.25 * light), round ? 1.0F : 0.88F);
        space.addFace(face, fill, round ? fill : colors.cool.darker(170), walls);
    }
}

void addPickedPlanes(OrthographicView& space, const Experiment& experiment, const Miller& hkl, const PenColors& colors)
{
    const Vector3 q = experiment.latticeInLab().inverse() * hkl.cast<double>();
    const Vector3 normal = q.normalized();
    const std::vector<Vector3> rim = circlePoints(Vector3::Zero(), normal, 1.05);
    for (size_t i = 0; i + 1 < rim.size(); ++i) { // in sectors, so that the sample hides the far ones
        space.addFace({0.55 * rim[i], rim[i], rim[i + 1], 0.55 * rim[i + 1]}, faded(colors.pick, 0.16));
        space.addLine({rim[i], rim[i + 1]}, colors.pick);
    }
    const Vector3 ray = (q + experiment.spectrum.meanK() * Vector3::UnitZ()).normalized();
    space.addArrow(0.6 * ray, 1.75 * ray, colors.pick);
    space.addText(1.6 * ray, indicesLabel(hkl), colors.pick, {0.0, ray.y() < 0.0 ? 0.9 : -0.9});
}

void addCrystals(OrthographicView& space, const Experiment& experiment, const Scene& scene, const PenColors& colors)
{
    Matrix3 edges = experiment.latticeInLab().transpose() * toVector(crystalOf(experiment).settings.cells).asDiagonal();
    if (crystalOf(experiment).settings.isMosaic())
        edges = experiment.rotation; // of a ball
    const bool isSlab = crystalOf(experiment).settings.isSlab();
    if (isSlab) // it faces the beam, however its lattice lies
        edges =
            Vector3(1.0, 1.0, std::clamp(crystalOf(experiment).settings.thicknessNm / 800.0, 0.02, 0.4)).asDiagonal();
    double radius = 0.0;
    for (const Face& face : crystalFaces(experiment))
        for (const Vector3& corner : face)
            radius = std::max(radius, (edges * corner).norm());
    edges *= 0.9 / radius;
    if (crystalOf(experiment).settings.powder) {
        Random random(1);
        for (int i = 0; i < 14; ++i) {
            const Eigen::Translation3d place(0.8 * random.direction());
            addCrystal(space, experiment, place * Matrix3(0.3 * random.rotation().matrix() * edges), colors, false);
        }
    } else {
        addCrystal(space, experiment, Eigen::Affine3d(edges), colors, !isSlab);
        for (int i = 0; i < 3; ++i) {
            const Vector3 axis = experiment.latticeInLab().row(i).normalized();
            const double surface = 0.5 / (edges.inverse() * axis).cwiseAbs().maxCoeff();
            space.addArrow((isSlab ? surface : edges.col(i).norm() / 2.0) * axis, 1.12 * axis, colors.text);
            space.addText(1.25 * axis, inItalics(QChar('a' + i)), colors.text);
        }
        if (scene.look.overlay.spot && *scene.look.overlay.spot != std::array{0, 0, 0})
            addPickedPlanes(space, experiment, Miller(scene.look.overlay.spot->data()), colors);
    }
}

} // namespace

const SampleDrawing crystalDrawing{addCrystals};

} // namespace fringelight
