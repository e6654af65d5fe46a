// How the rays of a crossing are drawn: step 2 of docs/mosaic.md.
#pragma once

#include "engine/samples/crystal/mosaic.h"
#include "kernels/arguments.h"

namespace fringelight {

kernel::Bundle bundleOf(const Mosaic& mosaic, const Crossing& crossing);

} // namespace fringelight
