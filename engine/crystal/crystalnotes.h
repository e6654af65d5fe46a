#pragma once

#include "engine/model/experiment.h"

namespace fringelight {

/// What a user should know about the pattern of this crystal: why it is empty, or where it is not to be trusted.
std::vector<Note> crystalNotes(const Experiment& experiment);

} // namespace fringelight
