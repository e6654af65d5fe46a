#include "engine/sampling/blochwaves.h"

namespace fringelight {
namespace {

constexpr size_t tilesPerUnit = 4; // that are in hand at a time

size_t wholeBlocks(size_t beams)
{
    return (beams + BEAM_BLOCK - 1) / BEAM_BLOCK * BEAM_BLOCK;
}

/// exp(i·phase·x) = Σ (2 − δ_n0) iⁿ J_n(phase) T_n(x), to 1e-6. Bessel's J_n come from their recurrence, which is
/// stable downwards, and from J₀ + 2 Σ J_2n = 1.
std::vector<ComplexFloat> chebyshevSeries(double phase)
{
    const auto terms = size_t(phase + 5.0 * std::cbrt(phase)) + 5;
    std::vector<double> bessel(terms + 16);
    bessel.rbegin()[1] = 1e-200;
    double sum = 0.0;
    for (size_t n = bessel.size() - 2; n > 0; --n) {
        bessel[n - 1] = 2.0 * double(n) / phase * bessel[n] - bessel[n + 1];
        sum += n % 2 == 0 ? 2.0 * bessel[n] : 0.0;
    }
    std::vector<ComplexFloat> series;
    for (ComplexFloat power = 1.0F; series.size() < terms; power *= ComplexFloat(0.0F, 1.0F))
        series.push_back(power * float((series.empty() ? 1.0 : 2.0) * bessel[series.size()] / (sum + bessel[0])));
    return series;
}

} // namespace

size_t BlochWaves::mostBeams() const
{
    const auto fitting =
        size_t(std::sqrt(double(m_compute.device().getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()) / sizeof(ComplexFloat)));
    return std::min<size_t>(m_compute.isGpu() ? 4096 : 2048, fitting / BEAM_BLOCK * BEAM_BLOCK);
}

BlochWaves::RowSums BlochWaves::loadPotential(const Slab& slab, std::span<const SlabBeam> beams)
{
    const size_t padded = m_series.beams;
    std::vector<float> matrix(2 * padded * padded);
    const size_t together = m_compute.width() == 1 ? 4 : 1; // columns; see bloch.cl
    const auto put = [&](size_t g, size_t h, ComplexFloat u) {
        const size_t within = h & (together - 1);
        float* entry = &matrix[2 * (g - g % BEAM_BLOCK) * padded + 2 * (h - within) * BEAM_BLOCK +
                               together * (g % BEAM_BLOCK) + within];
        entry[0] = u.real();
        entry[together * BEAM_BLOCK] = u.imag();
    };
    RowSums sums{Eigen::ArrayXd::Zero(std::ssize(beams))};
    const bool absorbs = slab.potential(Miller::Zero()) != 0.0;
    for (size_t g = 0; g < beams.size(); ++g) {
        for (size_t h = 0; h <= g; ++h) {
            const Miller between = beams[g].hkl - beams[h].hkl;
            const std::complex<double> u = slab.potential(between);
            const std::complex<double> back = absorbs ? slab.potential(-between) : std::conj(u);
            put(g, h, ComplexFloat(u));
            put(h, g, ComplexFloat(back));
            const float size = std::sqrt(float(std::max(std::norm(u), std::norm(back))));
            sums.whole[Eigen::Index(g)] += size;
            sums.whole[Eigen::Index(h)] += size;
            if (h == 0) // the direct beam's row has all the strong terms
                sums.mostAbsorbing += std::abs(u - std::conj(back)) / 2.0;
        }
        if (g % 64 == 63)
            throwIfInterrupted();
    }
    m_potential.upload(m_compute, matrix);
    return sums;
}

/// Gershgorin's circles bound the eigenvalues. Terms grow with absorption and rounding adds up, so a slice is short
/// enough to have little of either.
void BlochWaves::planSeries(const Slab& slab, std::span<const SlabBeam> beams, std::span<const Incidence> tilts,
                            size_t depths)
{
    constexpr double mostPhase = 400.0;
    constexpr double mostDamping = 1.0;
    const RowSums sums = loadPotential(slab, beams);
    Box2 box;
    for (const Incidence& tilt : tilts)
        box.extend(tilt);
    double radius = 0.0;
    for (const Incidence& tilt : tilts)
        radius = std::max(radius, (tilt - box.center()).norm());
    const Vector3 middle = slab.waveOf(box.center());
    Eigen::AlignedBox1d range;
    for (Eigen::Index i = 0; const SlabBeam& beam : beams) {
        const double spread =
            1.05 * (slab.k * radius * beam.g.norm() + sums.whole[i++] / 2.0) / (middle.z() + beam.g.z());
        for (const double sign : {-1.0, 1.0})
            range.extend(Eigen::Vector<double, 1>(excitationError(middle, beam.g) + sign * spread));
    }
    const double damping = sums.mostAbsorbing / (2.0 * slab.k);
    const double halfRange = 0.51 * range.sizes()[0] + 2.0 * damping + 1e-4;
    const double perDepth = 2.0 * pi * slab.thickness / double(depths);
    const double slices = std::ceil(perDepth * std::max(halfRange / mostPhase, damping / mostDamping));
    const std::vector<ComplexFloat> coefficients = chebyshevSeries(perDepth * halfRange / slices);
    m_coefficients.upload(m_compute, coefficients);
    m_series.middle = float(range.center()[0]);
    m_series.halfRange = float(halfRange);
    m_series.terms = cl_uint(coefficients.size());
    m_series.slicesPerDepth = cl_uint(slices);
    m_steps = depths * m_series.slicesPerDepth * m_series.terms;
}

void BlochWaves::start(const Slab& slab, std::span<const SlabBeam> beams, std::span<const Incidence> tilts,
                       size_t depths, size_t kept)
{
    kept = std::min(kept, beams.size());
    m_shares.resize(Eigen::Index(kept), Eigen::Index(depths * tilts.size()));
    m_tiles = m_nextTile = m_nextStep = 0;
    if (slab.scattersOnce) {
        for (size_t i = 0; i < depths; ++i)
            m_shares.middleCols(Eigen::Index(i * tilts.size()), std::ssize(tilts)) =
                slab.singleScattering(beams.first(kept), tilts, slab.thickness * double(i + 1) / double(depths));
        return;
    }
    m_series = {.beams = cl_uint(wholeBlocks(beams.size())),
                .keptBeams = cl_uint(wholeBlocks(kept)),
                .directions = cl_uint(tilts.size())};
    planSeries(slab, beams, tilts, depths);
    const size_t fullTile = m_compute.width() == 16 ? 8 : 4; // whose sums stay in registers
    m_tileSize = tilts.size() <= tilesPerUnit * m_compute.units() ? 1 : fullTile;
    m_tiles = (tilts.size() + m_tileSize - 1) / m_tileSize;

    std::vector<float> reflections(size_t(3) * m_series.beams);
    for (size_t i = 0; i < 3 * beams.size(); ++i)
        reflections[i % 3 * m_series.beams + i / 3] = float(beams[i / 3].g[Eigen::Index(i % 3)]);
    m_reflections.upload(m_compute, reflections);
    m_directions.resize(m_tiles * m_tileSize);
    for (size_t i = 0; i < m_directions.size(); ++i)
        m_directions[i] = toFloat4(slab.waveOf(tilts[std::min(i, tilts.size() - 1)]), double(beams.size()));
    m_work.reserve<ComplexFloat>(m_compute,
                                 3 * std::min(m_tiles, tilesPerUnit * m_compute.units()) * m_tileSize * m_series.beams);
    m_results.reserve<float>(m_compute, m_series.keptBeams * size_t(m_shares.cols()));
}

void BlochWaves::takeFewer(size_t firstDirection, size_t beams)
{
    for (size_t i = firstDirection; i < m_directions.size(); ++i)
        m_directions[i].s[3] = float(beams);
}

bool BlochWaves::step()
{
    if (m_nextTile == m_tiles)
        return true;
    if (m_nextTile == 0 && m_nextStep == 0)
        m_waves.upload(m_compute, m_directions);
    const size_t endTile = std::min(m_tiles, m_nextTile + tilesPerUnit * m_compute.units());
    cl::Kernel& kernel = m_compute.kernel({{"sampling/bloch.cl"}, {integerDefine("TILE", m_tileSize)}}, "crossSlab");
    const double cost = m_series.beams * std::max<double>(m_series.beams, 128.0) *
                        std::ceil(double(endTile - m_nextTile) / double(m_compute.units()));
    const size_t wave = m_compute.wave(); // a pacer counts in those, and here each is a step
    m_nextStep =
        m_pacers[m_tileSize > 1 ? 1 : 0].advance(
            m_compute, m_nextStep * wave, m_steps * wave, cost,
            [&](size_t first, size_t end) {
                m_compute.launchGroups(kernel, m_series.beams, m_nextTile, endTile, cl_uint(first / wave),
                                       cl_uint(end / wave), m_series, m_potential.buffer(), m_reflections.buffer(),
                                       m_waves.buffer(), m_coefficients.buffer(), m_work.buffer(), m_results.buffer());
            }) /
        wave;
    if (m_nextStep < m_steps)
        return false;
    m_nextStep = 0;
    m_nextTile = endTile;
    if (m_nextTile < m_tiles)
        return false;
    const std::vector<float> results =
        m_compute.read<float>(m_results.buffer(), m_series.keptBeams * size_t(m_shares.cols()));
    m_shares = BeamShares::Map(results.data(), m_series.keptBeams, m_shares.cols()).topRows(m_shares.rows());
    return true;
}

double BlochWaves::fraction() const
{
    const size_t inHand = std::min(m_tiles - m_nextTile, tilesPerUnit * m_compute.units());
    return m_tiles == 0 ? 1.0 : (double(m_nextTile) + double(inHand * m_nextStep) / double(m_steps)) / double(m_tiles);
}

const BeamShares& BlochWaves::finish()
{
    while (!step())
        throwIfInterrupted();
    return m_shares;
}

} // namespace fringelight
