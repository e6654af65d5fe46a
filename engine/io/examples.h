// The scenes that come with the program.
#pragma once

#include "engine/scene/scene.h"

namespace fringelight {

/// The first is the one that it opens on.
std::vector<Scene> examples();
std::vector<Scene> lessons();
/// The first example of that kind.
Scene exampleOf(const SampleKind& kind);

} // namespace fringelight
