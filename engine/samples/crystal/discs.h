// Puts the beams of a slab on a detector, as points or as discs.
#pragma once

#include "engine/sampling/integration.h"
#include "engine/sampling/slab.h"

namespace fringelight {

/// Incident directions on a square grid that covers the cone, with one more node at each end. A parallel beam has one.
std::vector<Incidence> coneGrid(double cone, int side);

/// Whether any of a beam's disc may fall on a panel.
bool landsOn(const Detector& detector, const Slab& slab, const SlabBeam& beam);

class DiscPainter {
public:
    explicit DiscPainter(Compute& compute) : m_compute(compute) {}

    /// The columns of `shares` are the nodes of a coneGrid.
    void paint(const DeviceTarget& target, const Slab& slab, std::span<const SlabBeam> beams, const BeamShares& shares,
               double electrons, Quality quality);
    double expectedMs(const Target& target) const { return m_msPerPixel * double(target.length()); }

private:
    Compute& m_compute;
    DeviceMemory m_discs;
    DeviceMemory m_ofRow;
    DeviceMemory m_shares;
    double m_msPerPixel = HUGE_VAL; ///< in the last draft
};

} // namespace fringelight
