#pragma once

#include "engine/model/experiment.h"
#include "engine/nexus/hdf5.h"

namespace fringelight {

/// Adds the source, beam, detector and sample to an NXentry, as NXmx describes them and DIALS reads them.
void writeInstrument(const hdf5::Node& entry, const Experiment& experiment);

} // namespace fringelight
