// A particle in light as a scene describes it. Lengths are in µm, and an index is [re, im].
#pragma once

#include "engine/scene/parameter.h"

#include <QString>

#include <array>
#include <optional>
#include <vector>

namespace fringelight {

using IndexPair = std::array<double, 2>;

enum class ParticleShape { Sphere, CoatedSphere, Ellipsoid, Cylinder, Box, TwoSpheres };
enum class ParticleMethod { Dipoles, Mie };
enum class Polarizability { Ldr, Fcd };
enum class SurfaceReflection { Sommerfeld, Image };

struct Substrate {
    std::optional<IndexPair> index;
    QString indexFile;
    std::optional<double> heightUm;
    SurfaceReflection reflection = SurfaceReflection::Sommerfeld;

    bool operator==(const Substrate&) const = default;

    bool isPresent() const { return index || !indexFile.isEmpty(); }
};

struct ParticleSettings {
    ParticleShape shape = ParticleShape::Sphere;
    double sizeUm = 0.5;
    std::array<double, 2> aspect{1.0, 1.0};
    double core = 0.5;
    double gap = 0.0;
    QString dipoles;
    double dipoleUm = 0.025;
    std::vector<IndexPair> index{{1.5, 0.0}};
    std::vector<IndexPair> indexY;
    std::vector<IndexPair> indexZ;
    QString indexFile;
    double mediumIndex = 1.0;
    ParticleMethod method = ParticleMethod::Dipoles;
    std::optional<int> grid;
    Polarizability polarizability = Polarizability::Ldr;
    double residual = 1e-5;
    int mostIterations = 20'000;
    Substrate substrate;

    bool operator==(const ParticleSettings&) const = default;

    bool is(ParticleShape which) const { return dipoles.isEmpty() && shape == which; }
    /// Whether Mie's series describes it.
    bool isPlainSphere() const
    {
        return is(ParticleShape::Sphere) && indexY.empty() && indexZ.empty() && !substrate.isPresent();
    }
};

/// Where the polar plot and the Mueller matrix are taken.
struct ScatteringPlane {
    double azimuthDeg = 0.0;
    int angles = 721;

    bool operator==(const ScatteringPlane&) const = default;
};

/// The wavelengths of a spectrum.
struct SpectrumSettings {
    std::optional<std::array<double, 2>> rangeNm;
    std::optional<int> points;

    bool operator==(const SpectrumSettings&) const = default;
};

enum class SlicePart { Total, Scattered, Incident };

struct SliceSettings {
    SlicePart part = SlicePart::Total;
    std::array<double, 3> centerUm{};
    std::array<double, 3> turnDeg{};
    std::optional<std::array<double, 3>> fastUm;
    std::optional<std::array<double, 3>> slowUm;
    std::optional<std::array<int, 2>> pixels;

    bool operator==(const SliceSettings&) const = default;
};

/// Apertures are numerical ones.
struct Condenser {
    double aperture = 0.0;
    double obscuration = 0.0;
    std::array<double, 3> focusUm{};
    bool scalar = false;

    bool operator==(const Condenser&) const = default;
};

enum class LightSource { Extended, Point };

struct Microscope {
    double aperture = 0.65;
    double obscuration = 0.0;
    double focusUm = 0.0;
    LightSource source = LightSource::Extended;
    bool darkField = false;
    std::optional<double> fieldUm;
    int pixels = 128;

    bool operator==(const Microscope&) const = default;
};

/// All of a scene that belongs to a particle.
struct ParticleSample {
    static const SampleKind& kind();

    ParticleSettings particle;
    SliceSettings slice;
    Condenser condenser;
    Microscope microscope;
    ScatteringPlane scattering;
    SpectrumSettings spectrum;

    bool operator==(const ParticleSample&) const = default;
};

/// The scene must be of one.
inline const ParticleSample& particleIn(const Scene& scene)
{
    return scene.physics.sample.as<ParticleSample>();
}

/// Whether the scene shows a slice, gives any of its keys, or sweeps one. An HDF5 file then holds it.
bool hasSlice(const Scene& scene);
/// The same of the microscope's image.
bool hasImage(const Scene& scene);

Table particleRows();
Table microscopeRows();

const Kind& particleKind();

} // namespace fringelight
