// The lines of a fine powder. A volume v of it scatters rₑ² · P · v · Σ |F|²/V² · δ(|q| − q_hkl)/(4π q²) into a
// steradian.
#pragma once

#include "engine/structure/structurefactors.h"

namespace fringelight {

struct PowderLine {
    double q = 0.0;        ///< in Å⁻¹
    double strength = 0.0; ///< Σ |F|²/(4π q² V²) over its reflections, in Å⁻⁴
};

using PowderLines = std::vector<PowderLine>;

/// Those up to qMax, in order. Throws KeyError if the structure is no crystal, or has too many.
PowderLines powderLines(const Structure& structure, double qMax, const Radiation& radiation);

} // namespace fringelight
