#include "engine/structure/families.h"

#include <tuple>

namespace fringelight {
namespace {

/// The matrices on hkl that keep every spacing. In a cell of the usual kind, their elements are 0 or ±1.
std::vector<Eigen::Matrix3i> latticeSymmetry(const Matrix3& toQ)
{
    const Matrix3 metric = toQ.transpose() * toQ;
    const Matrix3 slack = 1e-5 * metric.diagonal().cwiseSqrt() * metric.diagonal().cwiseSqrt().transpose();
    std::vector<Eigen::Matrix3i> all;
    for (int code = 0; code < 19683; ++code) { // 3⁹
        Eigen::Matrix3i matrix;
        for (int i = 0, digits = code; i < 9; ++i, digits /= 3)
            matrix(i) = digits % 3 - 1;
        const Matrix3 change = matrix.cast<double>().transpose() * metric * matrix.cast<double>() - metric;
        if ((change.array().abs() <= slack.array()).all())
            all.push_back(matrix);
    }
    return all;
}

/// Fewer negative indices come first, and then greater ones.
auto rankOf(const Miller& hkl)
{
    return std::tuple((hkl.array() < 0).count(), -hkl[0], -hkl[1], -hkl[2]);
}

} // namespace

Families::Families(const StructureFactors& factors, double qMax)
{
    constexpr double equalWithin = 3e-4; // of Σ|F|; a transform on a grid is right to a third of this
    constexpr double absentBelow = 1e-5; // of the strongest |F|
    const Matrix3 toQ = cellAxes(factors.cell).inverse();
    const Miller highest = highestIndices(factors.cell, qMax).cast<int>();
    const auto modulus = [&](const Miller& hkl) { return std::sqrt(double(factors.intensity(hkl))); };
    std::vector<Miller> within;
    double sum = 0.0;
    double strongest = 0.0;
    forEachIndex(-highest, highest, [&](const Miller& hkl) {
        if (!hkl.isZero() && (toQ * hkl.cast<double>()).norm() <= qMax) {
            within.push_back(hkl);
            sum += modulus(hkl);
            strongest = std::max(strongest, modulus(hkl));
        }
    });
    for (const Eigen::Matrix3i& matrix : latticeSymmetry(toQ)) {
        double difference = 0.0;
        for (const Miller& hkl : within)
            difference += std::abs(modulus(hkl) - modulus(matrix * hkl));
        if (difference <= equalWithin * sum)
            m_symmetry.push_back(matrix);
    }
    // Where a few of those only just pass, their products must join them.
    for (size_t i = 0; i < m_symmetry.size(); ++i)
        for (size_t j = 0; j <= i; ++j)
            for (const Eigen::Matrix3i& product :
                 {(m_symmetry[i] * m_symmetry[j]).eval(), (m_symmetry[j] * m_symmetry[i]).eval()})
                if (m_symmetry.size() < 48 && std::ranges::find(m_symmetry, product) == m_symmetry.end())
                    m_symmetry.push_back(product);
    for (const Miller& hkl : within) {
        const auto precedes = [&](const Eigen::Matrix3i& matrix) { return rankOf(matrix * hkl) < rankOf(hkl); };
        if (modulus(hkl) > absentBelow * strongest && std::ranges::none_of(m_symmetry, precedes))
            m_list.push_back(
                {hkl, (toQ * hkl.cast<double>()).norm(), factors.amplitude(hkl), int(membersOf(hkl).size())});
    }
    std::ranges::sort(m_list, {}, [](const Family& family) { return std::pair(float(family.q), rankOf(family.hkl)); });
}

std::vector<Miller> Families::membersOf(const Miller& hkl) const
{
    std::vector<Miller> members;
    for (const Eigen::Matrix3i& matrix : m_symmetry)
        if (const Miller image = matrix * hkl; std::ranges::find(members, image) == members.end())
            members.push_back(image);
    return members;
}

std::optional<size_t> Families::indexOf(const Miller& hkl) const
{
    const Miller named = std::ranges::min(membersOf(hkl), {}, rankOf);
    const auto found = std::ranges::find(m_list, named, &Family::hkl);
    return found != m_list.end() ? std::optional<size_t>(found - m_list.begin()) : std::nullopt;
}

} // namespace fringelight
