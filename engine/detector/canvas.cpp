#include "engine/detector/canvas.h"

#include <ranges>

namespace fringelight {
namespace {

/// Two directions with a greater cosine count as the same: within 2.6°.
constexpr double parallelCosine = 0.999;
/// A tilted panel is in view within 76° of straight ahead. Perspective stretches it without bound towards 90°.
constexpr double leastViewCosine = 0.25;

/// Rows right, down and ahead, for someone at the sample who faces the panels.
Matrix3 viewAxes(const std::vector<Panel>& panels)
{
    Vector3 ahead = Vector3::Zero();
    for (const Panel& panel : panels) {
        const Vector3 normal = double(panel.pixelCount()) * panel.fastMm.cross(panel.slowMm);
        ahead += normal.dot(panel.cornerMm) > 0.0 ? normal : -normal;
    }
    ahead.normalize();
    const Vector3 up = std::abs(ahead.y()) < parallelCosine ? Vector3::UnitY() : Vector3(0.0, 0.0, -ahead.y());
    const Vector3 right = ahead.cross(up).normalized();
    Matrix3 axes;
    axes << right, ahead.cross(right), ahead;
    return axes.transpose();
}

bool isInView(const Panel& panel, const Matrix3& axes)
{
    const Vector3 normal = panel.fastMm.cross(panel.slowMm).normalized();
    const double facing = axes.row(2).dot(normal.dot(panel.cornerMm) > 0.0 ? normal : Vector3(-normal));
    return facing > parallelCosine || std::ranges::all_of(panel.corners(), [&](const Vector3& corner) {
               return axes.row(2).dot(corner.normalized()) > leastViewCosine;
           });
}

bool fitOneView(const std::vector<Panel>& panels)
{
    return std::ranges::all_of(panels, [axes = viewAxes(panels)](const Panel& panel) { return isInView(panel, axes); });
}

/// For each panel, the projective map from (f, s, 1) to the picture's plane, in pixels from some origin.
std::vector<Matrix3> projections(const std::vector<Panel>& panels)
{
    const Matrix3 axes = viewAxes(panels);
    std::vector<Matrix3> maps;
    if (!fitOneView(panels)) {
        double top = 0.0;
        for (const Panel& panel : panels) {
            maps.emplace_back(Eigen::Affine2d(Eigen::Translation2d(0.0, top)).matrix());
            top += panel.height;
        }
        return maps;
    }
    double pitch = HUGE_VAL; // of the finest pixels, as an angle
    for (const Panel& panel : panels)
        pitch = std::min(pitch, std::min(panel.fastMm.norm(), panel.slowMm.norm()) /
                                    axes.row(2).dot(panel.at(panel.width / 2.0, panel.height / 2.0)));
    for (const Panel& panel : panels)
        maps.emplace_back(Vector3(1.0 / pitch, 1.0 / pitch, 1.0).asDiagonal() * axes * panel.toLab());
    return maps;
}

Box2 outline(const Vector2& pixels, const Matrix3& map)
{
    Box2 box;
    for (const double f : {0.0, pixels.x()})
        for (const double s : {0.0, pixels.y()})
            box.extend((map * Vector3(f, s, 1.0)).hnormalized());
    return box;
}

} // namespace

Canvas::Canvas(const Detector& detector)
{
    std::vector<Vector2> pixels;
    pixels.reserve(detector.panels.size());
    for (const Panel& panel : detector.panels)
        pixels.emplace_back(panel.width, panel.height);
    layOut(projections(detector.panels), pixels);
    for (size_t i = 0; i < patches.size(); ++i)
        panes.push_back(
            {detector.panels[i].toLab() * patches[i].toPanel,
             Box2(patches[i].bounds.min().cast<double>(), patches[i].bounds.max().cast<double>() + Vector2::Ones())});
    if (fitOneView(detector.panels))
        panes = {{panes.front().toRay, bounds()}};
}

Canvas::Canvas(const Plane& plane)
{
    const Vector2 stretch = plane.pitchUm() / plane.pitchUm().minCoeff();
    layOut({Vector3(stretch.homogeneous()).asDiagonal()}, {Vector2(plane.width, plane.height)});
}

/// Each map takes (f, s, 1) of a rectangle of so many pixels to the picture's plane.
void Canvas::layOut(const std::vector<Matrix3>& maps, const std::vector<Vector2>& pixels)
{
    Box2 whole;
    double count = 0.0;
    for (size_t i = 0; i < maps.size(); ++i) {
        whole.extend(outline(pixels[i], maps[i]));
        count += pixels[i].prod();
    }
    // Small panels far apart would leave a vast and empty picture.
    const double largestArea = std::max(4.0 * count, 16e6);
    constexpr double longestSide = 1e6;
    const double scale =
        std::min({1.0, std::sqrt(largestArea / whole.volume()), longestSide / whole.sizes().maxCoeff()});
    const Matrix3 toCanvas = (Eigen::Scaling(scale) * Eigen::Translation2d(-whole.min())).matrix();
    const auto covering = [](double edge) { return std::max(int(std::ceil(edge - 1e-3)), 1); };
    size = {covering(scale * whole.sizes().x()), covering(scale * whole.sizes().y())};
    for (size_t i = 0; i < maps.size(); ++i) {
        const Box2 box = outline(pixels[i], toCanvas * maps[i]);
        patches.push_back({.toPanel = (toCanvas * maps[i]).inverse(),
                           .pixels = pixels[i],
                           .bounds = {box.min().cast<int>(),
                                      Eigen::Vector2i(covering(box.max().x()) - 1, covering(box.max().y()) - 1)}});
    }
}

Canvas Canvas::flipped(Flip flip) const
{
    Canvas canvas = *this;
    for (const int axis : {0, 1}) {
        if (flip != Flip::Both && flip != (axis == 0 ? Flip::Horizontal : Flip::Vertical))
            continue;
        Matrix3 mirror = Matrix3::Identity();
        mirror(axis, axis) = canvas.sense[axis] = -1.0;
        mirror(axis, 2) = size[axis];
        const auto mirrorBox = [axis](auto& box, auto last) {
            std::tie(box.min()[axis], box.max()[axis]) = std::pair(last - box.max()[axis], last - box.min()[axis]);
        };
        for (Patch& patch : canvas.patches) {
            patch.toPanel *= mirror;
            mirrorBox(patch.bounds, size[axis] - 1);
        }
        for (Pane& pane : canvas.panes) {
            pane.toRay *= mirror;
            mirrorBox(pane.bounds, double(size[axis]));
        }
    }
    return canvas;
}

std::optional<Vector2> Canvas::Pane::pointOf(const Vector3& ray) const
{
    const Vector3 point = toRay.inverse() * ray;
    return point.z() > 0.0 ? std::optional<Vector2>(point.hnormalized()) : std::nullopt;
}

Vector2 Canvas::pointOn(size_t panel, const Vector2& position) const
{
    return (patches[panel].toPanel.inverse() * position.homogeneous()).hnormalized();
}

Vector2 Canvas::positionOn(size_t panel, const Vector2& point) const
{
    return (patches[panel].toPanel * Vector3(point.x(), point.y(), 1.0)).hnormalized();
}

std::optional<Vector2> Canvas::beam() const
{
    for (const Pane& pane : panes)
        if (const auto point = pane.pointOf(Vector3::UnitZ());
            point && (panes.size() == 1 || pane.bounds.contains(*point)))
            return point;
    return std::nullopt;
}

size_t Canvas::panelNear(const Vector2& point) const
{
    const auto distance = [&](size_t panel) {
        return Box2(Vector2::Zero(), patches[panel].pixels).exteriorDistance(positionOn(panel, point));
    };
    return std::ranges::min(std::views::iota(size_t(0), patches.size()), {}, distance);
}

} // namespace fringelight
