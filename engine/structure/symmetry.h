// Space groups and point groups by the names that files give them.
#pragma once

#include "engine/structure/structure.h"

#include <QStringList>

namespace fringelight {

/// All settings that a Hermann–Mauguin symbol or a number may mean, the usual one first. If some of them fit the cell,
/// just those: so it tells rhombohedral axes from hexagonal ones, and which axis is a monoclinic group's own.
std::vector<Symmetry> spaceGroupsNamed(const QString& name, const Cell& cell);

/// The first of those. Throws InputError at `where` if there is none.
Symmetry spaceGroup(const QString& name, const Cell& cell, const QString& where);

/// From triplets such as "-y, x-y, z+1/3" or "x+.5, y, z", which must form a group. Throws InputError at `where`.
Symmetry spaceGroupOfTriplets(const QStringList& triplets, const QString& where);

Symmetry spaceGroupOfHall(const QString& symbol, const QString& where);

/// By CrystFEL's symbol, such as "4/mmm", "321_H" or "2/m_uab". Throws InputError at `where`.
Symmetry pointGroup(const QString& symbol, const QString& where);

/// The translations of a lattice of type P, A, B, C, I, F, R or H. Throws InputError at `where`.
Symmetry centering(const QString& letter, const QString& where);

/// The matrix that takes hkl to the indices of a twin law such as "k,h,-l"; none if the text is no such law.
std::optional<Matrix3> twinOperator(const QString& law);

/// Whether the symmetry leaves a reflection any intensity.
bool allows(const Symmetry& symmetry, const Miller& hkl);

} // namespace fringelight
