// The search over all orientations. A spot, the anchor, is given each lattice point that it could be. That leaves the
// spin about the anchor, and the device scores every step of it against the other spots.
#pragma once

#include "engine/compute/compute.h"
#include "engine/fit/bravais.h"
#include "engine/fit/locus.h"

namespace fringelight {

/// What is known before any spot is indexed.
struct Indexing {
    BravaisLattice lattice;
    Arrangement arrangement;
    Sweep sweep;
    double clearLead = 4.0; ///< in evidence, past which another orientation is no rival
};

struct SearchPlan {
    Blur blur;
    size_t anchors = 0;
    double effort = 0.0; ///< orientations times pieces
};

/// Of the strongest peaks, those that tell most come first: the inner ones, which an error of the cell moves least.
std::vector<Peak> mostTelling(const Indexing& indexing, std::vector<Peak> peaks, const Blur& blur);

/// The best few that differ from each other, as rotations from the sample's frame to the lab's.
std::vector<Matrix3> searchOrientations(Compute& compute, const Indexing& indexing, const std::vector<Peak>& telling,
                                        const SearchPlan& plan);

} // namespace fringelight
