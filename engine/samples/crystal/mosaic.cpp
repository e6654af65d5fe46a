#include "engine/samples/crystal/mosaic.h"
#include "kernels/arguments.h"

namespace fringelight {

PanelView::PanelView(const Panel& panel) : fromLab(panel.toLab().inverse())
{
    const Vector3 area = panel.fastMm.cross(panel.slowMm);
    const double outwards = std::copysign(1.0, area.dot(panel.cornerMm));
    const std::array corners = panel.corners();
    for (size_t i = 0; i < corners.size(); ++i)
        sides[i] = outwards * corners[i].cross(corners[(i + 1) % corners.size()]).normalized();
    normal = outwards * area.normalized();
    distanceMm = normal.dot(panel.cornerMm);
}

Eigen::Matrix<double, 2, 3> PanelView::pixelsPerTurn(const Vector3& u) const
{
    constexpr double leastCosine = 0.05; // a ray that misses the panel's plane has no place on it
    const double depth = std::max(normal.dot(u), leastCosine) / distanceMm;
    return (fromLab.topRows<2>() - fromLab.topRows<2>() * u / depth * fromLab.row(2)) / depth;
}

Mosaic::Mosaic(const Setup& given)
    : setup(given), isPerfect(!crystalOf(given).settings.isMosaic()),
      domains(isPerfect ? std::vector<Domain>(1) : crystalOf(given).domains()),
      panels(given.detector->panels.begin(), given.detector->panels.end()), axis(given.goniometer.direction()),
      halfRange(given.goniometer.rangeDeg * degree / 2.0), spread(given.sample->mosaicDeg() * degree / fwhmPerSigma),
      divergence(given.beam.divergence()), lowestK(given.spectrum.lowestK()), highestK(given.spectrum.highestK()),
      radiusMm(given.sample->radiusMm()),
      litRadiusMm(std::min(radiusMm, given.beam.focusUm.value_or(HUGE_VAL) / umPerMm / 2.0)),
      sensorMm(given.path.sensor.value_or(Sensor()).thicknessMm)
{
    // A block's lattice factor goes as exp(−π(Nδ)²), which has σ = 1/(N√2π).
    const Lattice& lattice = *given.sample->lattice();
    const Matrix3 own = lattice.axes.inverse() * (lattice.cells * std::sqrt(2.0 * pi)).cwiseInverse().asDiagonal();
    widestOffset = isPerfect ? 0.0 : own.norm();
    edges = lattice.axes.rowwise().norm();
    reciprocalEdges = lattice.axes.inverse().colwise().norm();
    for (const Domain& domain : domains)
        offsets.emplace_back(given.rotation * domain.turn * own);
}

Vector3 Mosaic::window(double q, const Band& band) const
{
    return (kernel::peakWindow(q, band.k, band.width / band.k, spread, divergence.minCoeff()) * edges)
        .cwiseMin(WIDEST_WINDOW);
}

double Mosaic::windowRadius(double q, const Band& band) const
{
    return isPerfect ? window(q, band).dot(reciprocalEdges) : 0.0;
}

double Mosaic::reach(double q, double sinTheta, const Band& band) const
{
    const double squaredTilt = reachSigmas * reachSigmas * (spread * spread + divergence.cwiseAbs2().maxCoeff());
    const double squaredOffset = std::pow(reachSigmas * widestOffset, 2);
    const double firstOrder = std::sqrt(squaredOffset + squaredTilt * q * q * std::max(1.0 - sinTheta * sinTheta, 0.0));
    return windowRadius(q, band) + firstOrder + (q * squaredTilt + squaredOffset / lowestK) / 2.0;
}

Spread Mosaic::spreadOf(const Crossing& crossing) const
{
    const Vector3& g = crossing.g;
    const double k = crossing.k;
    const double gSquared = g.squaredNorm();
    const double q = std::sqrt(gSquared);
    const Vector3 exit = g + k * Vector3::UnitZ();
    Spread result{.offsets = offsets[crossing.domain], .u = exit.normalized()};
    if (crossing.angle != 0.0)
        result.offsets = Eigen::AngleAxisd(crossing.angle, axis) * result.offsets;
    result.across = g.head<2>().isZero(0.0) ? Vector3::UnitX() : Vector3(Vector3::UnitZ().cross(g).normalized());
    result.tilts << spread * result.across.cross(g), spread * q * result.across;
    const auto rates = [&](const Vector3& byOffset, const Vector3& byTilt, const Vector3& byBeam) {
        return (Gaussians() << result.offsets.transpose() * byOffset, result.tilts.transpose() * byTilt,
                divergence.cwiseProduct(byBeam.head<2>()))
            .finished();
    };
    const Vector3 along = result.across.cross(result.u);
    if (isPerfect) { // its δ is drawn apart, and its peak is no wider than its window
        result.peakSigma =
            std::min((exit.transpose() * result.offsets).norm() / k, windowRadius(q, bandOf(crossing)) / 3.0);
        result.reciprocal = result.offsets * (setup.sample->lattice()->cells * std::sqrt(2.0 * pi)).asDiagonal();
        result.offsets.setZero();
    }
    result.ofError = rates(exit / k, Vector3::UnitZ(), g);
    result.ofAcross = rates(result.across / k, result.across / k, result.across);
    result.ofAlong = rates(along / k, along / k, along);
    result.sigma = result.ofError.norm() + std::abs(g.z()) * (spread * spread + divergence.squaredNorm());
    result.error = g.z() + gSquared / (2.0 * k);
    result.lever = gSquared / (2.0 * k * k);

    const Orbit orbit(g, axis);
    std::tie(result.lowestZ, result.highestZ) =
        std::minmax({orbit.zNear(crossing.from - crossing.angle), orbit.zNear(crossing.to - crossing.angle)});
    const double margin = reach(q, q / (2.0 * highestK), bandOf(crossing));
    result.lowestK = bandOf(crossing).nearest(braggK(result.lowestZ - margin, gSquared));
    result.highestK = bandOf(crossing).nearest(braggK(result.highestZ + margin, gSquared));
    return result;
}

} // namespace fringelight
