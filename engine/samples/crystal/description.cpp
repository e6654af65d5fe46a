// A crystal in words: warnings, the sentences for a paper, and the captions of its keys.

#include "engine/base/text.h"
#include "engine/base/units.h"
#include "engine/samples/aliasing.h"
#include "engine/samples/crystal/crystal.h"
#include "engine/samples/kind.h"
#include "engine/sampling/slab.h"

namespace fringelight {
namespace {

QString spacing(double q)
{
    return QString::number(1.0 / q, 'g', 3) + " Å";
}

std::optional<Note> emptyDetectorNote(const Setup& setup)
{
    const UnitCell& unit = *crystalOf(setup).unitCell;
    const auto [least, greatest] = setup.qRange();
    if (unit.firstQ > 2.0 * setup.spectrum.highestK())
        return Note{
            QStringLiteral("No reflection exists at this energy: the widest lattice spacing, %1, needs more than "
                           "%2 eV. Raise the energy.")
                .arg(spacing(unit.firstQ))
                .arg(roundedText(setup.radiation().energyEvOf(unit.firstQ / 2.0), 4)),
            true};
    if (unit.firstQ > greatest)
        return Note{
            QStringLiteral("No reflection reaches the detector: the first is at %1, and the detector ends at %2. "
                           "Raise the energy, or move the detector closer.")
                .arg(spacing(unit.firstQ), spacing(greatest)),
            true};
    if (unit.lastQ < least)
        return Note{QStringLiteral("No reflection reaches the detector: the data end at %1, and the detector begins at "
                                   "%2. Lower the energy, or move the detector towards the beam.")
                        .arg(spacing(unit.lastQ), spacing(least)),
                    true};
    return std::nullopt;
}

std::optional<Note> focusNote(const Setup& setup)
{
    const Beam& beam = setup.beam;
    const Matrix3 edges = toVector(crystalOf(setup).settings.cells).asDiagonal() * setup.latticeInLab();
    const double widthUm =
        edges.leftCols(crystalOf(setup).settings.powder ? 3 : 2).rowwise().norm().maxCoeff() / angstromPerUm;
    if (const CrystalSettings& settings = crystalOf(setup).settings; settings.isMosaic()) {
        if (beam.focusUm || !beam.photons || settings.sizeUm <= beam.focusDiameterUm())
            return std::nullopt;
        return Note{
            "The photons are spread over 1 µm, but the whole crystal is lit at that fluence. Give beam.focus_um.",
            true};
    }
    if ((!beam.photons && !beam.focusUm) || widthUm <= beam.focusDiameterUm())
        return std::nullopt;
    return Note{
        QStringLiteral("The crystal is wider than the %1 µm focus, but is computed as if all of it were lit. Widen "
                       "the focus, or give the size of the lit part.")
            .arg(beam.focusDiameterUm()),
        true};
}

/// A scene that does not choose its transform gets the nearest reflection's F, which is constant over a tile about
/// each.
std::optional<Note> tileNote(const Setup& setup)
{
    constexpr double leastVisiblePx = 8.0;
    const Crystal& crystal = crystalOf(setup);
    const double tileQ = 1.0 / Vector3(crystal.unitCell->cell.data()).minCoeff();
    const double pixelQ = setup.spectrum.meanK() * setup.detector->widestPixelAngle();
    if (crystal.settings.transform || !crystal.settings.mayBeExact() || !crystal.settings.isThin() ||
        crystal.unitCell->synthetic || tileQ < leastVisiblePx * pixelQ || setup.qRange().second < tileQ / 2.0)
        return std::nullopt;
    return Note{
        "Between the spots of so thin a crystal, the nearest reflection's F shows as tiles. Set crystal.transform "
        "to \"exact\" for the true fringes, or to \"nearest\" to keep these.",
        true};
}

/// Of where the structure factors end.
std::vector<Note> reachNotes(const Setup& setup)
{
    const UnitCell& unit = *crystalOf(setup).unitCell;
    const auto [least, greatest] = setup.qRange();
    const Scattering scattering{&setup.radiation(),
                                crystalOf(setup).settings.anomalous ? std::optional(1.0) : std::nullopt};
    std::vector<Note> notes = formFactorNotes(unit.elements, scattering, std::min(greatest, 0.999 * unit.lastQ),
                                              "Give crystal.resolution_angstrom to end there.");
    if (unit.measuredQ < greatest && unit.measuredQ >= least && unit.measuredQ == unit.lastQ)
        notes.push_back({"The detector reaches " + spacing(greatest) + ", past the measured data, which end at " +
                         spacing(unit.measuredQ) + '.'});
    if (unit.isCapped)
        notes.push_back({"The negative overall B takes some F past 1e9, where they are clamped.", true});
    if (setup.showsField() && !unit.phased && !crystalOf(setup).settings.constantF)
        notes.push_back({"Measured reflections have no phases, so the field is that of |F|.", true});
    return notes;
}

std::vector<Note> slabNotes(const Setup& setup)
{
    const Crystal& crystal = crystalOf(setup);
    std::vector<Note> notes = reachNotes(setup);
    for (Note& note : notes) // a higher Laue zone lies past the form factors as a rule
        note.warning = note.warning && !note.text.contains("form factors");
    if (const std::optional<Note> note = emptyDetectorNote(setup))
        notes.push_back(*note);
    if (crystal.lattice()->axes.determinant() > mostDynamicalVolume)
        notes.push_back({"This cell is too large for Bloch waves, so electrons scatter only once in it."});
    const auto isAtRest = [&](const Atom& atom) { return atom.b.trace() / 3.0 + crystal.settings.overallB <= 0.0; };
    if (crystal.settings.absorption && !crystal.lattice()->scattersOnce &&
        std::ranges::any_of(crystal.unitCell->structure->atoms, isAtRest))
        notes.push_back({"Some atoms have no B, and crystal.absorption takes nothing from an atom at rest. Give each "
                         "its B, or a crystal.overall_b_angstrom2 such as 0.5.",
                         true});
    return notes;
}

/// Of what single scattering leaves out.
std::optional<Note> extinctionNote(const Setup& setup)
{
    constexpr double thinForElectrons = 50.0; // Å
    const double size = std::cbrt(crystalOf(setup).edgesAngstrom().prod());
    if (&setup.radiation() == &electrons && size > thinForElectrons && !crystalOf(setup).settings.powder)
        return Note{
            R"(Past a few nanometres, electrons scatter many times. For that, set crystal.method to "dynamical".)"};
    if (size > angstromPerUm)
        return Note{
            "Past a micrometre, extinction, which is left out here, would weaken a perfect crystal's strong spots."};
    return std::nullopt;
}

QString edgesText(const Crystal& crystal)
{
    const bool large = crystal.edgesAngstrom().minCoeff() >= angstromPerUm;
    const Vector3 size = crystal.edgesAngstrom() / (large ? angstromPerUm : angstromPerNm);
    return QStringLiteral("%1 × %2 × %3 %4")
        .arg(roundedText(size[0], 3), roundedText(size[1], 3), roundedText(size[2], 3), large ? "µm" : "nm");
}

QString sizeCaption(const Crystal& crystal)
{
    if (crystal.settings.isMosaic())
        return "mosaic, in blocks of " + edgesText(crystal);
    const auto [a, b, c] = crystal.settings.cells;
    return (crystal.settings.powder ? "grains of " : "") +
           (a * int64_t(b) * c == 1 ? "one cell, " : withNumbers("%1 × %2 × %3 cells, ", a, b, c)) + edgesText(crystal);
}

QStringList mosaicSentences(const Experiment& experiment)
{
    const CrystalSettings& settings = crystalOf(experiment).settings;
    QStringList text;
    if (experiment.beam.focusUm && experiment.beam.focusUm < settings.sizeUm)
        text << withNumbers("The beam lit a cylinder of %1 µm through its middle.", *experiment.beam.focusUm);
    if (settings.absorption && settings.hasStructure())
        text << "Each ray was attenuated along its path in the crystal.";
    if (!settings.twinLaw.isEmpty())
        text << "It was twinned by the law " + settings.twinLaw +
                    withNumbers(", with a twin fraction of %1.", settings.twinFraction);
    if (const auto& turn = settings.secondTurnDeg)
        text << withNumbers("A second lattice, turned by (%1°, %2°, %3°), had %4% of the volume.", (*turn)[0],
                            (*turn)[1], (*turn)[2], 100.0 * settings.secondFraction);
    return text;
}

QString solventWords(const CrystalSettings& settings)
{
    if (settings.solventDensity == 0.0)
        return {};
    if (settings.isExact())
        return withNumbers(", and each atom displacing a solvent of %1 e/Å³", settings.solventDensity);
    return withNumbers(", and a flat solvent of %1 e/Å³ with B = %2 Å²", settings.solventDensity, settings.solventB);
}

} // namespace

std::vector<Note> crystalNotes(const Setup& setup)
{
    if (crystalOf(setup).settings.isSlab())
        return slabNotes(setup);
    std::vector<Note> notes = reachNotes(setup);
    for (const std::optional<Note>& note :
         {emptyDetectorNote(setup), aliasingNote(setup), focusNote(setup), tileNote(setup)})
        if (note)
            notes.push_back(*note);
    const CrystalSettings& settings = crystalOf(setup).settings;

    if (settings.isMosaic() &&
        crystalOf(setup).edgesAngstrom().maxCoeff() > 1.01 * angstromPerUm * settings.sizeUm.value_or(0.0))
        notes.push_back(
            {"A mosaic block is larger than the whole crystal. Give fewer crystal.cells, or a larger crystal.size_um.",
             true});
    if (settings.isMosaic() && settings.absorption && settings.hasStructure() &&
        crystalOf(setup).unitCell->formula.isEmpty())
        notes.push_back({"crystal.absorption has no effect here: it needs a structure with atoms.", true});
    if (settings.constantF && settings.cell && !settings.absorption && !crystalOf(setup).unitCell->formula.isEmpty())
        notes.push_back(
            {"crystal.structure has no effect here: crystal.cell and crystal.constant_f replace all that it gives.",
             true});
    if (crystalOf(setup).unitCell->synthetic)
        notes.push_back({"The cell is photosystem I's, but the intensities are synthetic."});

    if (const std::optional<Note> note = extinctionNote(setup))
        notes.push_back(*note);
    return notes;
}

QStringList crystalSentences(const Experiment& experiment)
{
    const CrystalSettings& settings = crystalOf(experiment).settings;
    const UnitCell& unit = *crystalOf(experiment).unitCell;
    const auto& [a, b, c, alpha, beta, gamma] = unit.cell;
    const auto [na, nb, nc] = settings.cells;
    QString body =
        (settings.shape == CrystalShape::Ellipsoid ? "an " : "a ") + choiceWord(experiment.scene, "crystal.shape");
    if (settings.isMosaic())
        body = withNumbers("a ball of %1 µm, made of mosaic blocks", settings.sizeUm.value_or(0.0));
    body += withNumbers(" of %1 × %2 × %3 unit cells", na, nb, nc);
    if (settings.isSlab())
        body = withNumbers("a slab of %1 nm that faced the beam", settings.thicknessNm);
    const bool isDynamical = settings.method == CrystalMethod::Dynamical;
    QStringList text{
        "The crystal was " + body +
        withNumbers(" (a = %1 Å, b = %2 Å, c = %3 Å, α = %4°, β = %5°, γ = %6°", a, b, c, alpha, beta, gamma) +
        (settings.constantF ? "" : ", " + unit.spaceGroup) +
        (isDynamical ? "), solved by Bloch waves, higher Laue zones included." : "), in the kinematic approximation.")};
    if (isDynamical && settings.absorption)
        text
            << "Thermal diffuse scattering absorbed, in Einstein's model (Hall and Hirsch, 1965; Bird and King, 1990).";
    if (settings.constantF)
        text << withNumbers("All reflections had |F| = %1.", *settings.constantF);
    else if (!settings.reflections.isEmpty())
        text << "Intensities were taken from " + sourceName(settings.reflections) + '.';
    else
        text << "Structure factors were computed from " +
                    (settings.atoms.empty() ? sourceName(settings.structure) : "a model of " + unit.formula) +
                    (unit.synthetic ? ", whose atoms are synthetic," : "") +
                    formFactorWords(experiment.radiation(), settings.anomalous) + solventWords(settings) + '.';
    if (settings.isExact())
        text << "F was the continuous transform of one cell, with each symmetry copy kept whole.";
    if (settings.resolutionAngstrom && !settings.constantF)
        text << withNumbers("They were cut at %1 Å.", *settings.resolutionAngstrom);
    if (settings.overallB != 0.0 && !settings.constantF)
        text << withNumbers("An overall B of %1 Å² was added.", settings.overallB);
    if (settings.mosaicDeg > 0.0 && !settings.powder)
        text << withNumbers("The mosaic spread was Gaussian, of %1° FWHM.", settings.mosaicDeg);
    if (settings.isMosaic())
        text << mosaicSentences(experiment);
    return text;
}

Captions crystalCaptions(const Crystal& crystal)
{
    return {{"crystal.size_um", sizeCaption(crystal)}};
}

} // namespace fringelight
