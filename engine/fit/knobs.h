// The numbers of a scene that fit.refine names.
#pragma once

#include "engine/fit/bravais.h"
#include "engine/scene/parameter.h"

namespace fringelight {

/// One way in which a key may change: one of its numbers, with those that symmetry ties to it.
struct Knob {
    const Parameter* row = nullptr;
    Eigen::VectorXd direction; ///< what a turn of 1 adds to each of the key's numbers

    /// The number that it mainly moves.
    double value(const Scene& scene) const;
    /// Stays within the key's limits. Throws KeyError.
    void turn(Scene& scene, double amount) const;
    /// Whether it moves the spots, rather than changing their shapes or their photons.
    bool moves() const;
    bool isFluence() const { return row->group == "flux"; }
};

/// Gives the scene, from `suggested`, each of those keys that it has left to a file. Throws KeyError.
std::vector<Knob> knobsOf(Scene& scene, const Scene& suggested, const BravaisLattice& lattice);

/// A key as it has been refined.
struct RefinedKey {
    const Parameter* row = nullptr;
    Numbers values;
    Numbers uncertainties; ///< standard ones; 0 for a number that was not free
};

/// Adds the keys of those knobs, or replaces them. The covariance is of the knobs' turns.
void noteRefined(std::vector<RefinedKey>& keys, const Scene& scene, const std::vector<Knob>& knobs,
                 const Eigen::MatrixXd& covariance);

} // namespace fringelight
