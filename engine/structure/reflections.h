// Measured reflections, whatever file they came from.
#pragma once

#include "engine/structure/structure.h"

namespace fringelight {

struct Reflection {
    Miller hkl;
    double intensity = 0.0; ///< |F|²; a weak one may be measured as negative
};

/// Reflections as a file lists them, and the symmetry that gives the rest.
struct Reflections {
    std::optional<Cell> cell;
    Symmetry symmetry;
    bool friedel = false;  ///< whether −h −k −l equals h k l, unless it is listed too
    bool isUnique = false; ///< whether its format leaves the symmetry to the structure
    std::vector<Reflection> list;
    QString source; ///< the column that it was read from
    Report report;

    /// Calls `visit(hkl)` for a reflection and all that the symmetry makes equivalent to it.
    template <typename Visit>
    void forEquivalents(const Miller& hkl, Visit visit) const
    {
        for (const SymmetryOperation& operation : symmetry.operations)
            visit(Miller(operation.rotation.transpose() * hkl));
    }
};

/// Each set of equivalent reflections once, with the mean of its intensities, or 0 if that is negative.
Reflections merged(Reflections reflections);

/// Whether a list without symmetry lies on one side of reciprocal space, as one of unique reflections does.
bool seemsPartial(const Reflections& reflections);

} // namespace fringelight
