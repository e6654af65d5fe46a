#include "engine/io/atomrecords.h"

#include "engine/base/error.h"

#include <QRegularExpression>

#include <gemmi/it92.hpp>

namespace fringelight {

Matrix3 symmetric(double m11, double m22, double m33, double m12, double m13, double m23)
{
    return Matrix3{{m11, m12, m13}, {m12, m22, m23}, {m13, m23, m33}};
}

void checkAtom(const Atom& atom, const QString& name, const Locator& locate)
{
    if (!isKnownElement(atom.element))
        throw InputError(locate(name), "atom " + name + " is of an unknown element; give its symbol, from H to Cf");
    if (!atom.positionAngstrom.allFinite() || !atom.b.allFinite() || !std::isfinite(atom.occupancy))
        throw InputError(locate(name), "a position, occupancy or displacement of atom " + name +
                                           " is missing or no number; write it like 0.25");
    if (atom.positionAngstrom.norm() > 1e6 || std::abs(atom.occupancy) > 1e4 || atom.b.norm() > 1e5 ||
        atom.b.trace() < -30.0)
        throw InputError(locate(name),
                         "a position, occupancy or displacement of atom " + name +
                             " is beyond all reason; give at most 100 µm, 10 000, and a B from 0 to 50 000 Å²");
}

std::vector<Atom> atomsOf(const gemmi::Structure& source, const QString& path, const Locator& locate,
                          const Reading& reading, const Assemblies& assemblies)
{
    std::vector<Atom> atoms;
    QStringList chains; // as assemblies name them: by label in mmCIF, and by author in PDB
    if (!source.models.empty()) {
        for (const gemmi::const_CRA entry : source.models.front().all()) {
            const gemmi::Atom& given = *entry.atom;
            const auto& u = given.aniso;
            atoms.push_back({.element = given.element.atomic_number(),
                             .positionAngstrom = {given.pos.x, given.pos.y, given.pos.z},
                             .occupancy = given.occ,
                             .b = u.nonzero() ? Matrix3(uToB * symmetric(u.u11, u.u22, u.u33, u.u12, u.u13, u.u23))
                                              : Matrix3(given.b_iso * Matrix3::Identity())});
            checkAtom(atoms.back(), QString::number(given.serial), locate);
            if (!reading.assembly.isEmpty())
                chains << QString::fromStdString(
                    source.input_format == gemmi::CoorFormat::Pdb ? entry.chain->name : entry.residue->subchain);
        }
    }
    if (reading.alone)
        return reading.assembly.isEmpty() || assemblies.empty()
                   ? atoms
                   : assembled(atoms, chains, assemblies, reading.assembly);

    const size_t deposited = atoms.size();
    for (const gemmi::NcsOp& copy : source.ncs) {
        if (copy.given)
            continue;
        if (atoms.size() + deposited > mostAtoms)
            throw InputError(path, QStringLiteral("has more than %1 atoms, which is the limit").arg(mostAtoms));
        const Eigen::Affine3d move = Eigen::Translation3d(copy.tr.vec.x, copy.tr.vec.y, copy.tr.vec.z) *
                                     Matrix3(Matrix3(&copy.tr.mat.a[0][0]).transpose());
        for (size_t i = 0; i < deposited; ++i)
            atoms.push_back(moved(atoms[i], move));
    }
    return atoms;
}

int elementOf(const QString& type, bool isLabel)
{
    static const QRegularExpression pattern("^[A-Za-z]*");
    const QString letters = pattern.match(type).captured().toUpper();
    const auto number = [](const QString& symbol) { return gemmi::Element(symbol.toStdString()).atomic_number(); };
    const bool isWater = letters == "WAT" || (!isLabel && (letters == "OW" || letters == "OH")); // in minerals
    if (isWater)
        return number("O");
    if (!isLabel)
        return letters.size() > 2 ? 0 : number(letters);
    const int twoLetters = number(letters.left(2));
    return twoLetters != 0 ? twoLetters : number(letters.left(1));
}

bool isKnownElement(int element)
{
    return element > 0 && element < 119 && gemmi::IT92<double>::has(gemmi::Element(element));
}

} // namespace fringelight
