// The parameter table. A new parameter is one row here, its member in scene.h, and its use.
#include "engine/scene/parameter.h"

namespace fringelight {
namespace {

using enum Placement;
using Table = std::vector<Parameter>;

constexpr double mostPixels = 1 << 30;
constexpr size_t mostRows = 4096;

bool isSimple(const Scene& scene)
{
    return scene.detector.isSimple();
}

bool isFixed(const Scene& scene)
{
    return scene.sampling.mode == SamplingMode::Fixed;
}

bool hasReflections(const Scene& scene)
{
    return !scene.crystal.constantF;
}

bool hasAtoms(const Scene& scene)
{
    return hasReflections(scene) && scene.crystal.reflections.isEmpty();
}

bool hasBand(const Scene& scene)
{
    return scene.beam.lines.empty();
}

QString cellObjection(const Value& value)
{
    return isPossible(Coding<Cell>::decode(value))
               ? ""
               : "no cell has these edges and angles; each angle must be below the sum of the other two, and all "
                 "three together below 360°";
}

QString quaternionObjection(const Value& value)
{
    const bool turns = std::ranges::any_of(std::get<Numbers>(value), [](double x) { return std::abs(x) > 1e-100; });
    return turns ? "" : "four zeros are no rotation; give [1, 0, 0, 0] to leave the sample unturned";
}

QString linesObjection(const Value& value)
{
    const Rows& lines = std::get<Rows>(value);
    if (lines.size() > mostRows)
        return QStringLiteral("found %1 lines; give at most %2").arg(lines.size()).arg(mostRows);
    if (std::ranges::any_of(lines, [](const Numbers& line) { return line[0] < 0.01 || line[0] > 1e6; }))
        return "each line is [wavelength in Å, weight], with a wavelength from 0.01 to 1000000";
    return std::ranges::any_of(lines, [](const Numbers& line) { return line[1] > 0.0; })
               ? ""
               : "the beam has no photons; give a line with a weight above 0";
}

QString tooManyPixels(double count)
{
    return count > mostPixels ? "found " + numberText(count) + " pixels; the limit is 2³⁰ (32768 × 32768)" : QString();
}

QString panelsObjection(const Value& value)
{
    const Rows& panels = std::get<Rows>(value);
    if (panels.size() > mostRows)
        return QStringLiteral("found %1 panels; give at most %2").arg(panels.size()).arg(mostRows);
    double width = 0.0;
    double height = 0.0;
    for (size_t i = 0; i < panels.size(); ++i) {
        const Numbers& panel = panels[i];
        const Vector3 normal = Vector3(&panel[5]).cross(Vector3(&panel[8]));
        const QString which = QStringLiteral("panel %1: ").arg(i + 1);
        if (std::min(panel[0], panel[1]) < 1.0 || panel[0] != std::round(panel[0]) || panel[1] != std::round(panel[1]))
            return which + "pixels must be two whole numbers, 1 or more";
        if (normal.norm() < 1e-14)
            return which + "its pixels have no area; give fast_mm and slow_mm that are neither zero nor parallel";
        if (std::abs(normal.normalized().dot(Vector3(&panel[2]))) < 1e-6)
            return which + "its plane passes through the sample; move corner_mm, such as to z = 100";
        width = std::max(width, panel[0]);
        height += panel[1];
    }
    return tooManyPixels(width * height);
}

Table crystalRows()
{
    const auto member = [](auto pointer) { return field(&Scene::crystal, pointer); };
    return {
        {.key = "crystal.structure",
         .field = member(&CrystalSettings::structure),
         .label = "Structure",
         .help = "The atoms, which set the cell and each spot's strength: a PDB, mmCIF or small-molecule CIF file, or "
                 "builtin:NAME. A CrystFEL .cell gives a cell alone.",
         .placement = InSight,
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
         .required = true},
        {.key = "crystal.reflections",
         .field = member(&CrystalSettings::reflections),
         .label = "Reflections",
         .help = "Measured strengths in place of the structure's: MTZ, structure-factor mmCIF, CrystFEL .hkl, or a "
                 "plain list of h k l F.",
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
         .applies = [](const Scene& scene) { return hasAtoms(scene) && scene.crystal.solventDensity > 0.0; }},
    };
}

Table orientationRows()
{
    return {
        {.key = "orientation.turn_deg",
         .field = field(&Scene::orientation, &Orientation::turnDeg),
         .label = "Turn",
         .unit = "°",
         .help = "Right-handed turns about the lab's x, then y (up), then z (the beam), after the quaternion. They "
                 "bring other spots into diffraction.",
         .placement = InSight,
         .limits = {-1e6, 1e6},
         .slider = {-180, 180},
         .components = {"x", "y", "z"}},
        {.key = "orientation.quaternion",
         .field = field(&Scene::orientation, &Orientation::quaternion),
         .label = "Quaternion",
         .help = "The rotation from the sample's frame to the lab's, of any length. The turns start from it.",
         .limits = {-1e9, 1e9},
         .components = {"w", "x", "y", "z"},
         .objection = quaternionObjection},
    };
}

Table beamRows()
{
    const auto member = [](auto pointer) { return field(&Scene::beam, pointer); };
    const auto fromEnergy = [](auto convert) {
        return [=](const Scene& scene) {
            const std::optional<double> energyEv = scene.beam.meanEnergyEv();
            return energyEv ? Value(Numbers{convert(*energyEv)}) : Value();
        };
    };
    return {
        {.key = "beam.bandwidth",
         .field = member(&BeamSettings::bandwidth),
         .label = "Bandwidth",
         .unit = "ΔE/E",
         .help = "The full width of the spectrum, as a fraction of the energy. A wider band lights more spots and "
                 "smears fringes along the radius.",
         .placement = InSight,
         .limits = {0, 1},
         .slider = {1e-5, 0.2},
         .logarithmic = true,
         .applies = hasBand},
        {.key = "beam.energy_ev",
         .field = member(&BeamSettings::energyEv),
         .label = "Energy",
         .unit = "eV",
         .help = "The photon energy. A higher one shrinks the pattern and brings finer detail onto the detector.",
         .placement = InSight,
         .limits = {0.01, 1e6},
         .slider = {500, 5e4},
         .logarithmic = true,
         .group = "color",
         .implied = fromEnergy([](double energyEv) { return energyEv; })},
        {.key = "beam.wavelength_angstrom",
         .field = member(&BeamSettings::wavelengthAngstrom),
         .label = "Wavelength",
         .unit = "Å",
         .help = "The wavelength, in place of the energy. A longer one spreads the pattern.",
         .limits = {0.01, 1e6},
         .slider = {0.25, 25},
         .logarithmic = true,
         .group = "color",
         .implied = fromEnergy([](double energyEv) { return evAngstrom / energyEv; })},
        {.key = "beam.wavelength_nm",
         .field = member(&BeamSettings::wavelengthNm),
         .label = "Wavelength",
         .unit = "nm",
         .help = "The wavelength, in place of the energy.",
         .placement = Nowhere,
         .limits = {0.001, 1e5},
         .group = "color"},
        {.key = "beam.lines",
         .field = member(&BeamSettings::lines),
         .label = "Lines",
         .help = "Sharp lines in place of energy and bandwidth: [[wavelength in Å, share of the photons], ...].",
         .placement = Nowhere,
         .limits = {0, 1e30},
         .components = {"wavelength", "weight"},
         .group = "color",
         .objection = linesObjection},
        {.key = "beam.fluence_per_m2",
         .field = member(&BeamSettings::fluencePerM2),
         .label = "Fluence",
         .unit = "m⁻²",
         .help = "Photons that arrive per square metre. The whole pattern scales with it.",
         .limits = {0, 1e36},
         .slider = {1e14, 1e28},
         .logarithmic = true},
        {.key = "beam.polarization_factor",
         .field = member(&BeamSettings::polarizationFactor),
         .label = "Polarisation factor",
         .help = "Whether polarisation dims the pattern at wide angles. Off, P = 1."},
        {.key = "beam.polarization",
         .field = member(&BeamSettings::polarization),
         .label = "Polarisation",
         .help = "The degree of linear polarisation: 1 darkens the pattern along the electric field, 0 evenly.",
         .limits = {-1, 1},
         .slider = {0, 1},
         .applies = [](const Scene& scene) { return scene.beam.polarizationFactor; }},
        {.key = "beam.polarization_angle_deg",
         .field = member(&BeamSettings::polarizationAngleDeg),
         .label = "Field angle",
         .unit = "°",
         .help = "The direction of the electric field, from +x towards +y.",
         .limits = {-360, 360},
         .slider = {0, 180},
         .applies = [](const Scene& scene) { return scene.beam.polarizationFactor; }},
    };
}

Table samplingRows()
{
    const auto member = [](auto pointer) { return field(&Scene::sampling, pointer); };
    return {
        {.key = "sampling.mode",
         .field = member(&Sampling::mode),
         .label = "Mode",
         .help = "Auto integrates each pixel and the spectrum to the tolerance, at any crystal size. Fixed samples a "
                 "regular grid, as other programs do, and misses the peaks of a large crystal.",
         .placement = InSight,
         .choices = {"auto", "fixed"}},
        {.key = "sampling.tolerance",
         .field = member(&Sampling::tolerance),
         .label = "Tolerance",
         .help = "The share of the photons that may be misplaced: 0.1 for a draft, 0.001 for publication.",
         .placement = InSight,
         .limits = {1e-4, 1},
         .slider = {0.1, 0.001},
         .logarithmic = true,
         .applies = [](const Scene& scene) { return !isFixed(scene); }},
        {.key = "sampling.subpixels",
         .field = member(&Sampling::subpixels),
         .label = "Sub-pixels",
         .unit = "a side",
         .help = "Samples along each side of a pixel. Too few for the fringes give false spots and moiré.",
         .placement = InSight,
         .limits = {1, 4096},
         .slider = {1, 32},
         .logarithmic = true,
         .applies = isFixed},
        {.key = "sampling.wavelengths",
         .field = member(&Sampling::wavelengths),
         .label = "Wavelengths",
         .help = "Equal parts of the band, each sampled at its middle. Too few break a streak into dots.",
         .placement = InSight,
         .limits = {1, 1e5},
         .slider = {1, 200},
         .logarithmic = true,
         .applies = [](const Scene& scene) { return isFixed(scene) && hasBand(scene); }},
        {.key = "sampling.lattice_factor",
         .field = member(&Sampling::latticeFactor),
         .label = "Lattice factor",
         .help = "Whether the fixed grid computes the lattice factor or reads it from a table. The pictures agree; "
                 "direct is faster.",
         .choices = {"direct", "table"},
         .applies = isFixed},
    };
}

Table detectorRows()
{
    const auto member = [](auto pointer) { return field(&Scene::detector, pointer); };
    return {
        {.key = "detector.distance_mm",
         .field = member(&DetectorSettings::distanceMm),
         .label = "Distance",
         .unit = "mm",
         .help = "From the sample to the detector. Further away, the middle of the pattern is magnified.",
         .placement = InSight,
         .limits = {1e-3, 1e7},
         .slider = {20, 5000},
         .logarithmic = true,
         .applies = isSimple},
        {.key = "detector.pixels",
         .field = member(&DetectorSettings::pixels),
         .label = "Pixels",
         .help = "The detector's width and height. More pixels reach wider angles.",
         .limits = {1, 1e6},
         .slider = {64, 4096},
         .logarithmic = true,
         .components = {"fast", "slow"},
         .linkable = true,
         .required = true,
         .applies = isSimple,
         .objection = [](const Value& v) { return tooManyPixels(std::get<Numbers>(v)[0] * std::get<Numbers>(v)[1]); }},
        {.key = "detector.pixel_mm",
         .field = member(&DetectorSettings::pixelMm),
         .label = "Pixel size",
         .unit = "mm",
         .help = "The side of a pixel. Larger pixels cover wider angles and average more fringes.",
         .limits = {1e-6, 1e3},
         .slider = {0.01, 1},
         .logarithmic = true,
         .components = {"fast", "slow"},
         .linkable = true,
         .required = true,
         .applies = isSimple},
        {.key = "detector.beam_center_px",
         .field = member(&DetectorSettings::beamCenterPx),
         .label = "Beam centre",
         .unit = "px",
         .help = "Where the beam meets the detector, from its top left corner. Without it, the middle.",
         .limits = {-1e7, 1e7},
         .components = {"fast", "slow"},
         .switchable = true,
         .applies = isSimple,
         .implied =
             [](const Scene& scene) { return Coding<std::array<double, 2>>::encode(scene.detector.beamCenter()); }},
        {.key = "detector.beam_stop_mm",
         .field = member(&DetectorSettings::beamStopMm),
         .label = "Beam stop",
         .unit = "mm",
         .help = "Pixels whose centre is within this radius of the beam are masked.",
         .limits = {0, 1e6},
         .slider = {0, 20}},
        {.key = "detector.panel",
         .field = member(&DetectorSettings::panels),
         .label = "Panels",
         .help = "Panels anywhere in the lab, in place of the simple detector: [[detector.panel]] tables with pixels, "
                 "corner_mm, fast_mm and slow_mm. The data stack them along slow.",
         .placement = Nowhere,
         .limits = {-1e7, 1e7},
         .columns = {{"pixels", 2}, {"corner_mm", 3}, {"fast_mm", 3}, {"slow_mm", 3}},
         .objection = panelsObjection},
    };
}

Table viewRows()
{
    const auto member = [](auto pointer) { return field(&Scene::view, pointer); };
    return {
        {.key = "view.scale",
         .field = member(&View::scale),
         .label = "Scale",
         .help = "How photons become colour. Logarithmic shows the faint fringes, linear only the spots.",
         .placement = InSight,
         .choices = {"linear", "sqrt", "log"}},
        {.key = "view.color_map",
         .field = member(&View::colorMap),
         .label = "Colours",
         .help = "The colour map. In each, equal steps look equally large. Ink is dark on white, for print.",
         .placement = InSight,
         .choices = {"ember", "ocean", "gray", "ink"}},
        {.key = "view.range_photons",
         .field = member(&View::rangePhotons),
         .label = "Range",
         .unit = "photons",
         .help = "The two ends of the colour bar. Without it, the contrast is automatic.",
         .limits = {0, 1e38},
         .components = {"low", "high"},
         .switchable = true,
         .objection = [](const Value& value) -> QString {
             const auto& ends = std::get<Numbers>(value);
             return ends[0] < ends[1] ? "" : "the ends are in the wrong order; give the lower one first";
         }},
        {.key = "view.zoom",
         .field = member(&View::zoom),
         .label = "Zoom",
         .unit = "×",
         .help = "How far the window magnifies the detector; at 1 the whole of it fits.",
         .limits = {0.25, 1000},
         .slider = {1, 64},
         .logarithmic = true},
        {.key = "view.center",
         .field = member(&View::center),
         .label = "Centre",
         .help = "The point in the middle of the window, as fractions of the picture's width and height.",
         .placement = Nowhere,
         .limits = {0, 1},
         .components = {"right", "down"}},
    };
}

} // namespace

const std::vector<Parameter>& parameters()
{
    static const Table table = [] {
        Table all{{.key = "title",
                   .field = field(&Scene::title),
                   .label = "Title",
                   .help = "A name for the scene, shown in the window and stored in exports.",
                   .placement = Nowhere}};
        for (const Table& rows :
             {crystalRows(), orientationRows(), beamRows(), samplingRows(), detectorRows(), viewRows()})
            all.insert(all.end(), rows.begin(), rows.end());
        return all;
    }();
    return table;
}

} // namespace fringelight
