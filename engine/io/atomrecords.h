// What the readers of atoms share. What gemmi would read silently as 0 is checked here.
#pragma once

#include "engine/io/assemblies.h"
#include "engine/io/elements.h"
#include "engine/io/readers.h"

#include <gemmi/model.hpp>

namespace fringelight {

constexpr double uToB = 8.0 * pi * pi;

Matrix3 symmetric(double m11, double m22, double m33, double m12, double m13, double m23);

/// The line of the atom with a given serial number or label; 0 if that is not known.
using Locator = std::function<qsizetype(const QString& atom)>;

/// Takes a file's atoms one by one, and says what is odd about them.
class AtomChecker {
public:
    AtomChecker(InputFile& file, Locator locate) : m_file(file), m_locate(std::move(locate)) {}

    /// Whether the atom of that name is one to keep, which one of an unknown element is not. Throws InputError if its
    /// numbers are impossible.
    bool accepts(const Atom& atom, const QString& name);
    void skipVirtualSite() { ++m_virtualSites; }
    /// With all that were kept. If none of them has an occupancy, each gets 1. Throws InputError if too many were not.
    void finish(std::vector<Atom>& atoms);
    /// "HO1" is holmium or a hydroxyl's hydrogen. Each atom that has a `lighter` element becomes that if the formula
    /// says so or, failing that, if the heavier would have no room.
    void settleElements(Structure& structure, const QStringList& names, const std::vector<int>& lighter,
                        const std::map<int, double>& formula = {});
    /// Warns of atoms that lie on each other, going by their names.
    void checkOverlaps(const Structure& structure, const QStringList& names);

private:
    InputFile& m_file;
    Locator m_locate;
    size_t m_virtualSites = 0;
    size_t m_unknown = 0;
    QString m_firstUnknown;
    QString m_firstOverfull;
};

/// The first model. A crystal gets the copies that its non-crystallographic symmetry leaves to the reader, and a
/// molecule those of its assembly.
std::vector<Atom> atomsOf(const gemmi::Structure& source, InputFile& file, AtomChecker& checker, const Reading& reading,
                          const Assemblies& assemblies);

/// Warns if the symmetry, which stands on that line, is not that of the cell.
void checkGroupAgainstCell(const Symmetry& symmetry, const Cell& cell, InputFile& file, qsizetype line);

} // namespace fringelight
