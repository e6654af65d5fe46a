#include "engine/detector/detector.h"

#include <functional>
#include <numeric>

namespace fringelight {
namespace {

using PlaneMap = Eigen::Matrix<double, 2, 3>;

/// Masks the pixels whose centre (f, s) maps to a point of the box that `covers` accepts.
template <typename Covers>
void maskWithin(uint8_t* mask, const Panel& panel, const PlaneMap& map, const Eigen::AlignedBox2d& box, Covers covers)
{
    for (int s = 0; s < panel.height; ++s) {
        const Vector2 start = map * Vector3(0.5, s + 0.5, 1.0);
        double first = 0.0; // only the stretch of the row that can be in the box is tried
        double last = panel.width - 1.0;
        for (int axis = 0; axis < 2; ++axis) {
            const double step = std::abs(map(axis, 0)) < 1e-12 ? 1e-12 : map(axis, 0);
            const double one = (box.min()[axis] - 1e-6 - start[axis]) / step;
            const double other = (box.max()[axis] + 1e-6 - start[axis]) / step;
            first = std::max(first, std::floor(std::min(one, other)));
            last = std::min(last, std::ceil(std::max(one, other)));
        }
        if (first > last)
            continue;
        for (int f = int(first); f <= int(last); ++f)
            if (covers(start + f * map.col(0)))
                mask[size_t(s) * panel.width + f] = 1;
    }
}

} // namespace

std::optional<Vector2> Panel::meet(const Vector3& direction) const
{
    const Vector3 parts = toLab().inverse() * direction;
    return parts.z() > 0.0 ? std::optional<Vector2>(parts.hnormalized()) : std::nullopt;
}

size_t DataLayout::stride(size_t axis) const
{
    return std::accumulate(shape.begin() + ptrdiff_t(axis) + 1, shape.end(), size_t(1), std::multiplies());
}

std::vector<size_t> DataLayout::indicesOf(size_t entry) const
{
    std::vector<size_t> indices(shape.size());
    for (size_t axis = 0; axis < shape.size(); ++axis)
        indices[axis] = entry / stride(axis) % shape[axis];
    return indices;
}

Vector3 Detector::meanCornerMm() const
{
    Vector3 sum = Vector3::Zero();
    for (const Panel& panel : panels)
        sum += panel.cornerMm;
    return sum / double(panels.size());
}

std::vector<size_t> Detector::imageStarts() const
{
    std::vector<size_t> starts{0};
    for (const Panel& panel : panels)
        starts.push_back(starts.back() + alignedLength(panel.pixelCount()));
    return starts;
}

std::vector<uint8_t> Detector::mask() const
{
    const std::vector<size_t> starts = imageStarts();
    std::vector<uint8_t> masked(starts.back(), 1);
    for (size_t i = 0; i < panels.size(); ++i) {
        const Panel& panel = panels[i];
        std::fill_n(&masked[starts[i]], panel.pixelCount(), 0);
        PlaneMap toLab;
        toLab << panel.fastMm.head<2>(), panel.slowMm.head<2>(), panel.cornerMm.head<2>();
        if (beamStopMm > 0.0)
            maskWithin(&masked[starts[i]], panel, toLab,
                       {Vector2::Constant(-beamStopMm), Vector2::Constant(beamStopMm)},
                       [&](const Vector2& point) { return point.norm() < beamStopMm; });
    }
    for (const BadRegion& region : badRegions) {
        const Eigen::AlignedBox2d box(region.low, region.high);
        maskWithin(&masked[starts[region.panel]], panels[region.panel], region.toBox, box,
                   [&](const Vector2& point) { return box.contains(point); });
    }
    return masked;
}

Detector Detector::binned(int factor) const
{
    if (factor == 1)
        return *this;
    Detector coarse{.panels = panels, .badRegions = badRegions, .beamStopMm = beamStopMm};
    std::vector<Vector2> stretches;
    for (Panel& panel : coarse.panels) {
        const Vector2 before(panel.width, panel.height);
        panel.width = (panel.width + factor - 1) / factor;
        panel.height = (panel.height + factor - 1) / factor;
        stretches.emplace_back(before.cwiseQuotient(Vector2(panel.width, panel.height)));
        panel.fastMm *= stretches.back()[0];
        panel.slowMm *= stretches.back()[1];
    }
    for (BadRegion& region : coarse.badRegions)
        region.toBox.leftCols<2>() *= stretches[region.panel].asDiagonal();
    return coarse;
}

std::pair<double, double> Detector::scatteringRange() const
{
    double forward = -1.0; // the extremes of u·ẑ
    double backward = 1.0;
    const auto include = [&](const Vector3& point) {
        forward = std::max(forward, point.normalized().z());
        backward = std::min(backward, point.normalized().z());
    };
    for (const Panel& panel : panels) {
        const std::array<Vector3, 4> corners = panel.corners();
        for (size_t i = 0; i < corners.size(); ++i) {
            // Along an edge p + t·e, u·ẑ turns at one t at most.
            const Vector3& p = corners[i];
            const Vector3 e = corners[(i + 1) % 4] - p;
            const double t = (p.z() * p.dot(e) - e.z() * p.dot(p)) / (e.z() * p.dot(e) - p.z() * e.dot(e));
            include(p);
            if (t > 0.0 && t < 1.0)
                include(p + t * e);
        }
        for (const Vector3& axis : {Vector3(0.0, 0.0, 1.0), Vector3(0.0, 0.0, -1.0)})
            if (const auto hit = panel.meet(axis); hit && panel.contains(*hit))
                include(axis);
    }
    return {std::sqrt(std::max(2.0 - 2.0 * forward, 0.0)), std::sqrt(std::max(2.0 - 2.0 * backward, 0.0))};
}

double Detector::widestPixelAngle() const
{
    double widest = 0.0;
    for (const Panel& panel : panels) {
        const Vector2 foot(-panel.cornerMm.dot(panel.fastMm) / panel.fastMm.squaredNorm(),
                           -panel.cornerMm.dot(panel.slowMm) / panel.slowMm.squaredNorm());
        const Vector2 nearest = foot.cwiseMax(0.0).cwiseMin(Vector2(panel.width, panel.height));
        widest = std::max(widest,
                          std::max(panel.fastMm.norm(), panel.slowMm.norm()) / panel.at(nearest[0], nearest[1]).norm());
    }
    return widest;
}

Detector detectorOf(const DetectorSettings& settings)
{
    Detector detector{.beamStopMm = settings.beamStopMm};
    if (settings.isSimple()) {
        const auto [f, s] = settings.beamCenter();
        const auto [fastMm, slowMm] = settings.pixelMm;
        detector.panels.push_back({.width = settings.pixels[0],
                                   .height = settings.pixels[1],
                                   .cornerMm = {f * fastMm, s * slowMm, settings.distanceMm.value_or(0.0)},
                                   .fastMm = {-fastMm, 0.0, 0.0},
                                   .slowMm = {0.0, -slowMm, 0.0}});
    }
    for (const auto& row : settings.panels)
        detector.panels.push_back({.width = int(row[0]),
                                   .height = int(row[1]),
                                   .cornerMm = Vector3(&row[2]),
                                   .fastMm = Vector3(&row[5]),
                                   .slowMm = Vector3(&row[8])});

    const auto width = size_t(std::ranges::max(detector.panels, {}, &Panel::width).width);
    size_t height = 0;
    for (size_t i = 0; i < detector.panels.size(); ++i) {
        detector.panels[i].name = QStringLiteral("panel%1").arg(i);
        detector.panels[i].dataStart = height * width;
        height += detector.panels[i].height;
    }
    detector.layout = {.shape = {height, width}};
    return detector;
}

} // namespace fringelight
