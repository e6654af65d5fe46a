// A slab's thickness and tilt, from the fringes in its discs; see docs/fitting.md.
#pragma once

#include "engine/compute/compute.h"
#include "engine/io/formats.h"
#include "engine/sampling/setup.h"

namespace fringelight {

struct DiscFit {
    Matrix3 rotation = Matrix3::Identity();
    double thicknessAngstrom = 0.0;
    Vector3 uncertainty = Vector3::Zero(); ///< of the tilts along x and y in radians, and of the thickness
    double explained = 0.0;                ///< the share of the contrast among the discs' pixels
};

/// The setup's orientation must index the discs. Throws KeyError.
DiscFit fitDiscs(Compute& compute, const Setup& setup, const MeasuredImage& image);

} // namespace fringelight
