// Whether a fixed grid of samples can follow a pattern.
#pragma once

#include "engine/base/error.h"
#include "engine/sampling/setup.h"

namespace fringelight {

/// A warning if a fixed grid is too coarse for the sample's fringes.
std::optional<Note> aliasingNote(const Setup& setup);

} // namespace fringelight
