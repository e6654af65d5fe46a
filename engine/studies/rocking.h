// The rocking curve: a spot's counts as its reflection is turned through diffraction, about the axis at right angles
// to it and to the beam.
#pragma once

#include "engine/studies/study.h"

namespace fringelight {

Study rockingStudy();

} // namespace fringelight
