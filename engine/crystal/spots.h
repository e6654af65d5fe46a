#pragma once

#include "engine/model/experiment.h"
#include "engine/structure/structure.h"

namespace fringelight {

/// A reflection that is in diffraction, and lands on a panel.
struct Spot {
    Miller hkl;
    int panel = 0;
    Vector2 position;     ///< (f, s) on the panel, in pixels
    double photons = 0.0; ///< the sample's expected photons in a disc around it, without background or noise
};

/// The reflections whose central peak the exposure touches, as ground truth for `expected`, the experiment's image.
std::vector<Spot> predictSpots(const Experiment& experiment, const std::vector<float>& expected);

} // namespace fringelight
