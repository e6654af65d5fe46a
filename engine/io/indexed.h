// What indexing programs write: a detector, a beam, and the orientation of a crystal. All is turned into our frame.
#pragma once

#include "engine/io/readers.h"

namespace fringelight {

/// Each has the rows a, b, c in the lab, in Å, at the goniometer's zero.
using Lattices = std::vector<Matrix3>;

Geometry readDialsGeometry(InputFile& file);
Lattices readDialsCrystals(InputFile& file);
Lattices readStreamCrystals(InputFile& file);
Geometry readPoni(InputFile& file);
Geometry readXdsInput(InputFile& file);
Geometry readXparmGeometry(InputFile& file);
Lattices readXparmCrystal(InputFile& file);

} // namespace fringelight
