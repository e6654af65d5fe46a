// The keys of a single molecule.
#include "engine/scene/rows.h"
#include "engine/base/files.h"
#include "engine/samples/molecule/settings.h"

namespace fringelight {

Table moleculeRows()
{
    using enum Placement;
    const auto member = [](auto pointer) { return sampleField(pointer); };
    return {
        {.key = "molecule.structure",
         .field = member(&MoleculeSettings::structure),
         .label = "Structure",
         .help = "The atoms: a PDB, mmCIF or XYZ file, or builtin:c60, builtin:helix or builtin:shell.",
         .placement = InSight,
         .builtins = {{"C60", "builtin:c60"},
                      {"Double helix", "builtin:helix"},
                      {"Icosahedral shell", "builtin:shell"}},
         .role = FileRole::Structure,
         .fileFilter = "Molecules (*.pdb *.ent *.cif *.mmcif *.xyz *.gz)"},
        {.key = "molecule.assembly",
         .field = member(&MoleculeSettings::assembly),
         .label = "Assembly",
         .help = "The name of one of the file's biological assemblies, such as \"1\", which builds a virus's whole "
                 "capsid. Without it, the atoms as deposited.",
         .placement = InSight,
         .applies = {"a structure from a file",
                     [](const Scene& scene) { return !isBuiltin(scene.physics.sample.file()); }}},
        {.key = "molecule.method",
         .field = member(&MoleculeSettings::method),
         .label = "Method",
         .help = "The direct sum is exact. The grid is made once, and is then as fast for a virus as for a peptide, "
                 "and right to 0.2%. Auto picks by cost and memory.",
         .placement = InSight,
         .choices = {"auto", "direct", "grid"},
         .choiceTitles = {"auto", "direct sum", "gridded transform"}},
        {.key = "molecule.solvent_e_per_angstrom3",
         .field = member(&MoleculeSettings::solventDensity),
         .label = "Solvent",
         .unit = "e/Å³",
         .help = "The density of a solvent, which each atom displaces; water has 0.334. It weakens the middle of the "
                 "pattern.",
         .placement = InSight,
         .limits = {0, 5},
         .slider = {0, 0.6},
         .applies = hasXRays},
        {.key = "molecule.anomalous",
         .field = member(&MoleculeSettings::anomalous),
         .label = "Anomalous scattering",
         .help = "Adds each element's f′ and f″ at the beam's mean energy, which makes opposite sides of the pattern "
                 "unequal.",
         .applies = hasXRays},
    };
}

} // namespace fringelight
