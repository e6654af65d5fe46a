// A scene is a plain value that holds everything a picture depends on. Each member has a row in parameters.cpp,
// which gives its key, its limits and its meaning. Files are named by absolute paths.
#pragma once

#include "engine/scene/cell.h"

#include <QString>

#include <optional>
#include <vector>

namespace fringelight {

struct CrystalSettings {
    QString structure;
    QString reflections;
    std::optional<double> constantF;
    std::optional<Cell> cell;
    std::array<int, 3> cells{10, 10, 10};
    std::optional<double> resolutionAngstrom;
    bool anomalous = false;
    double solventDensity = 0.0; ///< e/Å³
    double solventB = 46.0;      ///< Å²
    double overallB = 0.0;       ///< Å²

    bool operator==(const CrystalSettings&) const = default;
};

struct Orientation {
    std::array<double, 4> quaternion{1.0, 0.0, 0.0, 0.0};
    std::array<double, 3> turnDeg{};

    bool operator==(const Orientation&) const = default;

    /// From the sample's frame to the lab's.
    Rotation rotation() const;
    /// The same quaternion, with the angles that turn the sample further by `turn` about the lab's axes.
    Orientation turned(const Rotation& turn) const;
};

struct BeamSettings {
    std::optional<double> energyEv;
    std::optional<double> wavelengthAngstrom;
    std::optional<double> wavelengthNm;
    std::vector<std::array<double, 2>> lines; ///< wavelength in Å, weight
    double bandwidth = 0.0;
    double fluencePerM2 = 1e24;
    double polarization = 1.0;
    double polarizationAngleDeg = 0.0;
    bool polarizationFactor = true;

    bool operator==(const BeamSettings&) const = default;

    /// The photon energy, in whichever way it was given; for lines, their weighted mean.
    std::optional<double> meanEnergyEv() const;
};

struct DetectorSettings {
    std::array<int, 2> pixels{1024, 1024};
    std::array<double, 2> pixelMm{0.15, 0.15};
    std::optional<double> distanceMm;
    std::optional<std::array<double, 2>> beamCenterPx;
    std::vector<std::array<double, 11>> panels; ///< pixels (2), corner, fast and slow in mm (3 each)
    double beamStopMm = 0.0;

    bool operator==(const DetectorSettings&) const = default;

    /// Whether this is one flat rectangle that faces the beam, rather than a set of panels.
    bool isSimple() const { return panels.empty(); }
    std::array<double, 2> beamCenter() const;
};

enum class SamplingMode { Auto, Fixed };
enum class LatticeFactor { Direct, Table };

struct Sampling {
    SamplingMode mode = SamplingMode::Auto;
    double tolerance = 0.01;
    int subpixels = 4;
    int wavelengths = 10;
    LatticeFactor latticeFactor = LatticeFactor::Direct;

    bool operator==(const Sampling&) const = default;
};

enum class Scale { Linear, SquareRoot, Logarithmic };
enum class ColorMap { Ember, Ocean, Gray, Ink };

struct View {
    Scale scale = Scale::Logarithmic;
    ColorMap colorMap = ColorMap::Ember;
    std::optional<std::array<double, 2>> rangePhotons;
    double zoom = 1.0;
    std::array<double, 2> center{0.5, 0.5};

    bool operator==(const View&) const = default;
};

struct Scene {
    QString title;
    CrystalSettings crystal;
    Orientation orientation;
    BeamSettings beam;
    DetectorSettings detector;
    Sampling sampling;
    View view;

    bool operator==(const Scene&) const = default;
};

/// What the renderer takes: a scene without what only changes its look. Equal requests give equal photons.
struct Request {
    Request() = default;
    explicit Request(Scene whole);

    Scene scene;

    bool operator==(const Request&) const = default;
};

} // namespace fringelight
