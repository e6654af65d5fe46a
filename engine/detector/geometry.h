// CrystFEL's .geom files, and the makers' detectors.
#pragma once

#include "engine/detector/detector.h"

namespace fringelight {

struct Geometry {
    Detector detector;
    bool hasDistance = true; ///< not if the camera length is in a data file; the panels then have their offsets alone
    std::optional<double> energyEv;
};

/// From a file, or "builtin:NAME". Throws InputError.
Geometry readGeometry(const QString& path);

/// A maker's detector, centred on the beam. Throws KeyError if there is none of that name.
Geometry presetGeometry(const QString& name);

/// A .geom for the HDF5 files that we write of this detector.
QString geometryText(const Detector& detector, double energyEv);

} // namespace fringelight
