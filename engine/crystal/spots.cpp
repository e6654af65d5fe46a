#include "engine/crystal/spots.h"

#include "engine/crystal/crystal.h"

namespace fringelight {
namespace {

/// How close a reflection comes to diffracting, and where it goes then.
struct Approach {
    double miss = HUGE_VAL; ///< from the Ewald sphere, in Å⁻¹
    Vector3 ray = Vector3::UnitZ();
};

/// At the wavelength of the spectrum that suits it best.
Approach approach(const Vector3& q, const Spectrum& spectrum)
{
    const double bragg = q.z() < 0.0 ? q.squaredNorm() / (-2.0 * q.z()) : HUGE_VAL;
    Approach best;
    for (const Band& band : spectrum.bands) {
        const double k = std::clamp(bragg, band.k - band.width / 2.0, band.k + band.width / 2.0);
        const Vector3 ray = q + k * Vector3::UnitZ();
        if (const double miss = std::abs(ray.norm() - k); miss < best.miss)
            best = {miss, ray};
    }
    return best;
}

/// The angles of the oscillation at which a reflection may be closest: where it crosses the sphere of the mean
/// wavelength, or as near to there as the range allows.
std::vector<double> likelyAngles(const Vector3& q, const Goniometer& goniometer, double k)
{
    if (goniometer.rangeDeg == 0.0)
        return {0.0};
    const Vector3 axis = goniometer.direction();
    const double along = axis.dot(q) * axis.z(); // q_z(φ) = along + swing.x·cos φ + swing.y·sin φ
    const Vector2 swing(q.z() - along, axis.cross(q).z());
    const double opening =
        std::acos(std::clamp((-q.squaredNorm() / (2.0 * k) - along) / std::max(swing.norm(), 1e-12), -1.0, 1.0));
    const double half = goniometer.rangeDeg * degree / 2.0;
    std::vector<double> angles;
    for (const double sign : {-1.0, 1.0})
        angles.push_back(
            std::clamp(std::remainder(std::atan2(swing.y(), swing.x()) + sign * opening, 2.0 * pi), -half, half));
    if (std::abs(angles[0] - angles[1]) < 1e-3)
        angles.pop_back();
    return angles;
}

double photonsAround(const Vector2& center, double radius, const Panel& panel, const float* pixels)
{
    double sum = 0.0;
    for (int s = std::max(int(center.y() - radius), 0); s < std::min<double>(center.y() + radius, panel.height); ++s)
        for (int f = std::max(int(center.x() - radius), 0); f < std::min<double>(center.x() + radius, panel.width); ++f)
            if ((Vector2(f + 0.5, s + 0.5) - center).norm() <= radius)
                sum += pixels[size_t(s) * panel.width + f];
    return sum;
}

} // namespace

std::vector<Spot> predictSpots(const Experiment& experiment, const std::vector<float>& expected)
{
    const Scene& scene = experiment.scene;
    const Detector& detector = *experiment.detector;
    const MillerGrid<float>& table = experiment.crystal->intensities;
    const std::vector<size_t> starts = detector.imageStarts();
    const Matrix3 toQ = experiment.lattice.inverse();
    const Matrix3 peak = toQ * toVector(scene.crystal.cells).cwiseInverse().asDiagonal(); // out to its first zeros
    const double spacing = toQ.colwise().norm().minCoeff();
    const double k = experiment.spectrum.meanK();
    const double reach = experiment.qRange().second + spacing;
    const Miller highest = highestIndices(experiment.crystal->cell, reach).cast<int>();
    const bool constant = table.values.size() == 1;

    std::vector<Spot> spots;
    forEachIndex(constant ? Miller(-highest) : table.low, constant ? highest : table.high, [&](const Miller& hkl) {
        const Vector3 q = toQ * hkl.cast<double>();
        if (hkl.isZero() || (!constant && table.at(hkl) == 0.0F) || q.norm() > reach)
            return;
        const double blur = q.norm() * scene.crystal.mosaicDeg * degree;
        const double divergence = 1e-3 * scene.beam.divergenceMrad;
        for (const double angle : likelyAngles(q, scene.goniometer, k)) {
            const auto [miss, ray] =
                approach(Eigen::AngleAxisd(angle, scene.goniometer.direction()) * q, experiment.spectrum);
            if (miss > (ray.normalized().transpose() * peak).norm() + blur + q.norm() * divergence)
                continue;
            for (size_t i = 0; i < detector.panels.size(); ++i) {
                const Panel& panel = detector.panels[i];
                const std::optional<Vector2> hit = panel.meet(ray);
                if (!hit || !panel.contains(*hit))
                    continue;
                const double pixelsPerQ = panel.at(hit->x(), hit->y()).norm() / panel.fastMm.norm() / ray.norm();
                const double radiusQ =
                    std::min(3.0 * peak.colwise().norm().maxCoeff() + 2.0 * (blur + k * divergence), spacing / 2.0);
                spots.push_back(
                    {hkl, int(i), *hit, photonsAround(*hit, radiusQ * pixelsPerQ + 1.0, panel, &expected[starts[i]])});
            }
        }
    });
    return spots;
}

} // namespace fringelight
