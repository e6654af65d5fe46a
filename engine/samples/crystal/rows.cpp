// The keys of a crystal.
#include "engine/samples/crystal/settings.h"
#include "engine/structure/symmetry.h"

namespace fringelight {
namespace {

using enum Placement;

const CrystalSettings& crystalIn(const Scene& scene)
{
    return scene.physics.sample.as<CrystalSettings>();
}

const Condition isSingle{"a single crystal; a powder's grains are crystal.cells",
                         [](const Scene& scene) { return !crystalIn(scene).powder; }};
const Condition isMosaic{"a mosaic crystal, of crystal.size_um",
                         [](const Scene& scene) { return crystalIn(scene).isMosaic(); }};
const Condition isPerfect{"a perfect crystal, without crystal.size_um", std::not_fn(isMosaic)};
const Condition hasReflections{"crystal.constant_f to be left out",
                               [](const Scene& scene) { return !crystalIn(scene).constantF; }};
const Condition hasAtoms = hasReflections && Condition{"the atoms' own F, without crystal.reflections",
                                                       [](const Scene& scene) { return crystalIn(scene).hasAtoms(); }};
const Condition usesList{"crystal.constant_f to be left out", [](const Scene& scene) { // or it gives the cell
                             return hasReflections(scene) ||
                                    (!crystalIn(scene).cell && crystalIn(scene).structure.isEmpty());
                         }};
const Condition hasFlatSolvent{
    "crystal.solvent_e_per_angstrom3 and the nearest reflection's F",
    [](const Scene& scene) { return crystalIn(scene).solventDensity > 0.0 && !crystalIn(scene).isExact(); }};

QString twinObjection(const Value& value)
{
    return twinOperator(std::get<QString>(value))
               ? ""
               : R"(this is no twin law; give the twin's three indices, such as "k,h,-l")";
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
                      {"Ice", "builtin:ice"},
                      {"Protein (synthetic)", "builtin:protein"},
                      {"Quartz", "builtin:quartz"},
                      {"Rock salt", "builtin:rock-salt"},
                      {"Silicon", "builtin:silicon"}},
         .role = FileRole::Structure,
         .fileFilter = "Structures (*.pdb *.ent *.cif *.mmcif *.cell *.gz)"},
        {.key = "crystal.size_um",
         .field = member(&CrystalSettings::sizeUm),
         .label = "Size",
         .unit = "µm",
         .help = "Makes it a mosaic crystal: a ball of this diameter, of blocks of crystal.cells that add in "
                 "intensity. In the window, a crystal up to 1 µm is perfect, and this sets its cells.",
         .placement = InSight,
         .limits = {1e-4, 1e5},
         .slider = {1e-3, 3000},
         .logarithmic = true,
         .isSize = true,
         .applies = isSingle,
         .offered = Condition()},
        {.key = "crystal.cells",
         .field = member(&CrystalSettings::cells),
         .label = "Cells",
         .help = "Unit cells along a, b and c, of a perfect crystal or of one mosaic block. N cells give N − 2 fringes "
                 "between spots, and spots 1/N as wide.",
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
         .choices = {"box", "ellipsoid", "hexagonal_prism"},
         .applies = isPerfect},
        {.key = "crystal.transform",
         .field = member(&CrystalSettings::transform),
         .label = "Transform",
         .help = "F of the nearest reflection, or the cell's continuous transform, which makes the fringes between "
                 "spots unequal, as in a real nanocrystal.",
         .choices = {"nearest", "exact"},
         .applies = hasAtoms && isSingle && isPerfect},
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
        {.key = "crystal.absorption",
         .field = member(&CrystalSettings::absorption),
         .label = "Absorption",
         .help = "Weakens each ray on its way into and out of a mosaic crystal, by its atoms and its solvent.",
         .applies = isMosaic && Condition{"crystal.structure",
                                          [](const Scene& scene) { return !crystalIn(scene).structure.isEmpty(); }}},
        {.key = "crystal.twin_law",
         .field = member(&CrystalSettings::twinLaw),
         .label = "Twin law",
         .help = "Where a twin has its reflection hkl, in the indices of the main lattice, such as k,h,-l. Their "
                 "intensities add.",
         .applies = isMosaic,
         .objection = twinObjection},
        {.key = "crystal.twin_fraction",
         .field = member(&CrystalSettings::twinFraction),
         .label = "Twin share",
         .help = "The twin's share of the volume. At 0.5, reflections that the law relates are equally strong.",
         .limits = {0, 1},
         .slider = {0, 0.5},
         .applies = isMosaic && Condition{"crystal.twin_law",
                                          [](const Scene& scene) { return !crystalIn(scene).twinLaw.isEmpty(); }}},
        {.key = "crystal.second_turn_deg",
         .field = member(&CrystalSettings::secondTurnDeg),
         .label = "2nd crystal",
         .unit = "°",
         .help = "Adds a second crystal, turned from the first about the sample's x, then y, then z. A small turn "
                 "splits every spot.",
         .limits = {-360, 360},
         .components = {"x", "y", "z"},
         .switchable = true,
         .applies = isMosaic},
        {.key = "crystal.second_fraction",
         .field = member(&CrystalSettings::secondFraction),
         .label = "Its share",
         .help = "The second crystal's share of the volume.",
         .limits = {0, 1},
         .slider = {0, 0.5},
         .applies =
             isMosaic && Condition{"crystal.second_turn_deg",
                                   [](const Scene& scene) { return crystalIn(scene).secondTurnDeg.has_value(); }}},
        {.key = "crystal.powder",
         .field = member(&CrystalSettings::powder),
         .label = "Powder",
         .help = "Averages over all orientations, which turns spots into rings. Smaller crystals give wider rings."},
        {.key = "crystal.reflections",
         .field = member(&CrystalSettings::reflections),
         .label = "Reflections",
         .help = "Measured strengths in place of the structure's: MTZ, structure-factor mmCIF, a list of CrystFEL's, "
                 "SHELX's or VESTA's, or a table of h, k, l and F or I.",
         .role = FileRole::Reflections,
         .fileFilter = "Reflections (*.mtz *.cif *.ent *.hkl *.txt *.csv *.gz)",
         .applies = usesList,
         .offered = Condition()},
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
         .applies = hasAtoms && hasFlatSolvent},
    };
}

} // namespace fringelight
