// Measured reflections, whatever file they came from.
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

} // namespace fringelight
