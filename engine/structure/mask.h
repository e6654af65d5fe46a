// A flat screen that lets light through in places, as a picture.
#pragma once

#include "engine/base/error.h"

namespace fringelight {

struct Mask {
    static constexpr int mostSide = 512;

    int width = 0;
    int height = 0;
    std::vector<float> transmission; ///< of the amplitude, from 0 to 1, row by row from the top
    Report report;

    float at(int x, int y) const { return transmission[size_t(y) * width + x]; }
};

} // namespace fringelight
