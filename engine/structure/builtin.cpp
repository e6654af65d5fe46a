// Samples that need no file. Cells and positions are the published ones at room temperature; see
// docs/physics.md.
#include "engine/structure/builtin.h"
#include "engine/base/error.h"
#include "engine/base/maps.h"
#include "engine/base/random.h"
#include "engine/structure/sites.h"
#include "engine/structure/symmetry.h"

#include <map>

namespace fringelight {
namespace {

Structure mineral(const Cell& cell, const QString& group, const std::vector<AtomSite>& sites)
{
    return structureOfSites(cell, spaceGroup(group, cell, group), sites);
}

Cell hexagonal(double a, double c)
{
    return {a, a, c, 90.0, 90.0, 120.0};
}

Cell cubic(double a)
{
    return {a, a, a, 90.0, 90.0, 90.0};
}

std::map<QString, Structure> minerals()
{
    constexpr double third = 1.0 / 3.0;
    Structure graphene = mineral(hexagonal(2.461, 3.354), "P 6/m m m", {{6, third, 2 * third, 0, 1, 0.25}});
    graphene.sheet = true;
    return {
        {"builtin:sc", mineral(cubic(3.359), "P m -3 m", {{84, 0, 0, 0, 1, 1.0}})},
        {"builtin:bcc", mineral(cubic(2.8665), "I m -3 m", {{26, 0, 0, 0, 1, 0.35}})},
        {"builtin:fcc", mineral(cubic(3.6149), "F m -3 m", {{29, 0, 0, 0, 1, 0.55}})},
        {"builtin:hcp", mineral(hexagonal(3.2094, 5.2108), "P 63/m m c", {{12, third, 2 * third, 0.25, 1, 1.4}})},
        {"builtin:cscl", mineral(cubic(4.123), "P m -3 m", {{55, 0, 0, 0, 1, 1.8}, {17, 0.5, 0.5, 0.5, 1, 1.9}})},
        {"builtin:diamond", mineral(cubic(3.567), "F d -3 m:1", {{6, 0, 0, 0, 1, 0.14}})},
        {"builtin:zinc-blende",
         mineral(cubic(5.4093), "F -4 3 m", {{30, 0, 0, 0, 1, 0.9}, {16, 0.25, 0.25, 0.25, 1, 0.7}})},
        {"builtin:perovskite",
         mineral(cubic(3.905), "P m -3 m",
                 {{38, 0, 0, 0, 1, 0.62}, {22, 0.5, 0.5, 0.5, 1, 0.44}, {8, 0.5, 0.5, 0, 1, 0.73}})},
        {"builtin:graphene", graphene},
        {"builtin:rock-salt", mineral(cubic(5.6402), "F m -3 m", {{11, 0, 0, 0, 1, 1.6}, {17, 0.5, 0.5, 0.5, 1, 1.4}})},
        {"builtin:silicon", mineral(cubic(5.43102), "F d -3 m:1", {{14, 0, 0, 0, 1, 0.46}})},
        {"builtin:gold", mineral(cubic(4.0782), "F m -3 m", {{79, 0, 0, 0, 1, 0.62}})},
        {"builtin:quartz",
         mineral(hexagonal(4.916, 5.4054), "P 32 2 1",
                 {{14, 0.4697, 0, 2 * third, 1, 0.53}, {8, 0.4135, 0.2669, 0.1191 + 2 * third, 1, 1.02}})},
        // Ice Ih at 100 K, with its hydrogens disordered.
        {"builtin:ice", mineral(hexagonal(4.4966, 7.3198), "P 63/m m c",
                                {{8, third, 2 * third, 0.0623, 1, 1.5},
                                 {1, third, 2 * third, 0.1989, 0.5, 2.5},
                                 {1, 0.4534, 0.9068, 0.0173, 0.5, 2.5}})},
    };
}

/// Photosystem I's cell and space group, filled at random with lumps the size of a residue. Half are denser than the
/// solvent and half less dense, so that the forward beam does not drown the pattern, and a heavy one at the origin
/// keeps the spots of the zone along c from vanishing.
Structure syntheticProtein()
{
    Structure structure = mineral({281.0, 281.0, 165.2, 90.0, 90.0, 120.0}, "P 63", {});
    structure.atoms.push_back({.element = 6, .occupancy = 500.0, .b = 100.0 * Matrix3::Identity()});
    structure.synthetic = true;
    Random random(3);
    while (structure.atoms.size() < 3000) {
        const Vector3 fractional{random.uniform(), random.uniform(), random.uniform()};
        structure.atoms.push_back({.element = 6,
                                   .positionAngstrom = cellAxes(cellOf(structure)).transpose() * fractional,
                                   .occupancy = structure.atoms.size() < 1500 ? 8.0 : -8.0,
                                   .b = 100.0 * Matrix3::Identity()});
    }
    return structure;
}

} // namespace

Structure builtinStructure(const QString& name, bool alone)
{
    std::map<QString, std::function<Structure()>> samples{
        {"builtin:c60", fullerene}, {"builtin:helix", doubleHelix}, {"builtin:shell", icosahedralShell}};
    if (!alone) {
        static const std::map<QString, Structure> small = minerals();
        for (const auto& entry : small)
            samples[entry.first] = [&entry] { return entry.second; };
        samples["builtin:protein"] = syntheticProtein;
    }
    if (const auto make = valueOr(samples, name.toLower().replace('_', '-').replace(' ', '-')))
        return make();
    throw KeyError(alone ? "molecule.structure" : "crystal.structure",
                   "there is no " + name + "; give one of " + keysOf(samples).join(", "));
}

} // namespace fringelight
