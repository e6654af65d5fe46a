// Which reflections diffract, and where they go.
#pragma once

#include "engine/sampling/ewaldshell.h"
#include "engine/studies/study.h"

namespace fringelight {

/// A reflection whose central peak the exposure touches.
struct Excitation {
    Miller hkl;
    Vector3 ray;           ///< towards the brightest point of its spot
    double strength = 0.0; ///< |F|², less for one that is only grazed, or a slab's rough share; good for ranking
};

using Excitations = std::vector<Excitation>;

/// One that lands on a panel.
struct Spot {
    Miller hkl;
    int panel = 0;
    Vector2 position; ///< (f, s) on the panel, in pixels
    double strength = 0.0;
    double photons = 0.0; ///< the sample's expected photons in a disc around it, without background or noise
};

/// Those with |q| up to `qMax`, in Å⁻¹. The time grows with its square.
Excitations excitedReflections(const Setup& setup, double qMax);
/// Those that can land on the detector; or if finding them means trying more than about `effort`, the inner ones.
Excitations excitedWithin(const Setup& setup, double effort);
/// The |q| of the last reflection that can land on the detector.
double detectedQMax(const Setup& setup);
/// Without their photons.
std::vector<Spot> landedSpots(const Detector& detector, const Excitations& excited);
/// All spots, as ground truth for `expected`, the experiment's image. Throws KeyError if they are too many.
std::vector<Spot> predictSpots(const Setup& setup, const std::vector<float>& expected);

/// Of mosaic and divergence together, in radians.
double tiltSpread(const Setup& setup);
/// Three columns in q that lead from a reflection to the first zeros of its peak.
Matrix3 peakAxes(const Setup& setup);
/// The angle around a spot that holds its peak and first fringes, and none of its neighbours.
double spotRadius(const Setup& setup, const Miller& hkl);

/// The Excitations, for labels and for the Ewald construction.
Study excitedStudy();

} // namespace fringelight
