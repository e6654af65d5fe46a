// The parts of the parameter table. A new parameter is one row in one of them, its member in scene.h, and its use.
#pragma once

#include "engine/scene/parameter.h"

namespace fringelight {

using Table = std::vector<Parameter>;

/// Of a list, such as of lines or of panels.
constexpr size_t mostRows = 4096;
constexpr double mostPixels = 1 << 30;

Table crystalRows();
Table orientationRows();
Table beamRows();
Table detectorRows();
Table exposureRows();

/// Whether the spectrum is a band about one energy, rather than lines or a file.
bool hasBand(const Scene& scene);

} // namespace fringelight
