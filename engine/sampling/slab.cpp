#include "engine/sampling/slab.h"

#include "engine/base/text.h"
#include "engine/base/units.h"
#include "engine/sampling/ewaldshell.h"

namespace fringelight {
namespace {

/// table.at(hkl) in plain integers, which is several times as fast. A picture looks up some hundred thousand.
inline ComplexFloat quicklyAt(const Amplitudes& table, const Miller& hkl)
{
    size_t index = 0;
    for (int i = 0; i < 3; ++i) {
        if (hkl[i] < table.low[i] || hkl[i] > table.high[i])
            return {};
        index = index * size_t(table.high[i] - table.low[i] + 1) + size_t(hkl[i] - table.low[i]);
    }
    return table.values[index];
}

} // namespace

double potentialQMax(const Cell& cell)
{

    constexpr double mostQ = 6.0; // where the narrowest Gaussian of a form factor has gone
    const double volume = cellAxes(cell).determinant();
    if (volume > mostDynamicalVolume)
        throw KeyError("crystal.method",
                       withNumbers("a cell of %1 Å³ has too many beams for Bloch waves, whose limit is %2 Å³; give "
                                   R"("kinematic", or "single_scattering" for a slab)",
                                   roundedTo(volume, 3), mostDynamicalVolume));
    return std::min(mostQ, std::cbrt(2e5 / volume));
}

Slab::Slab(const Setup& setup)
    : k(setup.spectrum.meanK()), thickness(setup.sample->lattice()->slabAngstrom),
      cone(std::tan(milliradian * setup.beam.convergenceMrad)), scattersOnce(setup.sample->lattice()->scattersOnce),
      m_factors(setup.sample->lattice()->factors), m_lattice(setup.latticeInLab()),
      m_precession(std::tan(setup.beam.precessionDeg * degree)),
      m_oscillation(setup.goniometer.rangeDeg * degree *
                    setup.goniometer.direction().cross(Vector3::UnitZ()).head<2>()),
      m_qMax(std::min(scattersOnce ? setup.qRange().second + k * cone : potentialQMax(m_factors->cell), k / 2.0)),
      m_perF(setup.radiation().lorentzFactor(k) / (pi * m_lattice.determinant())),
      m_perAbsorptive(m_perF * setup.radiation().lorentzFactor(k) / k)
{
}

std::complex<double> Slab::potential(const Miller& hkl) const
{
    const std::complex<double> elastic =
        hkl.isZero() ? 0.0F : quicklyAt(m_factors->amplitudes, m_factors->isConstant() ? Miller::Zero() : Miller(-hkl));
    const std::complex<double> lost = quicklyAt(m_factors->absorptive, -hkl);
    return m_perF * elastic + m_perAbsorptive * std::complex(-lost.imag(), lost.real());
}

std::vector<Incidence> Slab::sweptTilts(size_t count) const
{
    std::vector<Incidence> tilts;
    for (size_t i = 0; i < count; ++i) {
        const double along = (double(i) + 0.5) / double(count);
        // With both, the golden ratio keeps the angles of the one from going with those of the other.
        const double azimuth = 2.0 * pi * (m_oscillation.isZero(0.0) ? along + 0.1 : double(i) * std::numbers::phi);
        tilts.emplace_back(m_precession * Incidence(std::cos(azimuth), std::sin(azimuth)) +
                           (along - 0.5) * m_oscillation);
    }
    return tilts;
}

/// The mean of 1/(s² + 1/(πt)²), the envelope of a weak beam's rocking curve, over the incident directions, and
/// over Bloch waves whose eigenvalues are from 0 to `highest`.
double Slab::meanResponse(const Vector3& g, double highest) const
{
    const double width = 1.0 / (pi * thickness);
    const double s = excitationError(k * Vector3::UnitZ(), g) - highest / 2.0;
    const double swing =
        highest / 2.0 + g.head<2>().norm() * (cone + m_precession) + std::abs(g.head<2>().dot(m_oscillation)) / 2.0;
    if (swing < 0.01 * std::max(std::abs(s), width))
        return 1.0 / (s * s + width * width);
    return std::atan2(2.0 * swing * width, width * width + s * s - swing * swing) / (2.0 * swing * width);
}

/// The share that a beam would have if only those fed it, and its weight. Besides taking its own share, it shifts their
/// phases by about t·|U/2k|²/s. Far above or below the sphere, the shifts by g and −g nearly cancel.
SlabBeam Slab::fedBy(std::span<const SlabBeam> sources, const Miller& hkl, const Vector3& g) const
{
    double fed = m_factors->isConstant() ? m_factors->intensity(hkl) : 0.0;
    for (const SlabBeam& source : sources)
        fed += hkl == source.hkl ? 0.0 : source.share * std::norm(quicklyAt(m_factors->amplitudes, source.hkl - hkl));
    if (fed == 0.0)
        return {hkl, g};
    fed *= std::pow(m_perF / (2.0 * k), 2);
    const double response = meanResponse(g);
    if (scattersOnce)
        return {hkl, g, fed * response, fed * response};
    const double uncancelled = std::min(1.0 / std::sqrt(response), g.squaredNorm() / (2.0 * k));
    // The ring of a higher Laue zone is lit by the Bloch waves that cling to the atoms, wherever s is one of their
    // eigenvalues. Their beams reach far out and add in phase, so the ring gets up to some hundred times `fed`. The
    // power is fitted to silicon, gold and SrTiO₃.
    constexpr double highestEigenvalue = 0.04;
    const double s = excitationError(k * Vector3::UnitZ(), g);
    const bool isInRing =
        g.norm() > 2.5 && std::abs(s - highestEigenvalue / 2.0) < highestEigenvalue + g.norm() * (cone + m_precession);
    const double inRing =
        isInRing ? std::pow(std::min(g.norm(), 5.0) / 2.5, 8) * fed * meanResponse(g, highestEigenvalue) : 0.0;
    return {hkl, g, fed * response + inRing, fed * response * (1.0 + pi * thickness * uncancelled) + 5.0 * inRing};
}

/// A beam is fed by the strongest few, which is how a forbidden one gets its place. Two whose shifts cancel are taken
/// or left together.
std::vector<SlabBeam> Slab::beams() const
{
    constexpr size_t mostFeeding = 24;

    constexpr double mostCandidates = 3e5;
    const double reach = m_qMax * (cone + m_precession + m_oscillation.norm() / 2.0);
    const double margin = reach + std::min(std::max(0.3, 8.0 / k),
                                           mostCandidates / (2.0 * pi * m_qMax * m_qMax * m_lattice.determinant()));
    const EwaldShell shell(m_lattice, {{{.k = k}}}, margin, m_qMax);
    if (shell.effort() > 100.0 * mostCandidates)
        throw KeyError("crystal.method",
                       R"(too many reflections come near to diffracting; give "kinematic", or a longer camera)");
    const std::array<SlabBeam, 1> direct{{{.share = 1.0, .weight = HUGE_VAL}}};
    std::vector<Vector3> centering; // no way leads to a reflection that it forbids
    for (const SymmetryOperation& operation : m_factors->structure->symmetry.operations)
        if (!scattersOnce && operation.rotation.isIdentity() && !operation.translation.isZero())
            centering.push_back(operation.translation);
    std::vector all{direct[0]};
    for (int h = -shell.highestH(); h <= shell.highestH(); ++h)
        shell.forEachWith(h, [&](const Miller& hkl, const Vector3& g) {
            const auto forbids = [&](const Vector3& shift) {
                return std::lround(12.0 * shift.dot(hkl.cast<double>())) % 12 != 0;
            };
            if (std::ranges::none_of(centering, forbids))
                all.push_back(fedBy(direct, hkl, g));
        });
    if (!scattersOnce) {
        std::vector<SlabBeam> sources(std::min(mostFeeding, all.size()));
        std::ranges::partial_sort_copy(all, sources, std::greater(), &SlabBeam::share, &SlabBeam::share);
        double total = 0.0;
        for (SlabBeam& source : sources)
            total += source.share = source.hkl.isZero() ? 1.0 : source.share / (1.0 + source.share);
        for (SlabBeam& source : sources)
            source.share /= total;
        for (SlabBeam& beam : std::span(all).subspan(1)) {
            beam = fedBy(sources, beam.hkl, beam.g);
            const double sag = beam.g.squaredNorm() / (2.0 * k); // of the sphere, so that s = ∓g_z − sag for ±g
            if (std::abs(beam.g.z()) > 2.0 * sag && beam.weight > 0.0)
                beam.weight = std::abs(beam.g.z()) + sag < 0.98 * margin
                                  ? std::max(beam.weight, fedBy(sources, -beam.hkl, -beam.g).weight)
                                  : 0.0;
        }
    }
    std::erase_if(all, [](const SlabBeam& beam) { return beam.weight == 0.0; });
    std::ranges::stable_sort(all, std::greater(), &SlabBeam::weight);
    return all;
}

BeamShares Slab::singleScattering(std::span<const SlabBeam> beams, std::span<const Incidence> tilts, double depth) const
{
    BeamShares shares = BeamShares::Ones(std::ssize(beams), std::ssize(tilts));
    for (Eigen::Index j = 0; j < shares.cols(); ++j) {
        throwIfInterrupted();
        const Vector3 wave = waveOf(tilts[j]);
        for (Eigen::Index i = 1; i < shares.rows(); ++i) {
            const double phase = std::max(std::abs(pi * depth * excitationError(wave, beams[i].g)), 1e-9);
            const double amplitude = pi * depth * std::sin(phase) / phase;
            shares(i, j) = float(std::norm(potential(beams[i].hkl)) * amplitude * amplitude /
                                 (wave.z() * (wave.z() + beams[i].g.z())));
        }
    }
    return shares;
}

} // namespace fringelight
