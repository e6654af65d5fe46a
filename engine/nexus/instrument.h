#pragma once

#include "engine/model/experiment.h"
#include "engine/nexus/hdf5.h"

namespace fringelight {

/// Adds the source, beam, detector and sample to an NXentry, as NXmx describes them and DIALS reads them.
void writeInstrument(const hdf5::Node& entry, const Experiment& experiment);

/// Whether readers should take the frames as a rotation about the goniometer's axis, rather than as stills.
bool isScan(const Scene& scene);

/// Where a scan's angles go; the sample depends on them.
constexpr auto scanAxisPath = "/entry/sample/transformations/omega";

/// Makes a dataset one of NeXus's transformations.
void describeAxis(const hdf5::Node& axis, const QString& type, const Vector3& direction, const QString& dependsOn);

} // namespace fringelight
