// A crystal structure as a CIF of the core dictionary, which VESTA, Mercury and Fringelight read.
#pragma once

#include "engine/structure/structure.h"

namespace fringelight {

QString cifText(const Structure& structure);

} // namespace fringelight
