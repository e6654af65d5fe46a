// Structures that need no file.
#pragma once

#include "engine/structure/structure.h"

namespace fringelight {

/// From "builtin:NAME". Only molecules are offered `alone`, without a lattice. Throws KeyError.
Structure builtinStructure(const QString& name, bool alone);

Structure fullerene();
Structure doubleHelix();
Structure icosahedralShell();

} // namespace fringelight
