// Light as plane waves. Time goes as exp(−iωt).
#pragma once

#include "engine/sampling/planewaves.h"
#include "kernels/arguments.h"

namespace fringelight {

/// field · exp(ik direction·r), with k that of the medium. An evanescent one has a complex direction.
struct Wave {
    Eigen::Vector3cd direction;
    Eigen::Vector3cd field;

    bool operator==(const Wave&) const = default;
};

/// What falls on a particle, in the lab, in two polarisations. Any other is a mix of those.
struct Light {
    double k = 0.0;                         ///< 1/λ in vacuum, in Å⁻¹
    Matrix3 rotation = Matrix3::Identity(); ///< of the sample
    Matrix3 axes = Matrix3::Identity();     ///< columns: the two polarisations, and the beam
    std::array<std::vector<Wave>, 2> waves; ///< a polarisation without any is not solved

    bool operator==(const Light&) const = default;

    std::vector<Wave> mixed(const Vector2& mix) const;
};

/// The axes x̂, ŷ and ẑ, turned the shortest way until ẑ is along the beam.
Matrix3 beamAxes(const Vector3& beam);

/// One plane wave of amplitude 1.
Light plainLight(const PlaneWave& wave);

inline Vector2 mixAt(double fieldAngle)
{
    return {std::cos(fieldAngle), std::sin(fieldAngle)};
}

/// A half-space below z = −height, in the sample's frame.
struct Surface {
    std::complex<double> index; ///< relative to the medium's
    double phaseHeight = 0.0;   ///< k · height
};

/// What waves in the lab become above the surface, in the sample's frame: each with its reflection, or what gets
/// through if it comes from below.
std::vector<Wave> wavesAtSample(const std::vector<Wave>& waves, const Matrix3& rotation,
                                const std::optional<Surface>& surface);

/// With the wave vector in radians for each unit of the kernel's lengths.
std::vector<kernel::Wave> forKernel(const std::vector<Wave>& waves, double wavenumber);

/// The root with Im ≥ 0.
inline std::complex<double> upperRoot(std::complex<double> square)
{
    const std::complex<double> root = std::sqrt(square);
    return root.imag() < 0.0 ? -root : root;
}

} // namespace fringelight
