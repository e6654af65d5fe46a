// The instrument and the sample, as NXmx describes them and DIALS reads them.
#pragma once

#include "engine/detector/detector.h"
#include "engine/detector/flightpath.h"
#include "engine/io/hdf5.h"
#include "engine/radiation/spectrum.h"
#include "engine/scene/scene.h"
#include <variant>

namespace fringelight {

struct Instrument {
    Scene scene; ///< with one frame's own values
    Spectrum spectrum;
    std::shared_ptr<const Detector> detector;
    std::optional<Sensor> sensor;
};

/// Numbers for one dataset of the file.
struct NexusEntry {
    QString path;
    std::variant<std::vector<double>, std::vector<float>, std::vector<int32_t>, std::vector<uint8_t>,
                 std::vector<ComplexFloat>>
        values;
    hdf5::Shape shape; ///< of one row, of which there may be any number
    QString units;
    bool constant = false; ///< whether the first frame's one row is the whole dataset
};

/// One frame's wavelength, flux and polarisation. The first two have a row for each frame only if the series varies
/// them.
std::vector<NexusEntry> beamEntries(const Instrument& given);

/// What CXI's readers want besides the data: its version, and the source and the detector in SI units.
void writeCxi(const hdf5::Node& file, const hdf5::Node& entry, const Instrument& given);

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
