#include "engine/samples/crystal/raytracer.h"

#include "engine/base/threads.h"
#include "engine/samples/crystal/bundle.h"
#include "engine/sampling/sobol.h"

#include <bit>

namespace fringelight {
namespace {

constexpr size_t runPixels = panelAlignment;
constexpr size_t runsPerItem = 16;
constexpr size_t batchSize = 1 << 15; // crossings whose bundles are on the device at once

// A spot of m pixels from two replicates of n rays has about errorScale · m^pixelPower / n^rayPower of its photons
// misplaced. Independent rays would have ½ for both powers.
constexpr double errorScale = 1.15;
constexpr double pixelPower = 0.4;
constexpr double rayPower = 0.62;
/// Of the tolerance, the error that is planned for, and that is accepted.
constexpr double plannedShare = 0.8;
constexpr double acceptedShare = 0.95;
/// In a replicate. A spot's total is then within 1% or so, whatever the tolerance.
constexpr int leastRayBits = 8;
constexpr int spikyBits = 3; // more, for a band with spikes
constexpr int draftRayBits = 4;
constexpr int mostRayBits = 26;
constexpr double mostRays = 4e9;
/// That an image is planned to hold. It leaves a sum of 64 bits room for a poor estimate.
constexpr double allQuanta = 0x1p52;
/// Of the strongest's estimate. Fainter spots are far below 1e-6 of it, and need no least number of rays.
constexpr double faintShare = 1e-8;

/// An item traces 2^itemBits rays. A GPU needs many items to be busy, and a CPU gains from few.
int itemBits(const Compute& compute)
{
    return compute.width() == 1 ? 4 : 9;
}

size_t collectItems(size_t pixels)
{
    return (pixels / runPixels + runsPerItem - 1) / runsPerItem;
}

/// Whether its profile rises and falls far more than a smooth hump, which does so by some 7 times its mean.
bool hasSpikes(const Band& band)
{
    constexpr double smoothVariation = 40.0;
    double variation = 0.0;
    for (size_t bin = 1; bin < band.profile.size(); ++bin)
        variation += std::abs(band.profile[bin] - band.profile[bin - 1]);
    return variation > smoothVariation;
}

/// fluence · rₑ² · (cells in the crystal)/V. A ball's rays bring their depth in mm, and so it counts as 1 mm deep.
double photonsPerWeight(const Mosaic& mosaic)
{
    const Setup& setup = mosaic.setup;
    const Lattice& lattice = *setup.sample->lattice();
    const double cellVolume = lattice.axes.determinant();
    const double litVolume = pi * std::pow(mosaic.litRadiusMm, 2) * std::pow(angstromPerMm, 3);
    return setup.countsPerIntensity() * (mosaic.isPerfect ? lattice.cells.prod() : litVolume / cellVolume) / cellVolume;
}

} // namespace

double RayTracer::firstPassMs(const Setup& /*setup*/, const Target& target, Quality quality) const
{
    constexpr double passesOverPixels = 4.0; // exposing and assembling a draft take longer than its rays
    return quality == Quality::Full ? m_lastImageMs : passesOverPixels * m_msPerPixel * double(target.length());
}

cl::Kernel& RayTracer::kernel(const char* name)
{
    ProgramSource program{{"sampling/detector.cl"}};
    if (m_mosaic->isPerfect) {
        program = m_crystal.program({"samples/crystal/envelope.cl"});
        program.defines.emplace_back("PEAKS");
    }
    program.files.insert(program.files.end(), {"compute/rotation.cl", "sampling/flightpath.cl",
                                               "samples/crystal/mosaic.cl", "samples/crystal/collect.cl"});
    program.defines.insert(program.defines.end(),
                           {integerDefine("RUN", runPixels, "U"), integerDefine("RUNS_PER_ITEM", runsPerItem, "U")});
    return m_compute.kernel(program, name);
}

void RayTracer::start(const Setup& setup, const DeviceTarget& target, Quality quality)
{
    m_sinceStart.restart();
    m_target = &target;
    m_quality = quality;
    m_progress = {};
    if (!m_mosaic || m_mosaic->setup != setup)
        loadSetup(setup);
    m_quantum = m_firstQuantum;
    m_spentRays = m_photons = 0.0;
    prepareSums();
    constexpr double draftError = 0.2;
    allotRays(quality == Quality::Draft ? draftError : plannedShare * setup.sampling.tolerance);
}

void RayTracer::loadSetup(const Setup& setup)
{
    m_mosaic.reset();
    m_loadedBatch.reset();
    auto mosaic = std::make_unique<Mosaic>(setup);
    m_crossings = listCrossings(*mosaic);
    const auto [bands, profiles] = kernelBands(setup.spectrum);
    m_bands.upload(m_compute, bands);
    m_profiles.upload(m_compute, profiles);
    m_directions.upload(m_compute, sobolDirections());

    const Material absorber = crystalOf(setup).absorber();
    const double lowestK = setup.spectrum.lowestK();
    const double span = setup.spectrum.highestK() - lowestK;
    constexpr double stepShare = 1e-3; // of k; μ goes as its inverse cube
    const bool absorbs = absorber.attenuationPerMm(setup.radiation(), lowestK) > 0.0;
    const size_t steps =
        absorbs || setup.path.attenuates() ? std::min(size_t(span / lowestK / stepShare) + 1, size_t(2048)) : 0;
    std::vector<float> tables(3 * steps);
    for (size_t i = 0; i < steps; ++i) {
        const double k = lowestK + span * (double(i) + 0.5) / double(steps);
        tables[i] = float(absorber.attenuationPerMm(setup.radiation(), k));
        tables[steps + i] = float(setup.path.airPerMm(setup.radiation(), k));
        tables[2 * steps + i] = float(setup.path.sensorPerMm(setup.radiation(), k));
    }
    m_tables.upload(m_compute, tables);
    m_ball = {.axis = toFloat4(setup.goniometer.direction()),
              .polarization = polarizationOf(setup.beam),
              .path = kernelPath(setup.path),
              .radius = float(setup.sample->radiusMm()),
              .litRadius = float(mosaic->litRadiusMm),
              .tableLow = float(lowestK),
              .tablePerK = span > 0.0 ? float(double(steps) / span) : 0.0F,
              .tableSteps = cl_uint(steps),
              .absorbs = cl_uint(absorbs)};

    double total = FLT_MIN;
    for (const Crossing& crossing : m_crossings)
        total += crossing.photons;
    m_firstQuantum = total * (mosaic->isPerfect ? 1.0 : mosaic->radiusMm) / allQuanta;
    m_mosaic = std::move(mosaic);
}

/// The last image leaves its runs marked as touched, and some of its sums too if it was given up.
void RayTracer::prepareSums()
{
    const size_t pixels = m_mosaic->setup.detector->imageStarts().back(); // a draft has no more
    if (pixels > m_clearedPixels) {
        m_clearedPixels = 0;
        m_compute.queue().enqueueFillBuffer(m_sums.reserve<cl_ulong>(m_compute, pixels), cl_ulong(0), 0,
                                            pixels * sizeof(cl_ulong));
        m_compute.queue().enqueueFillBuffer(m_touched.reserve<cl_uchar>(m_compute, pixels / runPixels), cl_uchar(0), 0,
                                            pixels / runPixels);
        m_clearedPixels = pixels;
    } else if (m_touchedPixels > 0) {
        m_compute.launch(kernel("discardRays"), 0, collectItems(m_touchedPixels), cl_uint(m_touchedPixels / runPixels),
                         m_sums.buffer(), m_touched.buffer());
    }
    m_touchedPixels = 0;
}

/// Step 3. Each spot gets rays in proportion to (photons · m^pixelPower)^power. A power of 1/(1 + rayPower) would
/// misplace fewest photons; a little less serves the weak spots, which the tolerance on √image counts.
void RayTracer::allotRays(double error)
{
    constexpr double power = 0.55;
    const std::vector<Crossing>& list = m_crossings;
    std::vector<float> merits(list.size());
    double photons = FLT_MIN;
    double strongest = 0.0;
    double weighted = 0.0;
    double merit = FLT_MIN;
    for (size_t i = 0; i < list.size(); ++i) {
        const float roughness = list[i].photons * std::pow(list[i].pixels, float(pixelPower));
        merits[i] = std::pow(roughness, float(power));
        merit += merits[i];
        weighted += roughness * std::pow(merits[i], -float(rayPower));
        photons += list[i].photons;
        strongest = std::max<double>(strongest, list[i].photons);
    }
    const double raysPerMerit =
        std::min(std::pow(errorScale * weighted / (photons * error), 1.0 / rayPower), mostRays / merit);
    std::vector<int> extraBits;
    for (const Band& band : m_mosaic->setup.spectrum.bands)
        extraBits.push_back(hasSpikes(band) ? spikyBits : 0);
    m_rayBits.resize(list.size());
    m_rays = 0.0;
    for (size_t i = 0; i < list.size(); ++i) {

        const bool isFaint = m_quality == Quality::Draft || list[i].photons < faintShare * strongest;
        const int least = isFaint ? draftRayBits : leastRayBits + extraBits[list[i].band];
        const int wanted =
            int(std::bit_width(uint64_t(raysPerMerit * merits[i] / std::numbers::sqrt2))); // the nearest power
        m_rayBits[i] = uint8_t(std::clamp(wanted, least, mostRayBits));
        m_rays += std::ldexp(1.0, m_rayBits[i]);
    }
    m_plannedError = error;
    m_replicates = 0;
    m_neededReplicates = 2.0;
    m_batch = 0;
    m_item = m_itemCount = 0;
}

void RayTracer::loadBatch()
{
    const std::span all(m_crossings);
    const std::span batch = all.subspan(m_batch * batchSize, std::min(batchSize, all.size() - m_batch * batchSize));
    if (m_loadedBatch != m_batch) {
        constexpr size_t share = 128; // for a thread at a time
        m_batchBundles.resize(batch.size());
        parallelFor((batch.size() + share - 1) / share, [&](size_t part) {
            for (size_t i = part * share; i < std::min((part + 1) * share, batch.size()); ++i)
                m_batchBundles[i] = bundleOf(*m_mosaic, batch[i]);
        });
        m_bundles.upload(m_compute, m_batchBundles);
        m_loadedBatch = m_batch;
    }
    std::vector<cl_uint2> allotments(batch.size());
    m_item = m_itemCount = 0;
    for (size_t i = 0; i < batch.size(); ++i) {
        const int bits = m_rayBits[m_batch * batchSize + i];
        allotments[i] = {{cl_uint(m_itemCount), cl_uint(bits)}};
        m_itemCount += size_t(1) << unsigned(std::max(bits - itemBits(m_compute), 0));
    }
    m_allotments.upload(m_compute, allotments);
}

/// Step 4.
void RayTracer::trace()
{
    const auto count = cl_uint(std::min(batchSize, m_rayBits.size() - m_batch * batchSize));
    const auto seed = cl_uint(size_t(m_progress.passes) * (size_t(1) << 24U) + m_batch * batchSize);

    cl::Kernel& tracer = kernel("traceRays");
    m_touchedPixels = m_target->length();
    m_item = m_pacer.advance(m_compute, m_item, m_itemCount, 1.0, [&](size_t first, size_t end) {
        m_compute.launch(tracer, first, end, m_bundles.buffer(), m_allotments.buffer(), count,
                         cl_uint(itemBits(m_compute)), seed, cl_uint(m_quality == Quality::Draft),
                         float(1.0 / m_quantum), m_ball, m_target->panels(), m_bands.buffer(), m_profiles.buffer(),
                         m_tables.buffer(), m_directions.buffer(), m_sums.buffer(), m_touched.buffer(),
                         m_crystal.arguments(), m_crystal.columns());
    });
    const double done =
        (double(m_batch * batchSize) + double(count) * double(m_item) / double(m_itemCount)) / double(m_rayBits.size());
    m_progress.fraction = std::min((m_replicates + done) / m_neededReplicates, 1.0);
}

Progress RayTracer::step()
{
    if (m_batch * batchSize < m_rayBits.size()) {
        if (m_item == m_itemCount)
            loadBatch();
        trace();
        m_batch += m_item == m_itemCount ? 1 : 0;
    }
    if (m_batch * batchSize >= m_rayBits.size())
        endReplicate();
    return m_progress;
}

void RayTracer::endReplicate()
{
    const size_t items = collectItems(m_target->length());
    const auto photonsPerQuantum = float(std::clamp<double>(m_quantum * photonsPerWeight(*m_mosaic), 0.0, FLT_MAX));
    const auto collect = [&](const char* name, const auto&... more) {
        m_compute.launch(kernel(name), 0, items, cl_uint(m_target->length() / runPixels), m_sums.buffer(),
                         m_touched.buffer(), m_target->mask(), photonsPerQuantum, m_target->photons(), more...);
    };
    m_batch = 0;
    ++m_progress.passes;
    m_spentRays += m_rays;
    if (++m_replicates == 1) {
        collect("collectFirst");
        m_msPerPixel = m_compute.finish() / double(m_target->length());
        m_progress.final = m_quality == Quality::Draft || photonsPerQuantum < FLT_MIN;
        if (photonsPerQuantum < FLT_MIN) // the image is dark
            m_progress.error = 0.0;
        return;
    }
    collect("collectNext", 1.0F / float(m_replicates), m_tallies.reserve<cl_float4>(m_compute, items));
    judge(m_compute.read<cl_float4>(m_tallies.buffer(), items));
}

/// Absorption may leave so few quanta that weak spots would be rounded away. Returns whether it begins again for that.
bool RayTracer::refineQuantum(double quanta)
{
    constexpr double tooFew = 0x1p-12 * allQuanta;
    constexpr double finest = 1e-20; // of the first
    const double finer = m_quantum * std::max(quanta / allQuanta, 1e-8);
    if (m_ball.tableSteps == 0 || quanta > tooFew || finer < finest * m_firstQuantum ||
        finer * photonsPerWeight(*m_mosaic) < FLT_MIN)
        return false;
    m_quantum = finer;
    allotRays(m_plannedError);
    return true;
}

/// Step 5. The mean of n replicates is 1/n as far from the truth as the last is from the mean of the others, times
/// √(n − 1). Where few pixels carry the error they may agree by chance, so it is raised by a margin.
void RayTracer::judge(const std::vector<cl_float4>& tallies)
{
    constexpr double marginSigmas = 2.5;
    constexpr double mostReplicates = 5.0;
    constexpr double mostGain = 8.0; // by which one new start may cut the error
    // Peaks may be a tiny part of their picture, which the pixels should not wait for.
    const int mostPasses = m_mosaic->isPerfect ? 8 : 40;
    Eigen::Vector4d sums = Eigen::Vector4d::Constant(FLT_MIN);
    for (const cl_float4& tally : tallies)
        sums += Eigen::Vector4f::Map(tally.s).cast<double>();
    if (refineQuantum(sums[0]))
        return;
    const double photons = std::max(sums[0], 1.0);
    m_photons = sums[0] * m_quantum * photonsPerWeight(*m_mosaic);
    const double difference = std::max(sums[1] / photons, std::sqrt(sums[3] / photons) / 2.0);
    const double margin = 1.0 + marginSigmas * std::min(std::sqrt(sums[2]) / sums[1], 1.0);
    const double error = margin * difference * std::sqrt(m_replicates - 1.0) / m_replicates;
    const double tolerance = m_mosaic->setup.sampling.tolerance;

    m_lastImageMs = m_sinceStart.ms();
    m_neededReplicates = std::ceil(m_replicates * std::pow(error / (acceptedShare * tolerance), 2));
    const bool isAtLimit = m_spentRays > mostRays || m_progress.passes >= mostPasses;
    m_progress.error = error;
    m_progress.final = error <= acceptedShare * tolerance || isAtLimit;
    m_progress.stoppedShort = m_progress.final && error > tolerance;
    if (m_progress.final)
        m_progress.fraction = 1.0;
    else if (m_neededReplicates > mostReplicates + m_replicates && std::ranges::max(m_rayBits) < mostRayBits)
        allotRays(m_plannedError /
                  std::min(error * std::sqrt(m_replicates / 2.0) / (plannedShare * tolerance), mostGain));
}

} // namespace fringelight
