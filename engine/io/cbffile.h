// A frame as the CBF of a PILATUS, which XDS, MOSFLM and DIALS read.
#pragma once

#include "engine/io/nexusinstrument.h"

namespace fringelight {

/// Masked pixels are −1. Throws KeyError if the header cannot describe the detector or the goniometer.
QByteArray cbfBytes(const Instrument& instrument, const Goniometer& goniometer, const std::vector<int32_t>& counts);

/// Whether it is a scan in the other sense than readers of CBF assume.
bool turnsAgainstCbf(const Scene& scene);

} // namespace fringelight
