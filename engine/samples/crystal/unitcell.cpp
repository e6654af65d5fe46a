#include "engine/samples/crystal/unitcell.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/formats.h"
#include "engine/samples/kind.h"
#include "engine/sampling/slab.h"
#include "engine/structure/symmetry.h"

namespace fringelight {
namespace {

/// How far in Å⁻¹ a point can be from its nearest reflection.
double roundingQ(const Cell& cell)
{
    const Matrix3 toQ = cellAxes(cell).inverse();
    double longest = 0.0;
    for (const double k : {-0.5, 0.5})
        for (const double l : {-0.5, 0.5})
            longest = std::max(longest, (toQ * Vector3(0.5, k, l)).norm());
    return longest;
}

/// An empty table for these indices, with a border of zeros.
Amplitudes borderedTable(const Vector3& low, const Vector3& high)
{
    const double count = (high - low + Vector3::Constant(3.0)).prod();
    if (count > mostReflections)
        throw KeyError("crystal.resolution_angstrom",
                       QStringLiteral("the detector reaches %1 million reflections, and the limit is 67 million; set "
                                      "this key to where the data should end, or move the detector back")
                           .arg(count / 1e6, 0, 'f', 0));
    return {low.cast<int>() - Miller::Ones(), high.cast<int>() + Miller::Ones()};
}

Reflections readList(const QString& path, const Structure& structure)
{
    Reflections reflections = readReflections(path);
    if (reflections.isUnique && structure.cell)
        reflections.symmetry = structure.symmetry;
    const size_t rows = reflections.list.size();
    reflections = merged(std::move(reflections));
    Report& report = reflections.report;
    report.understood = counted(reflections.list.size(), "reflection") +
                        (reflections.list.size() < rows ? withNumbers(", the means of %1 rows", rows) : "") + " · " +
                        reflections.source + " · " + reflections.symmetry.name;
    if (seemsPartial(reflections))
        report.notes.push_back(
            {sourceName(path) +
                 ": its reflections lie on one side of reciprocal space, as unique ones do, and the others are dark. " +
                 (reflections.isUnique ? "Give crystal.structure for their symmetry."
                                       : "List them all, or give an MTZ file."),
             true});
    return reflections;
}

/// The same F at every reflection that a lattice's centring allows.
Amplitudes centeredConstant(const Symmetry& centering, const Cell& cell, double qMax, double f)
{
    const Vector3 highest = highestIndices(cell, qMax);
    if ((2.0 * highest + Vector3::Constant(3.0)).prod() > mostReflections)
        throw KeyError("crystal.structure",
                       "the detector reaches more than 67 million reflections of this centred cell, "
                       "which is the limit; move it back, or give the primitive cell");
    Amplitudes table = borderedTable(-highest, highest);
    forEachIndex(-highest.cast<int>(), highest.cast<int>(),
                 [&](const Miller& hkl) { table[hkl] = allows(centering, hkl) ? float(f) : 0.0F; });
    return table;
}

Amplitudes fromList(const Reflections& reflections, const Symmetry& centering, const Cell& cell, double qMax)
{
    const Matrix3 toQ = cellAxes(cell).inverse();
    // Friedel mates come first, so that one that is listed itself keeps its own intensity.
    const auto forEachWithinQMax = [&](auto visit) {
        for (int sign = reflections.friedel ? -1 : 1; sign <= 1; sign += 2)
            for (const Reflection& reflection : reflections.list)
                reflections.forEquivalents(sign * reflection.hkl, [&](const Miller& hkl) {
                    if ((toQ * hkl.cast<double>()).norm() <= qMax && allows(centering, hkl))
                        visit(hkl, reflection.intensity);
                });
    };
    Eigen::AlignedBox3d box(Vector3::Zero());
    forEachWithinQMax([&](const Miller& hkl, double) { box.extend(hkl.cast<double>()); });
    Amplitudes table = borderedTable(box.min(), box.max());
    forEachWithinQMax([&](const Miller& hkl, double intensity) { table[hkl] = float(std::sqrt(intensity)); });
    return table;
}

double firstAllowedQ(const Symmetry& symmetry, const Cell& cell)
{
    const Matrix3 toQ = cellAxes(cell).inverse();
    double first = HUGE_VAL;
    forEachIndex(Miller::Constant(-4), Miller::Constant(4), [&](const Miller& hkl) {
        if (const double q = (toQ * hkl.cast<double>()).norm(); q > 0.0 && q < first && allows(symmetry, hkl))
            first = q;
    });
    return first;
}

/// F·exp(−B s²). A negative B may not take |F| past what a float can square; it returns whether it would have.
bool applyOverallB(Amplitudes& amplitudes, const Cell& cell, double b)
{
    constexpr double largest = 1e9;
    bool isCapped = false;
    const Matrix3 toQ = cellAxes(cell).inverse();
    amplitudes.forEach([&](const Miller& hkl) {
        if (ComplexFloat& f = amplitudes[hkl]; f != 0.0F) {
            const double factor = std::exp(-b * (toQ * hkl.cast<double>()).squaredNorm() / 4.0);
            isCapped = isCapped || factor > largest / std::abs(f);
            f = ComplexFloat(std::min(factor, largest / std::abs(f)) * std::complex<double>(f));
        }
    });
    return isCapped;
}

double lastMeasuredQ(const Reflections& reflections, const Cell& cell)
{
    const Matrix3 toQ = cellAxes(cell).inverse();
    double last = 0.0;
    for (const Reflection& reflection : reflections.list)
        last = std::max(last, (toQ * reflection.hkl.cast<double>()).norm());
    return last;
}

Cell chooseCell(const std::optional<Cell>& given, const Structure& structure, const Reflections& reflections,
                const std::optional<Cell>& indexed, const QString& structurePath)
{
    for (const std::optional<Cell>& cell : {given, structure.cell, reflections.cell, indexed})
        if (cell)
            return *cell;
    if (!structure.atoms.empty())
        throw InputError(structurePath, "has no unit cell, as is usual for NMR and cryo-EM models; it describes a "
                                        "[molecule], or give crystal.cell to repeat it on a lattice");
    throw KeyError("crystal.cell", "missing, and no file gives one; give [a, b, c, α, β, γ] in Å and degrees");
}

} // namespace

Structure UnitCellSource::Origin::read() const
{
    if (sites.empty())
        return file.path.isEmpty() ? Structure() : readStructure(file.path);
    if (!cell)
        throw KeyError("crystal.cell", "missing; crystal.atoms need it, as [a, b, c, α, β, γ] in Å and degrees");
    const Symmetry symmetry = group.isEmpty() ? Symmetry() : spaceGroup(group, *cell, "crystal.space_group");
    if (!fitsCell(symmetry, *cell, 1e-4)) {
        const auto [a, b, c, alpha, beta, gamma] = constrained(*cell, symmetry);
        throw KeyError("crystal.cell", "it lacks the symmetry of " + symmetry.name +
                                           withNumbers("; give one such as [%1, %2, %3, %4, %5, %6], or a lower group",
                                                       a, b, c, alpha, beta, gamma));
    }
    constexpr size_t mostCompared = 50;
    Structure structure = structureOfSites(*cell, symmetry, sites);
    if (const auto clash = sites.size() <= mostCompared ? clashingSites(structure) : std::nullopt)
        structure.report.notes.push_back(
            {withNumbers("Atoms %1 and %2 lie on one site of this space group, and both count. Move or remove one, or "
                         "share the site by their occupancies.",
                         clash->first + 1, clash->second + 1),
             true});
    return structure;
}

UnitCellSource::Inputs::Inputs(const CrystalSettings& settings, const Radiation& radiation, double neededQMax,
                               double energyEv)
    : structure{FileStamp(settings.structure)}, reflections(settings.reflections), cell(settings.cell),
      indexedCell(settings.indexedCell), constantF(settings.constantF)
{
    if (!settings.atoms.empty())
        structure = {.sites = settings.atoms, .group = settings.spaceGroup, .cell = settings.cell};
    if (constantF) {
        qMax = structure.isEmpty() ? 0.0 : neededQMax; // which may be a centred cell
        return;
    }
    resolutionAngstrom = settings.resolutionAngstrom;
    qMax = neededQMax;
    overallB = settings.overallB;
    if (!settings.reflections.isEmpty())
        return;
    scattering = {&radiation, settings.anomalous ? std::optional(energyEv) : std::nullopt};
    exact = settings.isExact();
    dynamical = settings.method == CrystalMethod::Dynamical;
    absorptive = dynamical && settings.absorption;
    qMax = dynamical ? 0.0 : qMax;
    solventDensity = settings.solventDensity;
    solventB = settings.solventB;
}

std::shared_ptr<const UnitCell> UnitCellSource::get(const CrystalSettings& settings, const Radiation& radiation,
                                                    double qMax, double energyEv)
{
    if (const Inputs inputs(settings, radiation, qMax, energyEv); !m_unitCell || inputs != m_inputs) {
        m_unitCell = std::make_shared<UnitCell>(make(inputs));
        m_inputs = inputs;
    }
    return m_unitCell;
}

std::shared_ptr<const UnitCell> UnitCellSource::standIn(const CrystalSettings& settings, const Radiation& radiation,
                                                        double qMax, double energyEv) const
{
    const Inputs inputs(settings, radiation, qMax, energyEv);
    const bool alike = inputs.structure == m_inputs.structure && inputs.reflections == m_inputs.reflections &&
                       inputs.cell == m_inputs.cell && inputs.indexedCell == m_inputs.indexedCell &&
                       inputs.exact == m_inputs.exact && inputs.dynamical == m_inputs.dynamical &&
                       inputs.scattering.radiation == m_inputs.scattering.radiation && !inputs.constantF &&
                       !m_inputs.constantF;
    constexpr size_t smallTable = 20'000; // which is made anew at once
    return m_unitCell && alike && inputs != m_inputs && m_unitCell->amplitudes.values.size() > smallTable ? m_unitCell
                                                                                                          : nullptr;
}

UnitCell UnitCellSource::make(const Inputs& inputs)
{

    if (inputs.structure != m_inputs.structure) { // the new one may never replace these
        m_contents.clear();
        m_atoms.clear();
        m_solvent.clear();
        m_absorptive.clear();
    }
    const bool measured = !inputs.reflections.path.isEmpty();
    const Structure& given =
        *m_structure.get(inputs.structure, [&] { return std::make_shared<Structure>(inputs.structure.read()); });
    const Reflections& reflections = *m_reflections.get({inputs.reflections, inputs.structure}, [&] {
        return std::make_shared<Reflections>(measured ? readList(inputs.reflections.path, given) : Reflections());
    });
    const Cell cell = chooseCell(inputs.cell, given, reflections, inputs.indexedCell, inputs.structure.file.path);
    constexpr size_t mostEditable = 500;
    UnitCell unit;
    unit.structure = std::make_shared<Structure>(inCell(given, cell));
    const Structure& structure = *unit.structure;
    if (inputs.structure.sites.empty() && structure.atoms.size() <= mostEditable)
        unit.editable = sitesOf(structure);
    unit.cell = cell;
    unit.phased = !measured && !inputs.constantF;
    const Symmetry centering = given.atoms.empty() ? given.symmetry : Symmetry(); // as a .cell file has it
    unit.firstQ = firstAllowedQ(inputs.constantF ? centering : structure.symmetry, cell);
    unit.spaceGroup = (measured && given.atoms.empty() ? reflections.symmetry : structure.symmetry).name;
    unit.formula = formula(structure);
    unit.density = densityGramsPerCm3(structure);
    unit.material = materialOf(structure);
    unit.synthetic = structure.synthetic && unit.phased;
    unit.elements = unit.phased ? elementsAmong(given.atoms) : std::vector<int>();
    unit.ofStructure = given.report;
    unit.ofReflections = reflections.report;
    Structure described = structure;
    described.symmetry.name = (given.cell ? given.symmetry : reflections.symmetry).name;
    unit.ofStructure.understood = summaryOf(described);
    if (inputs.constantF) {
        unit.amplitudes.values = {float(*inputs.constantF)};
        if (centering.operations.size() > 1)
            unit.amplitudes = centeredConstant(centering, cell, inputs.qMax + roundingQ(cell), *inputs.constantF);
        return unit;
    }
    if (!measured && structure.atoms.empty())
        throw KeyError("crystal.structure",
                       "this file gives a cell but no atoms; add crystal.reflections or crystal.constant_f");
    if (inputs.exact) {
        unit.contents = m_contents.get({inputs.structure, cell}, [&] { return cellContents(structure); });
        unit.contents.scattering = inputs.scattering;
        unit.contents.scattering.solventDensity = inputs.solventDensity;
    }
    const double cutQ = inputs.resolutionAngstrom ? (1.0 + 1e-12) / *inputs.resolutionAngstrom : HUGE_VAL;
    unit.measuredQ = measured ? lastMeasuredQ(reflections, cell) : HUGE_VAL;
    unit.lastQ = std::min(unit.measuredQ, cutQ);
    const double qMax = std::min(inputs.dynamical ? potentialQMax(cell) : inputs.qMax + roundingQ(cell), cutQ);
    unit.amplitudes = measured ? fromList(reflections, centering, cell, qMax) : fromAtoms(inputs, structure, qMax);
    if (inputs.absorptive)
        unit.absorptive = *m_absorptive.get({{inputs.structure, cell, qMax, {}}, inputs.overallB}, [&] {
            return std::make_shared<Amplitudes>(absorptiveAmplitudes(structure, qMax, inputs.overallB));
        });
    unit.isCapped = inputs.overallB != 0.0 && applyOverallB(unit.amplitudes, cell, inputs.overallB);
    if (!std::ranges::all_of(unit.amplitudes.values, [](ComplexFloat f) { return std::isfinite(std::norm(f)); }))
        throw InputError(
            (measured ? inputs.reflections : inputs.structure.file).path,
            "some of its intensities are too large to hold; look for a negative displacement or a stray number");
    return unit;
}

Amplitudes UnitCellSource::fromAtoms(const Inputs& inputs, const Structure& structure, double qMax)
{
    const Cell cell = cellOf(structure);
    Amplitudes table = borderedTable(-highestIndices(cell, qMax), highestIndices(cell, qMax));
    const Amplitudes& atoms = *m_atoms.get({inputs.structure, cell, qMax, inputs.scattering}, [&] {
        return std::make_shared<Amplitudes>(atomAmplitudes(structure, qMax, inputs.scattering));
    });
    if (inputs.solventDensity == 0.0) {
        atoms.forEach([&](const Miller& hkl) { table[hkl] = atoms.at(hkl); });
        return table;
    }
    const Amplitudes& solvent = *m_solvent.get({inputs.structure, cell, qMax, {}}, [&] {
        return std::make_shared<Amplitudes>(solventAmplitudes(structure, qMax));
    });
    const Matrix3 toQ = cellAxes(cell).inverse();
    atoms.forEach([&](const Miller& hkl) {
        const double blurred =
            inputs.solventDensity * std::exp(-inputs.solventB * (toQ * hkl.cast<double>()).squaredNorm() / 4.0);
        table[hkl] = atoms.at(hkl) + float(blurred) * solvent.at(hkl);
    });
    return table;
}

} // namespace fringelight
