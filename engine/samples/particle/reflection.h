// The field that a dipole has at another by way of a flat surface, in the units of coupling.h. At a level distance ρ
// and azimuth φ, with Z the sum of the two heights, it is
//   R = [A + B cos 2φ, B sin 2φ, C cos φ;   B sin 2φ, A − B cos 2φ, C sin φ;   −C cos φ, −C sin φ, D].
#pragma once

#include "engine/samples/particle/settings.h"

namespace fringelight {

struct Mirror {
    std::complex<double> index; ///< relative to the medium's
    SurfaceReflection model = SurfaceReflection::Sommerfeld;

    bool operator==(const Mirror&) const = default;
};

/// A, B, C and D for each Z, for one ρ after another. Both lists rise.
std::vector<ComplexFloat> reflectionTable(const Mirror& mirror, double k, const std::vector<double>& rhos,
                                          const std::vector<double>& zs);

} // namespace fringelight
