// Samples that need no file. Cells and positions are the published ones at room temperature; see
// docs/physics.md.
#include "engine/structure/builtin.h"
#include "engine/base/error.h"
#include "engine/base/maps.h"
#include "engine/base/random.h"
#include "engine/structure/symmetry.h"

#include <map>

namespace fringelight {
namespace {

struct Site {
    int element;
    Vector3 fractional;
    double b;
    double occupancy = 1.0;
};

Structure mineral(const Cell& cell, const QString& group, const std::vector<Site>& sites)
{
    Structure structure{.cell = cell, .symmetry = spaceGroup(group, cell, group)};
    for (const Site& site : sites)
        structure.atoms.push_back({.element = site.element,
                                   .positionAngstrom = cellAxes(cell).transpose() * site.fractional,
                                   .occupancy = site.occupancy,
                                   .b = site.b * Matrix3::Identity()});
    reduceSpecialOccupancies(structure);
    return structure;
}

Cell cubic(double a)
{
    return {a, a, a, 90.0, 90.0, 90.0};
}

Structure rockSalt()
{
    return mineral(cubic(5.6402), "F m -3 m", {{11, {0.0, 0.0, 0.0}, 1.6}, {17, {0.5, 0.5, 0.5}, 1.4}});
}

Structure silicon()
{
    return mineral(cubic(5.43102), "F d -3 m:1", {{14, {0.0, 0.0, 0.0}, 0.46}});
}

Structure gold()
{
    return mineral(cubic(4.0782), "F m -3 m", {{79, {0.0, 0.0, 0.0}, 0.62}});
}

Structure quartz()
{
    return mineral({4.916, 4.916, 5.4054, 90.0, 90.0, 120.0}, "P 32 2 1",
                   {{14, {0.4697, 0.0, 2.0 / 3.0}, 0.53}, {8, {0.4135, 0.2669, 0.1191 + 2.0 / 3.0}, 1.02}});
}

/// Ice Ih at 100 K, with its hydrogens disordered.
Structure ice()
{
    return mineral({4.4966, 4.4966, 7.3198, 90.0, 90.0, 120.0}, "P 63/m m c",
                   {{8, {1.0 / 3.0, 2.0 / 3.0, 0.0623}, 1.5},
                    {1, {1.0 / 3.0, 2.0 / 3.0, 0.1989}, 2.5, 0.5},
                    {1, {0.4534, 0.9068, 0.0173}, 2.5, 0.5}});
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
    std::map<QString, Structure (*)()> samples{
        {"builtin:c60", fullerene}, {"builtin:helix", doubleHelix}, {"builtin:shell", icosahedralShell}};
    if (!alone)
        samples.insert({{"builtin:rock-salt", rockSalt},
                        {"builtin:silicon", silicon},
                        {"builtin:gold", gold},
                        {"builtin:quartz", quartz},
                        {"builtin:ice", ice},
                        {"builtin:protein", syntheticProtein}});
    if (const auto make = valueOr(samples, name.toLower().replace('_', '-').replace(' ', '-')))
        return make();
    throw KeyError(alone ? "molecule.structure" : "crystal.structure",
                   "there is no " + name + "; give one of " + keysOf(samples).join(", "));
}

} // namespace fringelight
