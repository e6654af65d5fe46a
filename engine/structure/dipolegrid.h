// A body as the filled cells of a cubic grid.
#pragma once

#include "engine/base/algebra.h"
#include "engine/base/error.h"

#include <functional>

namespace fringelight {

constexpr size_t mostMaterials = 255;

/// Which cells of a cubic grid hold dipoles. The origin is the middle of its box. It stores nothing for a cell, so
/// that a grid can be refused before it takes any time.
struct DipoleGrid {
    Eigen::Vector3i size = Eigen::Vector3i::Ones();
    int materials = 1;
    double volume = 0.0; ///< of the true shape, in cells; the spacing is corrected so that the dipoles have that volume
    /// From 1 on; 0 for an empty cell.
    std::function<int(const Eigen::Vector3i&)> materialAt;
    Report report; ///< if it is from a file

    Vector3 middle() const { return (size.cast<double>().array() - 1.0) / 2.0; }
};

} // namespace fringelight
