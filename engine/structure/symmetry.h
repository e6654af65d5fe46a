// Space groups and point groups by the names that files give them.
#pragma once

#include "engine/structure/structure.h"

#include <QStringList>

namespace fringelight {

/// By Hermann–Mauguin symbol or number; the cell tells rhombohedral axes from hexagonal ones.
std::optional<Symmetry> spaceGroupNamed(const QString& name, const Cell& cell);

/// Throws InputError at `where` if there is no such group.
Symmetry spaceGroup(const QString& name, const Cell& cell, const QString& where);

/// From triplets such as "-y, x-y, z+1/3", which must form a group. Throws InputError at `where`.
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
