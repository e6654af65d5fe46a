// Refines an orientation against the places of spots, and weighs the evidence for it; see docs/fitting.md.
#pragma once

#include "engine/fit/search.h"

namespace fringelight {

/// A spot, and the lattice point that may explain it.
struct Match {
    size_t peak = 0;
    Vector3 indices; ///< on the primitive axes
    Piece piece;
    double probability = 0.0; ///< that it does
};

struct Solution {
    Matrix3 rotation;
    Arrangement arrangement;
    Blur blur;
    std::vector<Match> matches; ///< one for each spot that can tell
    double evidence = 0.0;      ///< the logarithm of how much likelier the spots are with it than at random places

    /// Those that are likelier than not.
    std::vector<Match> explained() const;
    std::vector<Peak> unexplained(const std::vector<Peak>& peaks) const;
    double explainedShare() const { return double(explained().size()) / double(std::max<size_t>(matches.size(), 1)); }
};

/// A way in which the arrangement may be wrong.
struct Freedom {
    Arrangement change;
    double sigma = HUGE_VAL; ///< how many times that change it is expected to be off by
};

/// A step of Gauss and Newton's. The first three numbers are a turn about the lab's axes, and the rest are the
/// freedoms'.
struct Adjustment {
    Eigen::VectorXd step;
    Eigen::MatrixXd covariance;
    double chiSquared = 0.0; ///< for each degree of freedom, before the step
};

/// `offsets` is how far each freedom has been moved so far.
Adjustment adjust(const Solution& solution, const std::vector<Peak>& peaks, const Sweep& sweep,
                  const std::vector<Freedom>& freedoms, const Eigen::VectorXd& offsets, bool turns = true);

/// Indexes the spots while the blur shrinks to what they show. The cell, and the detector's place and tilt, may each
/// give a little.
Solution refined(const Indexing& indexing, const std::vector<Peak>& peaks, Solution start);

/// Gives the spots their indices, and changes nothing else.
Solution indexedAs(Solution solution, const std::vector<Peak>& peaks, const Sweep& sweep);

/// The root mean square distance of the explained spots from their predicted places.
double residualPx(const Solution& solution, const std::vector<Peak>& peaks, const Sweep& sweep);

} // namespace fringelight
