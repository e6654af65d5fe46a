#include "engine/samples/crystal/discs.h"

namespace fringelight {
namespace {

/// The incident direction t leaves along (t, 1) + g/k. Nothing if the disc misses the panel.
std::optional<kernel::Disc> discOn(const Panel& panel, const Slab& slab, const SlabBeam& beam)
{
    constexpr double pointPx = 1e-3;
    const Vector3 ray = Vector3::UnitZ() + beam.g / slab.k;
    const std::optional<Vector2> center = panel.meet(ray);
    if (!center)
        return std::nullopt;
    const Eigen::Matrix<double, 3, 2> perPixel = panel.toLab().leftCols<2>() / panel.at(center->x(), center->y()).z();
    const Vector2 bend = perPixel.row(2);
    const Eigen::Matrix2d toTilt = ray.z() * perPixel.topRows<2>() - ray.head<2>() * bend.transpose();
    Vector2 reach = slab.cone * toTilt.inverse().rowwise().norm();
    const bool isPoint = reach.maxCoeff() < pointPx;
    reach /= std::max(1.0 - bend.cwiseAbs().dot(reach), 0.1);
    reach = isPoint ? Vector2::Constant(pointPx) : Vector2(reach + (0.1 * reach).cwiseMin(0.5)); // for a soft rim
    if (!Box2(Vector2::Zero(), Vector2(panel.width, panel.height)).intersects(Box2(*center - reach, *center + reach)))
        return std::nullopt;
    const Eigen::Matrix2f toCone =
        (isPoint ? Eigen::Matrix2d(Eigen::Matrix2d::Identity() / pointPx) : toTilt / slab.cone).cast<float>();
    const auto pair = [](const Vector2& v) { return cl_float2{{float(v.x()), float(v.y())}}; };
    return kernel::Disc{{{toCone(0, 0), toCone(0, 1), toCone(1, 0), toCone(1, 1)}},
                        pair(*center),
                        pair(reach),
                        pair(bend),
                        0,
                        cl_uint(isPoint)};
}

/// Sorts the discs, and gives for each row of pixels the first and the end of those that may touch it.
std::vector<cl_uint2> sortIntoRows(std::vector<kernel::Disc>& discs, int height)
{
    const auto rowOf = [](const kernel::Disc& disc) { return disc.center.s[1]; };
    std::ranges::stable_sort(discs, {}, rowOf);
    float reach = 0.01F;
    for (const kernel::Disc& disc : discs)
        reach = std::max(reach, disc.reach.s[1]);
    const auto countAbove = [&](float row) {
        return cl_uint(std::ranges::lower_bound(discs, row, {}, rowOf) - discs.begin());
    };
    std::vector<cl_uint2> ranges(height);
    for (int row = 0; row < height; ++row)
        ranges[row] = {{countAbove(float(row) - reach), countAbove(float(row + 1) + reach)}};
    return ranges;
}

} // namespace

std::vector<Incidence> coneGrid(double cone, int side)
{
    std::vector<Incidence> tilts;
    const double step = side > 1 ? 2.0 * cone / (side - 3) : 0.0;
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
            tilts.emplace_back(step * (Incidence(x, y) - Incidence::Constant((side - 1) / 2.0)));
    return tilts;
}

bool landsOn(const Detector& detector, const Slab& slab, const SlabBeam& beam)
{
    return std::ranges::any_of(detector.panels,
                               [&](const Panel& panel) { return discOn(panel, slab, beam).has_value(); });
}

void DiscPainter::paint(const DeviceTarget& target, const Slab& slab, std::span<const SlabBeam> beams,
                        const BeamShares& shares, double electrons, Quality quality)
{
    const auto side = int(std::lround(std::sqrt(shares.cols())));
    const std::vector<size_t> starts = target.detector().imageStarts();
    cl::Kernel& kernel = m_compute.kernel({{"samples/crystal/discs.cl"}}, "paintDiscs");
    double ms = 0.0;
    for (size_t i = 0; i + 1 < starts.size(); ++i) {
        const Panel& panel = target.detector().panels[i];
        std::vector<kernel::Disc> discs;
        std::vector<float> nodes;
        double covered = 0.0; // by how many discs a pixel is, in the mean
        for (Eigen::Index beam = 0; beam < shares.rows(); ++beam) {
            if (const std::optional<kernel::Disc> disc = discOn(panel, slab, beams[beam])) {
                discs.emplace_back(*disc).firstNode = cl_uint(nodes.size());
                std::ranges::copy(shares.row(beam), std::back_inserter(nodes));
                covered += std::min(4.0 * disc->reach.s[0] * disc->reach.s[1] / double(panel.pixelCount()), 1.0);
            }
        }
        const double nodesPerPixel = side > 1 && !discs.empty() ? (side - 3) / (2.0 * discs.front().reach.s[0]) : 0.0;
        const int samples = quality == Quality::Draft ? 1 : int(std::clamp(std::ceil(2.0 * nodesPerPixel), 2.0, 16.0));
        m_ofRow.upload(m_compute, sortIntoRows(discs, panel.height));
        m_discs.upload(m_compute, discs);
        m_shares.upload(m_compute, nodes);
        const double samplesPerLaunch = m_compute.isGpu() ? 1e8 : 3e6;
        m_compute.launchInParts(
            starts[i + 1] - starts[i], size_t(samplesPerLaunch / (1.0 + covered * samples * samples)) + 1,
            [&](size_t first, size_t end) {
                m_compute.launch(kernel, first, end, cl_uint(starts[i]), cl_uint(panel.width), cl_uint(panel.height),
                                 m_discs.buffer(), m_ofRow.buffer(), m_shares.buffer(), cl_int(side), cl_int(samples),
                                 float(electrons), target.mask(), target.photons());
            });
        ms += m_compute.finish();
    }
    if (quality == Quality::Draft)
        m_msPerPixel = ms / double(target.length());
}

} // namespace fringelight
