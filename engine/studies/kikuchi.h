// The map by which a microscopist steers. Diffusely scattered electrons meet a set of planes at the Bragg angle on two
// cones, u·g = ±g²/2k, which cut the detector in nearly straight lines. Their bands cross at the zone axes.
#pragma once

#include "engine/sampling/setup.h"

namespace fringelight {

struct KikuchiLine {
    Miller hkl;            ///< whose spot it passes through when that is at the Bragg angle
    double strength = 0.0; ///< |F| as a share of the strongest line's
    std::vector<Vector3> rays;
};

/// The strongest that pass within an angle of the direction `middle`, with so much of each. Angles are in radians.
std::vector<KikuchiLine> kikuchiLines(const Setup& setup, const Vector3& middle, double within);

struct Zone {
    Miller uvw;
    Vector3 direction;   ///< in the lab
    double offDeg = 0.0; ///< from the beam
};

/// The zones of low indices that can be reached from the beam, the most notable first.
std::vector<Zone> zonesAround(const Setup& setup);

/// Brings a direction of the lab onto the beam: by the holder if the sample has one, and else by the least turn.
void steerTo(Physics& physics, const Vector3& direction);

} // namespace fringelight
