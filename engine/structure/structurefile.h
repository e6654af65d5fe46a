#pragma once

#include "engine/structure/structure.h"

namespace fringelight {

/// Reads PDB, mmCIF, small-molecule CIF or CrystFEL's .cell, gzipped or not, or makes "builtin:NAME".
/// Throws InputError.
Structure readStructure(const QString& path);

// The readers behind it, one for each format.
Structure readPdb(const QString& text, const QString& path);
Structure readCif(const QString& text, const QString& path);
Structure readCrystfelCell(const QString& text, const QString& path);
Structure builtinStructure(const QString& name);

} // namespace fringelight
