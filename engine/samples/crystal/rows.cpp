// The keys of a crystal.
#include "engine/samples/crystal/settings.h"

namespace fringelight {
namespace {

using enum Placement;

const CrystalSettings& crystalIn(const Scene& scene)
{
    return scene.physics.sample.as<CrystalSettings>();
}

bool isSingle(const Scene& scene)
{
    return !crystalIn(scene).powder;
}

bool hasReflections(const Scene& scene)
{
    return !crystalIn(scene).constantF;
}

bool hasAtoms(const Scene& scene)
{
    return crystalIn(scene).hasAtoms();
}

QString cellObjection(const Value& value)
{
    return isPossible(Coding<Cell>::decode(value))
               ? ""
               : "no cell has these edges and angles; each angle must be below the sum of the other two, and all "
                 "three together below 360°";
}

} // namespace

Table crystalRows()
{
    const auto member = [](auto pointer) { return sampleField(pointer); };
    return {
        {.key = "crystal.structure",
         .field = member(&CrystalSettings::structure),
         .label = "Structure",
         .help = "The atoms, which set the cell and each spot's strength: a PDB, mmCIF or small-molecule CIF file, or "
                 "builtin:NAME. A CrystFEL .cell gives a cell alone.",
         .placement = InSight,
         .builtins = {{"Gold", "builtin:gold"},
                      {"Protein (synthetic)", "builtin:protein"},
                      {"Quartz", "builtin:quartz"},
                      {"Rock salt", "builtin:rock-salt"},
                      {"Silicon", "builtin:silicon"}},
         .role = FileRole::Structure,
         .fileFilter = "Structures (*.pdb *.ent *.cif *.mmcif *.cell *.gz)"},
        {.key = "crystal.cells",
         .field = member(&CrystalSettings::cells),
         .label = "Size",
         .unit = "cells",
         .help = "Unit cells along a, b and c. N cells give N − 2 fringes between spots, and spots 1/N as wide.",
         .placement = InSight,
         .limits = {1, 1e6},
         .slider = {1, 1e5},
         .logarithmic = true,
         .components = {"a", "b", "c"},
         .linkable = true,
         .isSize = true,
         .required = true},
        {.key = "crystal.shape",
         .field = member(&CrystalSettings::shape),
         .label = "Shape",
         .help = "Which cells of the box are kept. An ellipsoid has rings around each spot; a hexagonal prism, along "
                 "c, has six rays.",
         .choices = {"box", "ellipsoid", "hexagonal_prism"}},
        {.key = "crystal.transform",
         .field = member(&CrystalSettings::transform),
         .label = "Transform",
         .help = "F of the nearest reflection, or the cell's continuous transform, which makes the fringes between "
                 "spots unequal, as in a real nanocrystal.",
         .choices = {"nearest", "exact"},
         .applies = [](const Scene& scene) { return hasAtoms(scene) && isSingle(scene); }},
        {.key = "crystal.mosaic_deg",
         .field = member(&CrystalSettings::mosaicDeg),
         .label = "Mosaic",
         .unit = "°",
         .help = "The full width at half height of a Gaussian spread of orientations. It lights more spots and draws "
                 "them into arcs.",
         .limits = {0, 10},
         .slider = {0.001, 3},
         .logarithmic = true,
         .applies = isSingle},
        {.key = "crystal.powder",
         .field = member(&CrystalSettings::powder),
         .label = "Powder",
         .help = "Averages over all orientations, which turns spots into rings. Smaller crystals give wider rings."},
        {.key = "crystal.reflections",
         .field = member(&CrystalSettings::reflections),
         .label = "Reflections",
         .help = "Measured strengths in place of the structure's: MTZ, structure-factor mmCIF, CrystFEL .hkl, or a "
                 "plain list of h k l F.",
         .role = FileRole::Reflections,
         .fileFilter = "Reflections (*.mtz *.cif *.ent *.hkl *.txt *.csv *.gz)"},
        {.key = "crystal.constant_f",
         .field = member(&CrystalSettings::constantF),
         .label = "Constant F",
         .unit = "e",
         .help = "The same amplitude for every reflection, which shows the lattice and the crystal's shape alone.",
         .limits = {0, 1e9},
         .slider = {1, 1e4},
         .logarithmic = true,
         .switchable = true},
        {.key = "crystal.cell",
         .field = member(&CrystalSettings::cell),
         .label = "Cell",
         .unit = "Å, °",
         .help = "Replaces the file's cell; atoms keep their fractional coordinates. A longer edge packs spots closer.",
         .limits = {0.1, 1e5},
         .components = {"a", "b", "c", "α", "β", "γ"},
         .switchable = true,
         .objection = cellObjection},
        {.key = "crystal.resolution_angstrom",
         .field = member(&CrystalSettings::resolutionAngstrom),
         .label = "Resolution",
         .unit = "Å",
         .help = "Reflections with a finer spacing than this are left out.",
         .limits = {0.01, 1e5},
         .slider = {20, 0.5},
         .logarithmic = true,
         .switchable = true,
         .applies = hasReflections},
        {.key = "crystal.overall_b_angstrom2",
         .field = member(&CrystalSettings::overallB),
         .label = "Overall B",
         .unit = "Å²",
         .help = "Disorder added to every atom's own. It fades the pattern towards its edge.",
         .limits = {-100, 1e4},
         .slider = {0, 200},
         .applies = hasReflections},
        {.key = "crystal.anomalous",
         .field = member(&CrystalSettings::anomalous),
         .label = "Anomalous scattering",
         .help = "Adds each element's f′ and f″ at the beam's mean energy, which makes Friedel pairs unequal.",
         .applies = hasAtoms},
        {.key = "crystal.solvent_e_per_angstrom3",
         .field = member(&CrystalSettings::solventDensity),
         .label = "Solvent",
         .unit = "e/Å³",
         .help =
             "Fills the space between molecules with this density; water has 0.334. It weakens the innermost spots.",
         .limits = {0, 5},
         .slider = {0, 0.6},
         .applies = hasAtoms},
        {.key = "crystal.solvent_b_angstrom2",
         .field = member(&CrystalSettings::solventB),
         .label = "Solvent B",
         .unit = "Å²",
         .help = "Softens the solvent's edge, which confines its effect to lower angles.",
         .limits = {0, 1e4},
         .slider = {0, 200},
         .applies =
             [](const Scene& scene) {
                 return hasAtoms(scene) && crystalIn(scene).solventDensity > 0.0 && !crystalIn(scene).isExact();
             }},
    };
}

} // namespace fringelight
