#include "engine/io/atomrecords.h"

#include "engine/radiation/gemmielement.h"
#include "engine/structure/neighbors.h"
#include <QRegularExpression>

namespace fringelight {

Matrix3 symmetric(double m11, double m22, double m33, double m12, double m13, double m23)
{
    return Matrix3{{m11, m12, m13}, {m12, m22, m23}, {m13, m23, m33}};
}

bool AtomChecker::accepts(const Atom& atom, const QString& name)
{
    constexpr double mostOccupancy = 1.1;
    if (!isKnownElement(atom.element)) {
        if (m_unknown++ == 0)
            m_firstUnknown = name;
        return false;
    }
    if (!atom.positionAngstrom.allFinite() || !atom.b.allFinite() || !std::isfinite(atom.occupancy))
        m_file.refuse(m_locate(name), "a position, occupancy or displacement of atom " + name +
                                          " is missing or no number; write it like 0.25");
    if (atom.positionAngstrom.norm() > 1e6 || std::abs(atom.occupancy) > 1e4 || atom.b.norm() > 1e5 ||
        atom.b.trace() < -30.0)
        m_file.refuse(m_locate(name),
                      "a position, occupancy or displacement of atom " + name +
                          " is beyond all reason; give at most 100 µm, 10 000, and a B from 0 to 50 000 Å²");
    if ((atom.occupancy < 0.0 || atom.occupancy > mostOccupancy) && m_firstOverfull.isEmpty())
        m_firstOverfull = name;
    return true;
}

void AtomChecker::finish(std::vector<Atom>& atoms)
{
    if (m_unknown > 0) {
        const QString first = "atom " + m_firstUnknown + " is of an unknown element";
        if (m_unknown > atoms.size())
            m_file.refuse(m_locate(m_firstUnknown), first + "; give its symbol, from H to Cf");
        m_file.warn(m_locate(m_firstUnknown),
                    first + ", and is left out" + (m_unknown > 1 ? withNumbers(", with %1 more", m_unknown - 1) : ""));
    }
    if (m_virtualSites > 0)
        m_file.remark(0, "a force field's virtual sites are no atoms, which leaves out " +
                             QString::number(m_virtualSites));
    if (!m_firstOverfull.isEmpty())
        m_file.warn(m_locate(m_firstOverfull),
                    "the occupancy of atom " + m_firstOverfull +
                        " is not between 0 and 1, and counts as it stands; the column may hold something else");
    const auto empty = size_t(std::ranges::count(atoms, 0.0, &Atom::occupancy));
    if (empty > 0 && empty == atoms.size()) {
        m_file.warn(0, "every occupancy is 0, as some simulations write it, so each is taken as 1");
        for (Atom& atom : atoms)
            atom.occupancy = 1.0;
    } else if (4 * empty > atoms.size()) {
        m_file.warn(0,
                    withNumbers("%1 of its %2 atoms have an occupancy of 0, and do not scatter", empty, atoms.size()));
    }
}

void AtomChecker::settleElements(Structure& structure, const QStringList& names, const std::vector<int>& lighter,
                                 const std::map<int, double>& formula)
{
    constexpr double reachAngstrom = 2.0;
    constexpr double shortestBond = 0.75; // of the sum of the covalent radii
    if (std::ranges::count(lighter, 0) == std::ssize(lighter))
        return;
    const std::vector<Neighbor> neighbors = nearestNeighbors(structure, reachAngstrom);
    std::map<int, qsizetype> changed; // the first of each element
    for (qsizetype i = 0; i < names.size(); ++i) {
        if (lighter[i] == 0)
            continue;
        int& element = structure.atoms[i].element;
        const size_t other = neighbors[i].atom;
        const int next = lighter[other] != 0 ? lighter[other] : structure.atoms[other].element;
        const bool isNoble = element == 2 || element == 10; // as HE1 and NE2 would be, which have no bonds at all
        const bool isCramped =
            (isNoble && std::isfinite(neighbors[i].angstrom)) ||
            neighbors[i].angstrom < shortestBond * (covalentRadiusAngstrom(element) + covalentRadiusAngstrom(next));
        if (formula.contains(lighter[i]) != formula.contains(element) ? formula.contains(lighter[i]) : isCramped) {
            changed.try_emplace(element, i);
            element = lighter[i];
        }
    }
    for (const auto& [heavier, i] : changed)
        m_file.remark(m_locate(names[i]),
                      names[i] + " is taken as " + elementSymbol(lighter[i]) + ", not as " + elementSymbol(heavier));
}

void AtomChecker::checkOverlaps(const Structure& structure, const QStringList& names)
{
    const std::vector<Neighbor> neighbors = nearestNeighbors(structure, sameSiteAngstrom);
    const auto first =
        std::ranges::find_if(neighbors, [](const Neighbor& each) { return std::isfinite(each.angstrom); });
    if (first == neighbors.end())
        return;
    const QString& later = names[qsizetype(first->atom)];
    m_file.warn(m_locate(later), "atoms " + names[first - neighbors.begin()] + " and " + later + " lie on each other" +
                                     (structure.symmetry.operations.size() > 1 ? " by the symmetry" : "") +
                                     ", and both count; list each site once, or share its occupancy out");
}

void checkGroupAgainstCell(const Symmetry& symmetry, const Cell& cell, InputFile& file, qsizetype line)
{
    if (!fitsCell(symmetry, cell))
        file.warn(line, "the symmetry of " + symmetry.name +
                            withNumbers(" is not that of the cell (%1, %2, %3 Å, %4°, %5°, %6°), so its copies come "
                                        "out distorted; check the group, its setting and the cell",
                                        cell[0], cell[1], cell[2], cell[3], cell[4], cell[5]));
}

std::vector<Atom> atomsOf(const gemmi::Structure& source, InputFile& file, AtomChecker& checker, const Reading& reading,
                          const Assemblies& assemblies)
{
    std::vector<Atom> atoms;
    QStringList chains; // as assemblies name them: by label in mmCIF, and by author in PDB
    if (!source.models.empty()) {
        for (const gemmi::const_CRA entry : source.models.front().all()) {
            const gemmi::Atom& given = *entry.atom;
            const auto& u = given.aniso;
            const Atom atom{.element = fromGemmi(given.element),
                            .positionAngstrom = {given.pos.x, given.pos.y, given.pos.z},
                            .occupancy = given.occ,
                            .b = u.nonzero() ? Matrix3(uToB * symmetric(u.u11, u.u22, u.u33, u.u12, u.u13, u.u23))
                                             : Matrix3(given.b_iso * Matrix3::Identity())};
            if (atom.element == 0 && isVirtualSite(QString::fromStdString(given.name))) {
                checker.skipVirtualSite();
                continue;
            }
            if (!checker.accepts(atom, QString::number(given.serial)))
                continue;
            atoms.push_back(atom);
            if (!reading.assembly.isEmpty())
                chains << QString::fromStdString(
                    source.input_format == gemmi::CoorFormat::Pdb ? entry.chain->name : entry.residue->subchain);
        }
    }
    checker.finish(atoms);
    if (const QString top = file.lines(1, 3000); (top.contains("ALPHAFOLD") || top.contains("pLDDT")) &&
                                                 !top.contains(QRegularExpression("X-RAY DIFF|ELECTRON MICRO")))
        file.warn(0, "in a predicted model the column of B often holds the confidence, yet it counts as B here");
    if (reading.alone)
        return reading.assembly.isEmpty() || assemblies.empty()
                   ? atoms
                   : assembled(atoms, chains, assemblies, reading.assembly);

    const size_t deposited = atoms.size();
    for (const gemmi::NcsOp& copy : source.ncs) {
        if (copy.given)
            continue;
        if (atoms.size() + deposited > mostAtoms)
            file.refuse(0, QStringLiteral("has more than %1 atoms, which is the limit").arg(mostAtoms));
        const Eigen::Affine3d move = Eigen::Translation3d(copy.tr.vec.x, copy.tr.vec.y, copy.tr.vec.z) *
                                     Matrix3(Matrix3(&copy.tr.mat.a[0][0]).transpose());
        for (size_t i = 0; i < deposited; ++i)
            atoms.push_back(moved(atoms[i], move));
    }
    return atoms;
}

} // namespace fringelight
