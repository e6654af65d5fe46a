// The instrument and the sample, as NXmx describes them and DIALS reads them.
#pragma once

#include "engine/detector/detector.h"
#include "engine/detector/flightpath.h"
#include "engine/io/hdf5.h"
#include "engine/radiation/spectrum.h"
#include "engine/scene/scene.h"

namespace fringelight {

struct Instrument {
    Scene scene; ///< with one frame's own values
    Spectrum spectrum;
    std::shared_ptr<const Detector> detector;
    std::optional<Sensor> sensor;
};

/// A DIALS experiment list, as dials.import would make it of so many frames of the HDF5 file at `imagePath`. Unlike
/// that file, it can tell DIALS of the beam's polarisation.
QByteArray dialsExperiments(const Instrument& given, int frames, const QString& imagePath);

/// Adds the source, beam, detector and sample to an NXentry.
void writeInstrument(const hdf5::Node& entry, const Instrument& given);

/// Whether readers should take the frames as a rotation about the goniometer's axis, rather than as stills.
bool isScan(const Scene& scene);

/// Where a scan's angles go; the sample depends on them.
constexpr auto scanAxisPath = "/entry/sample/transformations/omega";

/// Makes a dataset one of NeXus's transformations.
void describeAxis(const hdf5::Node& axis, const QString& type, const Vector3& direction, const QString& dependsOn);

} // namespace fringelight
