// How a frame was simulated, in words.
#pragma once

#include "engine/sampling/experiment.h"

namespace fringelight {

/// A paragraph for a paper.
QString methodsText(const Frame& frame);

} // namespace fringelight
