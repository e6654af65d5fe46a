// Solves a slab's coupled beams on the device; kernels/sampling/bloch.cl has the equations.
#pragma once

#include "engine/compute/pacer.h"
#include "engine/sampling/slab.h"
#include "kernels/arguments.h"

namespace fringelight {

class BlochWaves {
public:
    explicit BlochWaves(Compute& compute) : m_compute(compute) {}

    /// The most beams that it takes.
    size_t mostBeams() const;

    /// The shares of the first `kept` beams will be known at so many evenly spaced `depths`, of which the last is the
    /// slab's thickness. A slab that scatters only once needs no device.
    void start(const Slab& slab, std::span<const SlabBeam> beams, std::span<const Incidence> tilts, size_t depths = 1,
               size_t kept = SIZE_MAX);
    /// Right after start(): the directions from that one on take only so many of the beams.
    void takeFewer(size_t firstDirection, size_t beams);
    /// Works for a few milliseconds, and returns whether it is done.
    bool step();
    double fraction() const;
    /// Once it is done: all directions of the first depth, and then those of the next.
    const BeamShares& shares() const { return m_shares; }
    /// Steps to the end.
    const BeamShares& finish();

private:
    /// Of each row of U, in Å⁻²: Σ|U| bounds how far the coupling moves an eigenvalue, and so does its absorbing part.
    struct RowSums {
        Eigen::ArrayXd whole;
        double mostAbsorbing = 0.0;
    };

    RowSums loadPotential(const Slab& slab, std::span<const SlabBeam> beams);
    void planSeries(const Slab& slab, std::span<const SlabBeam> beams, std::span<const Incidence> tilts, size_t depths);

    Compute& m_compute;
    std::array<Pacer, 2> m_pacers; ///< for single directions, and for tiles of them
    DeviceMemory m_potential;
    DeviceMemory m_reflections;
    std::vector<cl_float4> m_directions; ///< each one's k, and its number of beams
    DeviceMemory m_waves;
    DeviceMemory m_coefficients;
    DeviceMemory m_work;
    DeviceMemory m_results;
    kernel::BlochSeries m_series{};
    size_t m_tileSize = 1;
    size_t m_tiles = 0;
    size_t m_steps = 0;
    size_t m_nextTile = 0;
    size_t m_nextStep = 0;
    BeamShares m_shares;
};

} // namespace fringelight
