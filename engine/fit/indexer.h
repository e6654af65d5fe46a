// From spots to the orientation that explains them, or to none.
#pragma once

#include "engine/fit/refinement.h"

namespace fringelight {

struct Indexed {
    std::optional<Solution> solution; ///< with a match for each of the peaks that can tell
    std::vector<Matrix3> rivals;      ///< other orientations that explain the same spots as well
    std::vector<Matrix3> tried;       ///< the likeliest first, whether or not any was good enough
};

/// Searches ever more widely, through so many `rounds`, until an orientation explains most spots. `blur` is what the
/// scene expects, and `guess` is tried too.
Indexed indexPeaks(Compute& compute, const Indexing& indexing, const std::vector<Peak>& peaks, const Blur& blur,
                   const Matrix3& guess, size_t rounds = SIZE_MAX);

/// The spots' places do not tell apart the turns of a lattice. This takes the one whose |F| agree best with the spots'
/// photons, and of equals the nearest to the setup's own orientation.
void chooseSetting(Solution& solution, const Indexing& indexing, const std::vector<Peak>& peaks, const Setup& setup);

} // namespace fringelight
