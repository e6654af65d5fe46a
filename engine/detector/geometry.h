// A detector as a geometry file or its maker describes it, and as a scene then places it.
#pragma once

#include "engine/base/error.h"
#include "engine/detector/detector.h"
#include "engine/detector/flightpath.h"

namespace fringelight {

struct Geometry {
    Detector detector;
    bool hasDistance = true; ///< not if the camera length is in a data file; the panels then have their offsets alone
    std::optional<double> energyEv; ///< of a photon that has its wavelength
    std::optional<double> electronVolts;
    const Radiation* probe = nullptr; ///< if its file names one
    std::optional<Sensor> sensor;     ///< the maker's usual one
    std::optional<double> bandwidth;
    // These two are no part of the detector. They reach a scene only as keys, which the window sets.
    std::optional<Goniometer> goniometer;
    std::optional<double> polarization;
    Report report;

    std::optional<double> energyEvIn(const Radiation& radiation) const;
    /// The one that it names. Else electrons, if it has their voltage or a wavelength that only they commonly have;
    /// else X-rays, if it has a polarisation; else null.
    const Radiation* likelyRadiation() const;
    /// Its panels and pixels, and its distance and energy if it has those.
    QString summary() const;
};

/// A maker's detector, centred on the beam. Throws KeyError if there is none of that name.
Geometry presetGeometry(const QString& name);

/// That of a scene, whose sensor is as thick as the geometry's own unless it says otherwise.
FlightPath flightPathOf(const Physics& physics, const Geometry& geometry);

/// The geometry's panels or, if the settings name none, their own, moved to the distance and swung on the arm.
/// Throws KeyError.
Detector placedDetector(const DetectorSettings& settings, const Geometry& geometry);

} // namespace fringelight
