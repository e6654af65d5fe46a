// The many spellings of a space group's name. Only symmetry.cpp needs this.
#pragma once

#include <QString>

#include <gemmi/symmetry.hpp>

namespace fringelight {

/// The settings that a Hermann–Mauguin symbol or a number may mean, the usual one first; none if it is unknown. It
/// takes full and short symbols, those of older Tables, brackets or subscripts for screw axes, any way of writing a
/// bar, and the origin or axes as ":2", "origin choice 2", or the ICSD's S, Z, H and R.
std::vector<const gemmi::SpaceGroup*> settingsNamed(const QString& name);

} // namespace fringelight
