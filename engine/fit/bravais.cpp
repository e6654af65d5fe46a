#include "engine/fit/bravais.h"

#include <numeric>

namespace fringelight {
namespace {

/// A reflection is allowed if its product with each of these translations is a whole number.
using Centering = std::vector<Vector3>;

bool isAllowed(const Centering& centering, const Miller& hkl)
{
    return std::ranges::all_of(centering, [&](const Vector3& shift) {
        return std::abs(std::remainder(shift.dot(hkl.cast<double>()), 1.0)) < 0.01;
    });
}

/// Those of the translations of A, B, C, I and both settings of R that no reflection contradicts.
Centering centeringOf(const StructureFactors& factors)
{
    constexpr size_t leastSeen = 8;
    const Miller highest = Miller::Constant(6);
    float strongest = 0.0F;
    forEachIndex(-highest, highest, [&](const Miller& hkl) {
        strongest = std::max(strongest, hkl.isZero() ? 0.0F : factors.intensity(hkl));
    });
    std::vector<Miller> seen;
    forEachIndex(-highest, highest, [&](const Miller& hkl) {
        if (!hkl.isZero() && factors.intensity(hkl) > 1e-6F * strongest)
            seen.push_back(hkl);
    });
    Centering centering{{0, 0.5, 0.5},   {0.5, 0, 0.5},          {0.5, 0.5, 0},
                        {0.5, 0.5, 0.5}, Vector3(2, 1, 1) / 3.0, Vector3(1, 2, 1) / 3.0};
    std::erase_if(centering, [&](const Vector3& shift) {
        return seen.size() < leastSeen ||
               !std::ranges::all_of(seen, [&](const Miller& hkl) { return isAllowed({shift}, hkl); });
    });
    return centering;
}

/// In three dimensions the shortest independent vectors are a basis.
Matrix3 shortestBasis(const Centering& centering, const Matrix3& toQ)
{
    std::vector<Vector3> points;
    forEachIndex(Miller::Constant(-6), Miller::Constant(6), [&](const Miller& hkl) {
        if (!hkl.isZero() && isAllowed(centering, hkl))
            points.emplace_back(hkl.cast<double>());
    });
    std::ranges::stable_sort(points, {}, [&](const Vector3& hkl) { return (toQ * hkl).squaredNorm(); });
    const Vector3 first = points.front();
    const Vector3 second =
        *std::ranges::find_if(points, [&](const Vector3& hkl) { return !first.cross(hkl).isZero(); });
    const Vector3 third =
        *std::ranges::find_if(points, [&](const Vector3& hkl) { return first.cross(second).dot(hkl) > 0.5; });
    return (Matrix3() << first, second, third).finished();
}

} // namespace

BravaisLattice::BravaisLattice(const Lattice& lattice)
    : toHkl(shortestBasis(centeringOf(*lattice.factors), lattice.axes.inverse())), toQ(lattice.axes.inverse() * toHkl)
{
    // On such a basis, a symmetry takes each vector to one whose indices are 0 or ±1.
    std::array<std::vector<Vector3>, 3> images;
    forEachIndex(-Miller::Ones(), Miller::Ones(), [&](const Miller& indices) {
        for (int i = 0; i < 3; ++i)
            if (const Vector3 q = toQ * indices.cast<double>(); std::abs(q.norm() / toQ.col(i).norm() - 1.0) < 1e-4)
                images[i].push_back(q);
    });
    for (const Vector3& first : images[0])
        for (const Vector3& second : images[1])
            for (const Vector3& third : images[2])
                if (const Matrix3 turn = (Matrix3() << first, second, third).finished() * toQ.inverse();
                    turn.isUnitary(3e-4) && turn.determinant() > 0.0)
                    turns.push_back(Rotation(turn).normalized().matrix());
}

double BravaisLattice::misorientation(const Matrix3& one, const Matrix3& other) const
{
    const Matrix3 between = one.transpose() * other;
    double trace = -1.0;
    for (const Matrix3& turn : turns)
        trace = std::max(trace, between.cwiseProduct(turn).sum());
    return std::acos(std::min((trace - 1.0) / 2.0, 1.0));
}

std::vector<Vector3> BravaisLattice::uniquePoints(double qMax, bool firstOrdersOnly) const
{
    const Vector3 anyDirection(0.2718, 0.3142, 0.9093); // which lies on no element of symmetry
    const Miller highest = (qMax * toQ.inverse().rowwise().norm()).cast<int>();
    std::vector<Vector3> points;
    forEachIndex(-highest, highest, [&](const Miller& indices) {
        const Vector3 q = toQ * indices.cast<double>();
        const auto isOutdone = [&](const Matrix3& turn) { return anyDirection.dot(turn * q - q) > 1e-3 * q.norm(); };
        if (q.norm() <= qMax && !indices.isZero() &&
            (!firstOrdersOnly || std::gcd(indices[0], std::gcd(indices[1], indices[2])) == 1) &&
            std::ranges::none_of(turns, isOutdone))
            points.push_back(q);
    });
    std::ranges::stable_sort(points, {}, &Vector3::squaredNorm);
    return points;
}

} // namespace fringelight
