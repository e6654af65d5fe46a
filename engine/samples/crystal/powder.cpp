#include "engine/samples/crystal/powder.h"

#include "engine/samples/crystal/shapes.h"
#include "engine/sampling/sobol.h"

namespace fringelight {
namespace {

constexpr int leastEstimates = 8;
constexpr int mostEstimates = 20'000;
constexpr double mostShells = 1 << 18;

/// The step of the table of rings: a sixteenth of the least angle that a pixel spans.
double angleStep(const Detector& detector, double lastAngle)
{
    double least = HUGE_VAL;
    for (const Panel& panel : detector.panels)
        for (const Vector3& corner : panel.corners())
            least = std::min(least, std::min(panel.fastMm.norm(), panel.slowMm.norm()) / corner.norm());
    return std::max(least / RadialProfile::binning, lastAngle / mostShells);
}

double lastAngleOf(const Setup& setup)
{
    return 2.0 * std::asin(std::min(setup.qRange().second / setup.spectrum.highestK() / 2.0, 1.0));
}

/// The mean of the profile between two radii, given in shells.
double meanBetween(const std::vector<double>& outwardSums, double from, double to)
{
    const auto beyond = [&](double radius) {
        const double place = std::clamp(radius + 0.5, 0.0, double(outwardSums.size()) - 1.001);
        return std::lerp(outwardSums[size_t(place)], outwardSums[size_t(place) + 1], place - std::floor(place));
    };
    return (beyond(from) - beyond(to)) / (to - std::max(from, -0.5));
}

/// Convolves with a Gaussian, sampled at 4 points or more to a standard deviation.
std::vector<double> blurred(const std::vector<double>& table, double sigma)
{
    const auto stride = std::max(ptrdiff_t(sigma / 24.0), ptrdiff_t(1));
    const auto radius = ptrdiff_t(4.0 * sigma) / stride * stride;
    std::vector<double> result(table.size());
    double total = 0.0;
    for (ptrdiff_t shift = -radius; shift <= radius; shift += stride) {
        const double weight = std::exp(-0.5 * std::pow(double(shift) / sigma, 2));
        total += weight;
        for (ptrdiff_t i = 0; i < std::ssize(table); ++i)
            result[i] += weight * table[std::min(std::abs(i + shift), std::ssize(table) - 1)];
    }
    std::ranges::transform(result, result.begin(), [&](double sum) { return sum / total; });
    return result;
}

} // namespace

/// The step and qMax go in steps themselves, so that a slider does not make the profile stale at every move.
Powder::ProfileKey Powder::keyOf(const Setup& setup)
{
    const auto [from, to] = setup.qRange();
    const double lastAngle = lastAngleOf(setup);
    const double qMax = steppedUp(to);
    const double step =
        angleStep(*setup.detector, lastAngle) * setup.spectrum.lowestK() * std::max(std::cos(lastAngle / 2.0), 0.1);
    return {crystalOf(setup).unitCell,
            crystalOf(setup).settings.cells,
            crystalOf(setup).settings.shape,
            std::exp2(std::floor(2.0 * std::log2(std::max(step, qMax / mostShells))) / 2.0),
            qMax,
            std::floor(8.0 * from / qMax) * qMax / 8.0,
            setup.sampling.tolerance};
}

double Powder::firstPassMs(const Setup& setup, const Target& target, Quality quality) const
{
    if (quality == Quality::Full && (keyOf(setup) != m_key || !isConverged()))
        return HUGE_VAL;
    return m_pacer.expectedMs(target.length(), 1.0);
}

void Powder::start(const Setup& setup, const DeviceTarget& target, Quality quality)
{
    m_setup = &setup;
    m_target = &target;
    m_quality = quality;
    m_ringCount = 0;
    m_item = 0;
    m_crystal.load(m_compute, setup);
    if (const ProfileKey key = keyOf(setup); key != m_key) {
        m_profile = std::make_unique<RadialProfile>(*crystalOf(setup).unitCell, key.step, key.qMax);
        m_key = key;
        m_error.reset();
    }
}

bool Powder::isConverged() const
{
    return m_error && (*m_error <= m_key.tolerance / 2.0 || m_profile->passes() >= mostEstimates);
}

Progress Powder::step()
{
    const double tolerance = m_setup->sampling.tolerance;
    if (m_quality == Quality::Draft ? m_profile->passes() == 0 : !isConverged()) {
        refineProfile(*m_profile);
        return {.fraction = m_error ? std::min(0.9 * std::pow(tolerance / 2.0 / *m_error, 2), 0.9) : 0.0,
                .error = m_error};
    }
    if (m_ringCount == 0)
        uploadRings(*m_profile);
    cl::Kernel& painter = kernel("integrateRings");
    m_item = m_pacer.advance(m_compute, m_item, m_target->length(), 1.0, [&](size_t first, size_t end) {
        m_compute.launch(painter, first, end, m_target->panels(), m_target->panelCount(), m_target->mask(),
                         m_target->photons(), m_crystal.arguments().polarization, m_rings.buffer(), m_ringCount,
                         float(m_ringStep));
    });
    const bool final = m_item == m_target->length();
    return {.passes = final ? 1 : 0,
            .final = final,
            .fraction = 0.9 + 0.1 * double(m_item) / double(m_target->length()),
            .error = m_error,
            .stoppedShort = final && m_error > tolerance};
}

cl::Kernel& Powder::kernel(const char* name)
{
    return m_compute.kernel({{"sampling/detector.cl", "samples/crystal/lattice.cl", "samples/crystal/shapes.cl",
                              "samples/crystal/envelope.cl", "samples/crystal/powder.cl"},
                             shapeDefines(crystalOf(*m_setup).settings.shape)},
                            name);
}

void Powder::refineProfile(RadialProfile& profile)
{
    constexpr size_t count = RadialProfile::pointCount;
    m_compute.launch(kernel("drawOffsets"), 0, count / m_compute.width(), m_crystal.arguments(), m_crystal.columns(),
                     m_directions.upload(m_compute, sobolDirections()), cl_uint(profile.passes() + 1), cl_uint(count),
                     m_points.reserve<float>(m_compute, 4 * count));
    profile.addPass(m_compute.read<float>(m_points.buffer(), 4 * count));
    if (profile.passes() >= leastEstimates)
        m_error = profile.error(m_key.leastQ, m_key.qMax, m_key.tolerance);
}

void Powder::uploadRings(const RadialProfile& profile)
{
    const double lastAngle = lastAngleOf(*m_setup);
    m_ringStep = angleStep(m_target->detector(), lastAngle);
    const std::vector<double> sums = profile.outwardSums();
    std::vector<double> rings(size_t(lastAngle / m_ringStep) + 2);
    const int shapedParts = m_quality == Quality::Draft ? 16 : 128; // of a band that is not flat
    for (const Band& band : m_setup->spectrum.bands) {
        const int parts = band.profile.empty() ? 1 : shapedParts;
        for (const Band& part : Spectrum{{band}}.lines(parts)) {
            for (size_t i = 0; i < rings.size(); ++i) {
                const double theta = double(i) * m_ringStep / 2.0;
                const double middle = 2.0 * part.k * std::sin(theta) / profile.step();
                const double span = std::hypot(middle * band.width / parts / part.k,
                                               part.k * std::cos(theta) * m_ringStep / profile.step(), 0.1);
                rings[i] += part.weight * meanBetween(sums, middle - span / 2.0, middle + span / 2.0);
            }
        }
    }
    if (const double sigma = m_crystal.arguments().divergence / m_ringStep; sigma > 0.25)
        rings = blurred(rings, sigma);
    std::vector<float> table(rings.size());
    std::ranges::transform(rings, table.begin(), [&](double mean) {
        return float(std::clamp(mean * m_crystal.arguments().scale, 0.0, 1e36));
    });
    m_rings.upload(m_compute, table);
    m_ringCount = int(table.size());
}

} // namespace fringelight
