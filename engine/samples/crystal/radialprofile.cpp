#include "engine/samples/crystal/radialprofile.h"

#include "engine/base/error.h"
#include "kernels/arguments.h"

#include <bit>
#include <numeric>

namespace fringelight {
namespace {

/// They are shared among the reflections by the photons of their rings, and each gets one at least.
constexpr double pointsPerPass = 1e6;

/// In shells³. A point is shared between its two nearest shells, so this is ∫ 4πr² · max(1 − |r − shell|, 0) dr.
double shellVolume(size_t shell)
{
    return shell == 0 ? pi / 3.0 : 4.0 * pi * (double(shell) * double(shell) + 1.0 / 6.0);
}

} // namespace

RadialProfile::RadialProfile(const StructureFactors& factors, double step, double qMax)
    : m_toShells(cellAxes(factors.cell).inverse() / step), m_step(step), m_forwardQ(factors.firstQ / 2.0),
      m_sums((size_t(qMax / step) / binning + 2) * binning), m_squares(m_sums.size() / binning)
{
    const double outermost = qMax / step + 0.5 * m_toShells.colwise().norm().sum();
    const Vector3 highest = highestIndices(factors.cell, outermost * step);
    const Amplitudes& table = factors.amplitudes;
    const bool constant = factors.isConstant();
    const double reflections = (2.0 * highest).prod();
    if (constant && reflections > mostReflections)
        throw KeyError("crystal.powder",
                       "the detector reaches more than 67 million reflections, which is the limit; move it back");

    // Every shape has a centre of symmetry, so hkl and −h −k −l give the same ring and one of them stands for both.
    const Miller high = constant ? Miller(highest.cast<int>()) : Miller(table.high.cwiseMax(-table.low));
    double photons = 0.0; // a ring's go as |F|²/|q|
    forEachIndex(Miller(0, -high[1], -high[2]), high, [&](const Miller& hkl) {
        const Vector3 q = m_toShells * hkl.cast<double>();
        const float intensity = factors.intensity(hkl) + (hkl[0] > 0 ? factors.intensity(-hkl) : 0.0F);
        if (intensity == 0.0F || q.norm() > outermost)
            return;
        m_sources.push_back({q.cast<float>(), intensity});
        photons += hkl.isZero() ? 0.0 : intensity / q.norm();
    });
    for (Source& source : m_sources) {
        const double share = source.q.isZero(0.0F) ? 1.0 : source.intensity / source.q.norm() / photons;
        source.points = std::bit_ceil(uint32_t(std::clamp(share * pointsPerPass, 1.0, double(pointCount))));
    }
}

void RadialProfile::addPass(std::span<const float> rows)
{
    using Rows = Eigen::Matrix<float, 4, Eigen::Dynamic, Eigen::RowMajor>;
    Eigen::Matrix4Xf points = Eigen::Map<const Rows>(rows.data(), 4, pointCount);
    points.topRows<3>() = m_toShells.cast<float>() * points.topRows<3>();

    std::vector<double> pass(m_sums.size() + 1);
    const auto last = float(m_sums.size());
    size_t next = 0;
    for (const Source& source : m_sources) {
        // A whole, aligned stretch of Sobol's sequence is itself evenly spread.
        next = ((next + source.points - 1) & ~size_t(source.points - 1)) % pointCount;
        const float share = source.intensity / float(source.points);
        for (const size_t end = next + source.points; next < end; ++next) {
            const float radius = (source.q + points.col(Eigen::Index(next)).head<3>()).norm();
            if (radius >= last)
                continue;
            const auto shell = size_t(radius);
            const float weight = share * points(3, Eigen::Index(next));
            pass[shell] += weight * (float(shell + 1) - radius);
            pass[shell + 1] += weight * (radius - float(shell));
        }
    }
    std::ranges::transform(m_sums, pass, m_sums.begin(), std::plus());
    for (size_t group = 0; group < m_squares.size(); ++group)
        m_squares[group] += std::pow(std::reduce(&pass[group * binning], &pass[(group + 1) * binning]), 2);
    ++m_passes;
}

double RadialProfile::error(double from, double to, double tolerance) const
{
    const double groupQ = m_step * binning;
    const auto first = size_t((to > 2.0 * m_forwardQ ? std::max(from, m_forwardQ) : from) / groupQ);
    double photons = 0.0;
    double error = 0.0;
    for (size_t group = first; group < m_squares.size() && double(group) * groupQ < to; ++group) {
        const double mean = std::reduce(&m_sums[group * binning], &m_sums[group * binning] + binning) / m_passes;
        const double sigma = std::sqrt(std::max(m_squares[group] / m_passes - mean * mean, 0.0) / (m_passes - 1));
        const double weight = 1.0 / (double(group) + 0.5); // a ring's photons go as 1/|q|
        photons += weight * mean;
        error += weight * kernel::weightedError(mean, sigma, tolerance);
    }
    return photons > 0.0 ? error / photons : 0.0;
}

std::vector<double> RadialProfile::outwardSums() const
{
    const double cellInShells = std::abs(m_toShells.determinant()); // the volume of a reciprocal cell
    std::vector<double> sums(m_sums.size() + 1);
    for (size_t shell = m_sums.size(); shell-- > 0;) { // from the outside in, so that the forward peak swamps nothing
        sums[shell] = sums[shell + 1] + m_sums[shell] / m_passes * cellInShells / shellVolume(shell);
    }
    return sums;
}

} // namespace fringelight
