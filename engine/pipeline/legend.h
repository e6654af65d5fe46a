// What the values of a scene's picture are.
#pragma once

#include "engine/sampling/experiment.h"

namespace fringelight {

Legend legendOf(const Scene& scene);

} // namespace fringelight
