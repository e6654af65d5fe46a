// What scattered rays meet between the sample and being counted: air, the beam stop, and the sensor.
#pragma once

#include "engine/scene/physics.h"

namespace fringelight {

struct Sensor {
    SensorMaterial material = SensorMaterial::Silicon;
    double thicknessMm = 0.0;

    bool operator==(const Sensor&) const = default;
};

struct FlightPath {
    std::optional<double> airUpstreamMm; ///< without it there is no air at all
    BeamStop stop;
    std::optional<Sensor> sensor;

    bool operator==(const FlightPath&) const = default;

    /// Whether it does anything to a ray.
    bool isClear() const { return !attenuates() && stop.diameterMm == 0.0; }
    /// Whether what it does depends on the energy.
    bool attenuates() const { return airUpstreamMm || sensor; }
    /// μ of each; 0 if it is not there.
    double airPerMm(const Radiation& radiation, double k) const
    {
        return airUpstreamMm ? air().attenuationPerMm(radiation, k) : 0.0;
    }
    double sensorPerMm(const Radiation& radiation, double k) const
    {
        return sensor ? sensorMaterial(sensor->material).attenuationPerMm(radiation, k) : 0.0;
    }
};

} // namespace fringelight
