// The geometry of a mosaic crystal's reflections in an exposure, or of a perfect crystal's under tilts; see
// docs/mosaic.md. The excitation error here is ε = g_z + g²/2k, in Å⁻¹, which is 0 on the Ewald sphere.
#pragma once

#include "engine/samples/crystal/crystal.h"
#include "engine/sampling/ewaldshell.h"

namespace fringelight {

/// A reflection further than this from diffracting has less than 1e-10 of its photons.
constexpr double reachSigmas = 7.0;

/// One reflection near diffraction, in one band and one wedge of the oscillation.
struct Crossing {
    Vector3 g;          ///< in the lab, at the angle that brings it nearest to diffracting
    double k = 0.0;     ///< and the k of the band that does. These make the reference ray.
    double angle = 0.0; ///< that angle, from the middle of the exposure, in radians
    double from = 0.0;  ///< the wedge, in the same way
    double to = 0.0;
    double strength = 0.0; ///< |F|², times the shares of its band and its domain
    float photons = 0.0F;  ///< roughly, for each unit of fluence · rₑ² · (cells in the crystal)/V
    float pixels = 0.0F;   ///< roughly, that its spot covers
    uint32_t band = 0;
    uint16_t domain = 0;
    uint16_t panel = 0; ///< it is listed once for each that its rays may meet
};

/// A ray's Gaussian variables, in standard deviations: three of δ, two angles of the mosaic, and two of the beam.
using Gaussians = Eigen::Matrix<double, 7, 1>;

/// How those move a crossing's reflection and its ray, to first order.
struct Spread {
    Matrix3 offsets;                   ///< what δ along h, k and l adds to g
    Eigen::Matrix<double, 3, 2> tilts; ///< and the mosaic, within the scattering plane and across it
    Vector3 u;                         ///< the reference ray
    Vector3 across;                    ///< the scattering plane's normal
    Gaussians ofError;                 ///< ∂ε
    Gaussians ofAcross;                ///< ∂u along that normal
    Gaussians ofAlong;                 ///< and within the plane, at a fixed k
    double sigma = 0.0;                ///< of ε, with what second order adds in back reflection
    double peakSigma = 0.0;            ///< and what a perfect crystal's peak adds to that
    Matrix3 reciprocal;                ///< of a perfect crystal, the columns a*, b*, c*
    double error = 0.0;                ///< the reference's ε
    double lever = 0.0;                ///< −∂ε/∂k
    double lowestZ = 0.0;              ///< of g_z, over the wedge
    double highestZ = 0.0;
    double lowestK = 0.0; ///< of those in the band that can diffract
    double highestK = 0.0;
};

/// A panel as the sample sees it.
struct PanelView {
    explicit PanelView(const Panel& panel);

    std::array<Vector3, 4> sides; ///< the inward normals of the planes through the sample and its edges
    Vector3 normal;               ///< away from the sample
    Matrix3 fromLab;              ///< takes a direction to a multiple of (fast, slow, 1)
    double distanceMm = 0.0;

    /// How many pixels along fast and slow a ray along u moves, for each change of u.
    Eigen::Matrix<double, 2, 3> pixelsPerTurn(const Vector3& u) const;
};

struct Mosaic {
    /// Of a perfect crystal it takes only what lies within kernel::peakWindow.
    explicit Mosaic(const Setup& given);

    Setup setup;
    bool isPerfect;
    std::vector<Domain> domains;
    std::vector<PanelView> panels;
    Vector3 axis;
    double halfRange;             ///< of the oscillation, in radians
    double spread;                ///< σ of each of the mosaic's two angles
    Vector2 divergence;           ///< σ along x and y
    std::vector<Matrix3> offsets; ///< for each domain, the columns that one σ of δ along h, k and l adds to g
    double widestOffset = 0.0;
    Vector3 edges;           ///< |a|, |b|, |c|
    Vector3 reciprocalEdges; ///< |a*|, |b*|, |c*|
    double lowestK;
    double highestK;
    double radiusMm;
    double litRadiusMm; ///< of the beam within the ball
    double sensorMm;

    const Band& bandOf(const Crossing& crossing) const { return setup.spectrum.bands[crossing.band]; }
    /// For a perfect crystal, the half widths in indices of the window around a peak at that |q|.
    Vector3 window(double q, const Band& band) const;
    /// How far that goes in Å⁻¹; 0 for a mosaic crystal.
    double windowRadius(double q, const Band& band) const;
    /// How far from 0 the ε of a reflection at that |q| and sin θ can be, for it to give any photons.
    double reach(double q, double sinTheta, const Band& band) const;
    Spread spreadOf(const Crossing& crossing) const;
};

/// Step 1: all that may send photons to the detector. Throws KeyError if they are too many.
std::vector<Crossing> listCrossings(const Mosaic& mosaic);

} // namespace fringelight
