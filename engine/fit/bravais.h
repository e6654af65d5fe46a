// A crystal's reciprocal lattice in its smallest cell, and the turns that leave it as it is.
#pragma once

#include "engine/sampling/setup.h"

namespace fringelight {

struct BravaisLattice {
    /// The centring is read from the structure factors, so it is found whatever file they come from.
    explicit BravaisLattice(const Lattice& lattice);

    Matrix3 toHkl;              ///< its columns are the hkl of the three shortest reflections that span the lattice
    Matrix3 toQ;                ///< and these their q, in the sample's frame
    std::vector<Matrix3> turns; ///< in the sample's frame

    /// The least angle between two orientations, in radians, of all that are alike for the lattice.
    double misorientation(const Matrix3& one, const Matrix3& other) const;
    /// The q of its points out to `qMax`, the shortest first, and only one of those that the turns exchange.
    std::vector<Vector3> uniquePoints(double qMax, bool firstOrdersOnly) const;
};

} // namespace fringelight
