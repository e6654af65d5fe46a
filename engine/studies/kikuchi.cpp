#include "engine/studies/kikuchi.h"

#include <numeric>

namespace fringelight {

std::vector<KikuchiLine> kikuchiLines(const Setup& setup, const Vector3& middle, double within)
{
    constexpr size_t mostLines = 28;
    constexpr double leastStrength = 0.1;
    constexpr int steps = 8; // to either side
    const StructureFactors& factors = setup.structureFactors();
    const Matrix3 toQ = setup.latticeInLab().inverse();
    const double k = setup.spectrum.meanK();
    const double qMax = std::min(1.5, std::cbrt(2000.0 * toQ.determinant()));
    const Miller highest = highestIndices(factors.cell, qMax).cast<int>();
    std::vector<KikuchiLine> lines;
    double strongest = 0.0;
    forEachIndex(-highest, highest, [&](const Miller& hkl) {
        const Vector3 g = toQ * hkl.cast<double>();
        if (hkl.isZero() || g.norm() > std::min(qMax, k))
            return;
        const double strength = std::abs(factors.amplitude(hkl)) / (factors.isConstant() ? g.squaredNorm() : 1.0);
        strongest = std::max(strongest, strength);
        if (std::abs(std::asin(middle.dot(g.normalized())) - std::asin(g.norm() / (2.0 * k))) < within)
            lines.push_back({hkl, strength});
    });
    std::ranges::stable_sort(lines, std::greater(), &KikuchiLine::strength);
    // Equivalent lines come or go together.
    const double weakest =
        std::max(leastStrength * strongest, lines.size() > mostLines ? 1.001 * lines[mostLines].strength : 0.0);
    std::erase_if(lines, [&](const KikuchiLine& line) { return line.strength <= weakest; });
    for (KikuchiLine& line : lines) {
        line.strength /= strongest;
        const Vector3 g = toQ * line.hkl.cast<double>();
        const Vector3 nearest = (middle - middle.dot(g) / g.squaredNorm() * g).normalized();
        const Vector3 ray = g / (2.0 * k) + std::sqrt(1.0 - g.squaredNorm() / (4.0 * k * k)) * nearest;
        for (int step = -steps; step <= steps; ++step)
            line.rays.emplace_back(Eigen::AngleAxisd(within * step / steps, g.normalized()) * ray);
    }
    return lines;
}

std::vector<Zone> zonesAround(const Setup& setup)
{
    constexpr double farthestDeg = 50.0;
    const Matrix3 axes = setup.latticeInLab().transpose();
    std::vector<Zone> zones;
    forEachIndex(Miller::Constant(-4), Miller::Constant(4), [&](const Miller& uvw) {
        const Vector3 direction = (axes * uvw.cast<double>()).normalized();
        const double offDeg = std::atan2(direction.head<2>().norm(), direction.z()) / degree;
        if (std::gcd(uvw[0], std::gcd(uvw[1], uvw[2])) == 1 && offDeg < farthestDeg)
            zones.push_back({uvw, direction, offDeg});
    });
    std::ranges::stable_sort(
        zones, {}, [&](const Zone& zone) { return zone.offDeg * (axes * zone.uvw.cast<double>()).squaredNorm(); });
    return zones;
}

void steerTo(Physics& physics, const Vector3& direction)
{
    if (physics.sample.offers().slab)
        physics.tiltHolderTo(direction);
    else
        physics.turnSample(Rotation::FromTwoVectors(direction, Vector3::UnitZ()));
}

} // namespace fringelight
