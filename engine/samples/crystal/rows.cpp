// The keys of a crystal.
#include "engine/scene/rows.h"
#include "engine/base/text.h"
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
const Condition isPerfect = isNoSlab && Condition{"a perfect crystal, without crystal.size_um", std::not_fn(isMosaic)};
const Condition hasReflections{"crystal.constant_f to be left out",
                               [](const Scene& scene) { return !crystalIn(scene).constantF; }};
const Condition hasAtoms = hasReflections && Condition{"the atoms' own F, without crystal.reflections",
                                                       [](const Scene& scene) { return crystalIn(scene).hasAtoms(); }};
const Condition usesList{"crystal.constant_f to be left out", [](const Scene& scene) { // or it gives the cell
                             return hasReflections(scene) ||
                                    (!crystalIn(scene).cell && !crystalIn(scene).hasStructure());
                         }};
const Condition hasOwnAtoms{"crystal.atoms", [](const Scene& scene) { return !crystalIn(scene).atoms.empty(); }};
const Condition absorbsRays = hasXRays && isMosaic && Condition{"crystal.structure", [](const Scene& scene) {
                                                                    return crystalIn(scene).hasStructure();
                                                                }};
const Condition canAbsorb{"a mosaic crystal with crystal.structure in X-rays, or a dynamical slab",
                          [](const Scene& scene) { return absorbsRays(scene) || scene.offers().multiple; }};
const Condition hasFlatSolvent{
    "crystal.solvent_e_per_angstrom3 and the nearest reflection's F",
    [](const Scene& scene) { return crystalIn(scene).solventDensity > 0.0 && !crystalIn(scene).isExact(); }};

QString twinObjection(const Value& value)
{
    return twinOperator(std::get<QString>(value))
               ? ""
               : R"(this is no twin law; give the twin's three indices, such as "k,h,-l")";
}

QStringList elementSymbols()
{
    QStringList symbols;
    for (int element = 1; element <= deuterium; ++element)
        symbols << elementSymbol(element);
    return symbols;
}

QString atomsObjection(const Value& value)
{
    const Rows& atoms = std::get<Rows>(value);
    if (atoms.size() > mostRows)
        return withNumbers("found %1 atoms; give at most %2, or a file as crystal.structure", atoms.size(), mostRows);
    for (size_t i = 0; i < atoms.size(); ++i) {
        const Numbers& atom = atoms[i];
        const QString which = withNumbers("atom %1: ", i + 1);
        if (atom[0] < 1.0 || atom[0] > deuterium || atom[0] != std::round(atom[0]))
            return which + withNumbers("its atomic number must be a whole one from 1 to %1", californium);
        if (Vector3(&atom[1]).cwiseAbs().maxCoeff() > 10.0)
            return which + "its position is far outside the cell; give fractions of the cell's edges, not Å";
        if (atom[4] < 0.0 || atom[4] > 1.001)
            return which + "give an occupancy from 0 to 1";
        if (atom[5] < 0.0)
            return which + "give a B of 0 or more";
    }
    return {};
}

QString groupObjection(const Value& value)
{
    return spaceGroupsNamed(std::get<QString>(value), {1.0, 1.0, 1.0, 90.0, 90.0, 90.0}).empty()
               ? "there is no space group " + quoted(std::get<QString>(value)) +
                     "; give its symbol or number, such as Fm-3m, P6_3/mmc or 225"
               : "";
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
         .builtins = {{"Body-centred cubic (Fe)", "builtin:bcc"},
                      {"Caesium chloride", "builtin:cscl"},
                      {"Diamond", "builtin:diamond"},
                      {"Face-centred cubic (Cu)", "builtin:fcc"},
                      {"Graphene", "builtin:graphene"},
                      {"Hexagonal close-packed (Mg)", "builtin:hcp"},
                      {"Perovskite (SrTiO₃)", "builtin:perovskite"},
                      {"Simple cubic (Po)", "builtin:sc"},
                      {"Zinc blende", "builtin:zinc-blende"},
                      {"Gold", "builtin:gold"},
                      {"Ice", "builtin:ice"},
                      {"Protein (synthetic)", "builtin:protein"},
                      {"Quartz", "builtin:quartz"},
                      {"Rock salt", "builtin:rock-salt"},
                      {"Silicon", "builtin:silicon"}},
         .role = FileRole::Structure,
         .fileFilter = "Structures (*.pdb *.ent *.cif *.mmcif *.cell *.gz)",
         .group = "atoms"},
        {.key = "crystal.atoms",
         .field = member(&CrystalSettings::atoms),
         .label = "Atom",
         .help =
             "The atoms written out, in place of a file: a table [[crystal.atoms]] for each site, with its element, "
             "its position in fractions of the cell and, if you like, its occupancy and b_angstrom2. They need "
             "crystal.cell.",
         .placement = InSight,
         .limits = {-1e4, 1e4},
         .slider = {0, 1},
         .components = {"Z", "x", "y", "z", "occupancy", "B"},
         .editor = Editor::Atoms,
         .columns = {{.name = "element", .words = elementSymbols()},
                     {"position", 3},
                     {"occupancy", 1, 1.0},
                     {"b_angstrom2", 1, 0.0}},
         .group = "atoms",
         .sweepable = true,
         .offered = [](const Scene& scene) { return hasAtoms(scene) || hasOwnAtoms(scene); },
         .objection = atomsObjection},
        {.key = "crystal.space_group",
         .field = member(&CrystalSettings::spaceGroup),
         .label = "Space group",
         .help =
             "The symmetry that fills the cell with copies of those atoms, as a symbol or a number. Without it, P 1. "
             "Where a group has two origins, :1 or :2 after it chooses one.",
         .placement = InSight,
         .applies = hasOwnAtoms,
         .objection = groupObjection},
        {.key = "crystal.cell",
         .field = member(&CrystalSettings::cell),
         .label = "Cell",
         .unit = "Å, °",
         .help = "The edges a, b, c and the angles α, β, γ. They replace a file's; atoms keep their fractional "
                 "coordinates. A longer edge packs spots closer.",
         .limits = {0.1, 1e5},
         .components = {"a", "b", "c", "α", "β", "γ"},
         .switchable = true,
         .unfolds = hasOwnAtoms,
         .objection = cellObjection},
        {.key = "crystal.method",
         .field = member(&CrystalSettings::method),
         .label = "Method",
         .help =
             "A kinematic crystal has edges, and scatters once. The other two are a slab without edges that faces the "
             "beam. In a dynamical one, electrons scatter many times, as they do in all but the thinnest crystals.",
         .placement = InSight,
         .choices = {"kinematic", "dynamical", "single_scattering"},
         .choiceTitles = {"kinematic crystal", "dynamical slab", "slab, scattering once"},
         .applies = hasElectrons},
        {.key = "crystal.thickness_nm",
         .field = member(&CrystalSettings::thicknessNm),
         .label = "Thickness",
         .unit = "nm",
         .help =
             "How far the electrons go through the slab. On the way they pass back and forth between the beams, and "
             "the fringes in a disc get closer.",
         .placement = InSight,
         .limits = {0.01, 5000},
         .slider = {1, 300},
         .playSeconds = 60.0,
         .isSize = true,
         .required = true,
         .applies = isSlab},
        {.key = "crystal.size_um",
         .field = member(&CrystalSettings::sizeUm),
         .label = "Size",
         .unit = "µm",
         .help = "In a scene file, it makes a mosaic crystal: a ball of this diameter, of blocks of crystal.cells that "
                 "add in "
                 "intensity. In the window, a size up to 1 µm gives a perfect crystal of the nearest whole number of "
                 "cells.",
         .placement = InSight,
         .limits = {1e-4, 1e5},
         .slider = {1e-3, 3000},
         .logarithmic = true,
         .isSize = true,
         .applies = isSingle && isNoSlab,
         .offered = isNoSlab},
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
         .required = true,
         .applies = isNoSlab},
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
         .help = "What F is between reflections. Exact is the cell's continuous transform, as in a real nanocrystal. "
                 "Nearest, which holds without this key, takes the nearest reflection's: that is faster, but tiles the "
                 "pattern of a thin crystal. Auto is exact up to 20 cells thick.",
         .choices = {"nearest", "exact", "auto"},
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
         .applies = isSingle && isNoSlab},
        {.key = "crystal.absorption",
         .field = member(&CrystalSettings::absorption),
         .label = "Absorption",
         .help = "Weakens each ray on its way into and out of a mosaic crystal, by its atoms and its solvent. In a "
                 "dynamical slab, it takes out the electrons that the atoms' vibration scatters diffusely.",
         .applies = canAbsorb,
         .unfolds = isSlab},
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
         .help = "The same amplitude for every reflection, which shows the lattice and the crystal's shape alone. It "
                 "is in electrons for X-rays, in Å for electrons, and in fm for neutrons.",
         .limits = {0, 1e9},
         .slider = {1, 1e4},
         .logarithmic = true,
         .switchable = true},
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
         .applies = hasAtoms && hasXRays},
        {.key = "crystal.solvent_e_per_angstrom3",
         .field = member(&CrystalSettings::solventDensity),
         .label = "Solvent",
         .unit = "e/Å³",
         .help =
             "Fills the space between molecules with this density; water has 0.334. It weakens the innermost spots.",
         .limits = {0, 5},
         .slider = {0, 0.6},
         .applies = hasAtoms && hasXRays},
        {.key = "crystal.solvent_b_angstrom2",
         .field = member(&CrystalSettings::solventB),
         .label = "Solvent B",
         .unit = "Å²",
         .help = "Softens the solvent's edge, which confines its effect to lower angles.",
         .limits = {0, 1e4},
         .slider = {0, 200},
         .applies = hasAtoms && hasXRays && hasFlatSolvent},
        {.key = "diffractogram.range_deg",
         .field = member(&CrystalSettings::twoThetaRangeDeg),
         .label = "2θ range",
         .unit = "°",
         .help = "What the diffractogram and the table of reflections cover. Without it, they reach 0.75 Å, 140° or "
                 "some 20 000 reflections, whichever comes first, and at least the detector's edge if that is within "
                 "five times as many.",
         .limits = {0, 179},
         .components = {"from", "to"},
         .switchable = true,
         .sweepable = false,
         .objection = [](const Value& value) -> QString {
             const auto& ends = std::get<Numbers>(value);
             return ends[0] < ends[1] ? "" : "the ends are in the wrong order; give the lower one first";
         }},
        {.key = "diffractogram.width_deg",
         .field = member(&CrystalSettings::lineWidthDeg),
         .label = "Peak width",
         .unit = "°",
         .help = "The instrument's own width of a line in 2θ, at half height. The broadening by the size of "
                 "crystal.cells and by the bandwidth adds to it.",
         .limits = {0.001, 10},
         .slider = {0.01, 2},
         .logarithmic = true},
    };
}

} // namespace fringelight
