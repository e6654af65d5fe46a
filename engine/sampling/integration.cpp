#include "engine/sampling/integration.h"

namespace fringelight {
namespace {

kernel::Panel kernelPanel(const Vector3& corner, const Vector3& fast, const Vector3& slow, size_t start, int width,
                          int height)
{
    return {.corner = toFloat4(corner),
            .fast = toFloat4(fast),
            .slow = toFloat4(slow),
            .cornerRest = restOfFloat4(corner),
            .fastRest = restOfFloat4(fast),
            .slowRest = restOfFloat4(slow),
            .volume = float(std::abs(fast.cross(slow).dot(corner))),
            .start = cl_uint(start),
            .width = cl_uint(width),
            .height = cl_uint(height)};
}

std::vector<kernel::Panel> kernelPanels(const Target& target)
{
    if (target.isPlane()) {
        const Plane& plane = target.plane();
        return {kernelPanel(plane.cornerUm, plane.fastUm, plane.slowUm, 0, plane.width, plane.height)};
    }
    const std::vector<size_t> starts = target.detector().imageStarts();
    std::vector<kernel::Panel> panels;
    panels.reserve(starts.size());
    for (const Panel& panel : target.detector().panels)
        panels.push_back(
            kernelPanel(panel.cornerMm, panel.fastMm, panel.slowMm, starts[panels.size()], panel.width, panel.height));
    return panels;
}

} // namespace

void DeviceTarget::load(Compute& compute, const Target& target)
{
    if (target == m_target)
        return;
    m_target = {};
    const std::vector<kernel::Panel> panels = kernelPanels(target);
    m_length = target.length();
    m_panelCount = cl_uint(panels.size());
    m_photons.reserve<float>(compute, m_length);
    m_panels.upload(compute, panels);
    m_mask.upload(compute, target.mask());
    m_target = target;
}

double changedShare(const std::vector<float>& image, const std::vector<float>& earlier)
{
    const auto asArray = [](const std::vector<float>& values) {
        return Eigen::ArrayXf::Map(values.data(), std::ssize(values)).cast<double>();
    };
    return (asArray(image) - asArray(earlier)).abs().sum() / std::max(asArray(image).sum(), 1e-300);
}

kernel::FlightPath kernelPath(const FlightPath& path)
{
    const BeamStop& stop = path.stop;
    return {.arm = {{float(std::cos(stop.armDeg * degree)), float(std::sin(stop.armDeg * degree))}},
            .stopRadius = float(stop.diameterMm / 2.0),
            .stopDistance = float(stop.distanceMm),
            .armHalfWidth = float(stop.armMm / 2.0),
            .armTransmission = float(stop.armTransmission),
            .sensorThickness = path.sensor ? float(path.sensor->thicknessMm) : 0.0F,
            .airUpstream = float(path.airUpstreamMm.value_or(0.0))};
}

std::pair<std::vector<kernel::Band>, std::vector<float>> kernelBands(const Spectrum& spectrum)
{
    std::vector<kernel::Band> bands;
    std::vector<float> profiles;
    for (const Band& band : spectrum.bands) {
        bands.push_back({.k = float(band.k),
                         .kRest = restOfFloat4(Vector3::Constant(band.k)).s[0],
                         .width = float(band.width),
                         .weight = float(band.weight),
                         .profileStart = cl_uint(profiles.size()),
                         .profileBins = cl_uint(band.profile.size())});
        profiles.insert(profiles.end(), band.profile.begin(), band.profile.end());
        double below = 0.0;
        for (const double density : band.profile)
            profiles.push_back(float(std::exchange(below, below + density) / double(band.profile.size())));
    }
    return {bands, profiles};
}

kernel::Polarization polarizationOf(const Beam& beam)
{
    const bool applies = beam.polarizationFactor && beam.radiation->isXRay();
    const PolarizationLoss loss =
        applies ? beam.radiation->polarizationLoss(beam.degreeOfPolarization()) : PolarizationLoss();
    return {.x = float(std::cos(beam.polarizationAngleDeg * degree)),
            .y = float(std::sin(beam.polarizationAngleDeg * degree)),
            .along = float(loss.along),
            .across = float(loss.across)};
}

} // namespace fringelight
