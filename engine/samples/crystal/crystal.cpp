#include "engine/samples/crystal/crystal.h"

#include "engine/structure/symmetry.h"

#include <Eigen/Eigenvalues>

namespace fringelight {
namespace {

/// The rotation or reflection that comes nearest to taking each reflection to the place that the law names.
Matrix3 twinTurn(const QString& law, const Matrix3& axes)
{
    constexpr double mostStrain = 0.06; // an obliquity of some 6°, beyond which twins do not form
    const Matrix3 map = axes.inverse() * twinOperator(law).value_or(Matrix3::Identity()) * axes;
    const Eigen::SelfAdjointEigenSolver<Matrix3> squaredStretch(map.transpose() * map);

    if ((squaredStretch.eigenvalues().array().sqrt() - 1.0).abs().maxCoeff() > 2.0 * mostStrain)
        throw KeyError("crystal.twin_law", "no turn or mirror of this cell does that to its indices; give a law that "
                                           "keeps the spacings, or use crystal.second_turn_deg");
    return map * squaredStretch.operatorInverseSqrt();
}

} // namespace

std::vector<Domain> Crystal::domains() const
{
    std::vector<Domain> all(1);
    const auto splitOff = [&all](const Matrix3& turn, double fraction) {
        for (Domain& domain : all)
            domain.share *= 1.0 - fraction;
        all.push_back({turn, fraction});
    };
    if (!settings.twinLaw.isEmpty())
        splitOff(twinTurn(settings.twinLaw, m_lattice.axes), settings.twinFraction);
    if (settings.secondTurnDeg)
        splitOff(Orientation{.turnDeg = *settings.secondTurnDeg}.rotation().matrix(), settings.secondFraction);
    return all;
}

Material Crystal::absorber() const
{
    constexpr double proteinDensity = 1.35;  // g/cm³, which tells how much room the atoms leave
    constexpr double waterElectrons = 0.334; // in an Å³, at 1 g/cm³
    if (!settings.absorption || !settings.isMosaic())
        return {};
    const double room = std::max(1.0 - unitCell->density / proteinDensity, 0.0);
    Material material = water(room * settings.solventDensity / waterElectrons);
    for (const auto& [element, density] : unitCell->material.gramsPerCm3)
        material.gramsPerCm3[element] += density;
    return material;
}

} // namespace fringelight
