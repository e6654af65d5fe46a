// A thin crystal that faces a beam of electrons, and the beams that it sends out; see docs/electrons.md.
#pragma once

#include "engine/sampling/setup.h"
#include <span>

namespace fringelight {

/// An incident direction, as (k_x/k_z, k_y/k_z).
using Incidence = Vector2;

struct SlabBeam {
    Miller hkl = Miller::Zero();
    Vector3 g = Vector3::Zero(); ///< in the lab, in Å⁻¹
    double share = 0.0;          ///< of the electrons, roughly
    double weight = 0.0;         ///< the same, with what leaving it out would change in the others
};

/// The share of the electrons in each beam. A row is a beam, and a column a direction.
using BeamShares = Eigen::ArrayXXf;

class Slab {
public:
    /// Its sample must offer a slab.
    explicit Slab(const Setup& setup);

    double k;
    double thickness; ///< in Å
    double cone;      ///< the tangent of its half angle
    bool scattersOnce;

    Vector3 waveOf(const Incidence& tilt) const { return k * tilt.homogeneous().normalized(); }
    /// U(g) = γ F(−g)/πV in Å⁻², with any absorption. The mean potential only shifts all phases alike, and is left out.
    std::complex<double> potential(const Miller& hkl) const;

    /// How long the way is over which precession and oscillation tilt the beam against the crystal, in radians.
    double sweep() const { return 2.0 * pi * m_precession + m_oscillation.norm(); }
    /// So many tilts, evenly along it.
    std::vector<Incidence> sweptTilts(size_t count) const;

    /// All that could matter: the direct one, and then the others by their weight.
    std::vector<SlabBeam> beams() const;
    /// |U|² (πt)² sinc²(π s t) / k_z (k_z + g_z). The direct beam loses nothing.
    BeamShares singleScattering(std::span<const SlabBeam> beams, std::span<const Incidence> tilts, double depth) const;

private:
    double meanResponse(const Vector3& g, double highest = 0.0) const;

    SlabBeam fedBy(std::span<const SlabBeam> sources, const Miller& hkl, const Vector3& g) const;

    std::shared_ptr<const StructureFactors> m_factors;
    Matrix3 m_lattice; ///< in the lab
    double m_precession;
    Incidence m_oscillation;
    double m_qMax;
    double m_perF;
    double m_perAbsorptive;
};

/// s = (k² − |k + g|²) / 2(k_z + g_z): how far g lies within the Ewald sphere, along z.
inline double excitationError(const Vector3& wave, const Vector3& g)
{
    return -(2.0 * wave + g).dot(g) / (2.0 * (wave.z() + g.z()));
}

/// Of a cell whose beams can be coupled, in Å³.
constexpr double mostDynamicalVolume = 12'000.0;

/// The |g| out to which a slab of that cell has its potential, in Å⁻¹. Throws KeyError if the cell is too large.
double potentialQMax(const Cell& cell);

} // namespace fringelight
