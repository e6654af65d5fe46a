// The spectrum, the tilts and the pixel as one weighted set of coherent exposures.
#pragma once

#include "engine/sampling/quadrature.h"
#include "engine/sampling/setup.h"

namespace fringelight {

struct Tilt {
    Matrix3 turn = Matrix3::Identity(); ///< of the sample, in the lab
    Vector3 beam = Vector3::UnitZ();
    double weight = 1.0;
};

/// Number `index` of the `count` tilts of a fixed grid.
Tilt fixedTilt(const Setup& setup, int index, int count);

/// One plane wave on the sample in one orientation.
struct PlaneWave {
    double k = 0.0;                         ///< 1/λ in vacuum, in Å⁻¹
    Matrix3 rotation = Matrix3::Identity(); ///< from the sample's frame to the lab's
    Vector3 beam = Vector3::UnitZ();
    double fieldAngle = 0.0; ///< of its polarisation, from +x towards +y
    double weight = 1.0;
};

/// Partly polarised light, as one or two waves that do not interfere.
std::vector<QuadratureNode> fieldAnglesOf(const Beam& beam);

/// At the mean photon energy, in the middle of the exposure.
PlaneWave meanWave(const Setup& setup);

struct PlaneWaves {
    PlaneWaves() = default;
    /// Just the mean wave, at each pixel's centre.
    explicit PlaneWaves(const Setup& setup);
    /// The scene's fixed grid, or Gauss's rules for the finest fringes that a sample of its size can have.
    /// Each of the `doublings` makes a particle's wavelengths and tilts twice as dense.
    /// Throws KeyError if those need too many points.
    PlaneWaves(const Setup& setup, const Detector& detector, int doublings = 0);

    PlaneWave mean;
    std::vector<QuadratureNode> subpixels; ///< along either side of a pixel, from its centre
    std::vector<QuadratureNode> lines;     ///< in k
    std::vector<Tilt> tilts;
    std::vector<QuadratureNode> fieldAngles;
    std::optional<double> error; ///< a bound on the share of misplaced photons

    bool needsCheck = false; ///< whether that leaves out resonances, which only denser waves can show

    size_t count() const { return lines.size() * tilts.size() * fieldAngles.size(); }
    PlaneWave operator[](size_t index) const;
};

} // namespace fringelight
