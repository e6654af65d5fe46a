#pragma once

#include "engine/structure/structure.h"

namespace fringelight {

struct Reflection {
    Miller hkl;
    double intensity = 0.0; ///< |F|², never negative
};

/// Reflections as a file lists them, and the symmetry that gives the rest.
struct Reflections {
    std::optional<Cell> cell;
    Symmetry symmetry;
    bool friedel = false; ///< whether −h −k −l equals h k l
    std::vector<Reflection> list;
};

/// Reads MTZ, structure-factor mmCIF, CrystFEL's .hkl or a plain list of h k l F, gzipped or not. Throws InputError.
Reflections readReflections(const QString& path);

/// Three numbers from a file as indices. Throws InputError at `where` unless they are whole and within the limit.
Miller checkedIndices(const Vector3& numbers, const std::function<QString()>& where);

// The readers of text lists.
Reflections readPlainList(const QString& text, const QString& path);
Reflections readCrystfelList(const QString& text, const QString& path);

} // namespace fringelight
