#include "engine/samples/crystal/powder.h"

#include "engine/samples/crystal/shapes.h"
#include "engine/sampling/sobol.h"

namespace fringelight {
namespace {

constexpr int leastEstimates = 8; // whose scatter is taken for the error
constexpr int mostEstimates = 20'000;
constexpr double mostShells = 1 << 18;
/// Of the progress that is reported; painting the rings is the rest.
constexpr double profileShare = 0.9;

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
        const double lastPlace = double(outwardSums.size()) - 1.001; // still has an entry after it
        const double place = std::clamp(radius + 0.5, 0.0, lastPlace);
        return std::lerp(outwardSums[size_t(place)], outwardSums[size_t(place) + 1], place - std::floor(place));
    };
    return (beyond(from) - beyond(to)) / (to - std::max(from, -0.5));
}

/// Convolves with a Gaussian. A wide one is sampled at every few entries only.
std::vector<double> blurred(const std::vector<double>& table, double sigma)
{
    constexpr double pointsPerSigma = 24.0;
    constexpr double tailSigmas = 4.0; // leaves out 6e-5 of it
    const auto stride = std::max(ptrdiff_t(sigma / pointsPerSigma), ptrdiff_t(1));
    const auto radius = ptrdiff_t(tailSigmas * sigma) / stride * stride;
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

/// The profile at `count` angles 2θ, each a mean over the |q| = 2k sin θ that the spectrum and one step of the angle
/// cover. A band that is not flat is cut into `shapedParts` flat ones.
std::vector<double> ringsOf(const RadialProfile& profile, const Spectrum& spectrum, size_t count, double ringStep,
                            int shapedParts)
{
    constexpr double leastSpan = 0.1; // in shells, so that no mean is over nothing
    const std::vector<double> sums = profile.outwardSums();
    std::vector<double> rings(count);
    for (const Band& band : spectrum.bands) {
        const int parts = band.profile.empty() ? 1 : shapedParts;
        for (const Band& part : Spectrum{{band}}.lines(parts)) {
            for (size_t i = 0; i < rings.size(); ++i) {
                const double theta = double(i) * ringStep / 2.0;
                const double middle = 2.0 * part.k * std::sin(theta) / profile.step();
                const double byBand = middle * band.width / parts / part.k;
                const double byAngle = part.k * std::cos(theta) * ringStep / profile.step();
                const double span = std::hypot(byBand, byAngle, leastSpan);
                rings[i] += part.weight * meanBetween(sums, middle - span / 2.0, middle + span / 2.0);
            }
        }
    }
    return rings;
}

} // namespace

/// The step and qMax go in steps themselves, so that a slider does not make the profile stale at every move.
Powder::ProfileKey Powder::keyOf(const Setup& setup)
{
    const auto [from, to] = setup.qRange();
    const double lastAngle = lastAngleOf(setup);
    const double qMax = steppedUp(to);
    constexpr double leastCosine = 0.1; // dq = k cos θ · d2θ would vanish in backscattering
    const double step = angleStep(*setup.detector, lastAngle) * setup.spectrum.lowestK() *
                        std::max(std::cos(lastAngle / 2.0), leastCosine);
    constexpr double stepsPerOctave = 2.0;
    constexpr double stepsToQMax = 8.0;
    return {.unitCell = crystalOf(setup).unitCell,
            .cells = crystalOf(setup).settings.cells,
            .shape = crystalOf(setup).settings.shape,
            .step =
                std::exp2(std::floor(stepsPerOctave * std::log2(std::max(step, qMax / mostShells))) / stepsPerOctave),
            .qMax = qMax,
            .leastQ = std::floor(stepsToQMax * from / qMax) * qMax / stepsToQMax,
            .tolerance = setup.sampling.tolerance};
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
        // The error falls as one over the root of the work.
        const double done = m_error ? std::min(std::pow(tolerance / 2.0 / *m_error, 2), 1.0) : 0.0;
        return {.fraction = profileShare * done, .error = m_error};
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
            .fraction = profileShare + (1.0 - profileShare) * double(m_item) / double(m_target->length()),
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
    const int shapedParts = m_quality == Quality::Draft ? 16 : 128;
    std::vector<double> rings =
        ringsOf(profile, m_setup->spectrum, size_t(lastAngle / m_ringStep) + 2, m_ringStep, shapedParts);
    constexpr double leastSigma = 0.25; // in steps; the tails of a narrower Gaussian end before the next entry
    if (const double sigma = m_crystal.arguments().divergenceX / m_ringStep; sigma > leastSigma)
        rings = blurred(rings, sigma);
    constexpr double mostPhotons = 1e36; // within the range of a float
    std::vector<float> table(rings.size());
    std::ranges::transform(rings, table.begin(), [&](double mean) {
        return float(std::clamp(mean * m_crystal.arguments().scale, 0.0, mostPhotons));
    });
    m_rings.upload(m_compute, table);
    m_ringCount = int(table.size());
}

} // namespace fringelight
