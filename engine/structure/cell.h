// The geometry of a unit cell.
#pragma once

#include "engine/base/algebra.h"

namespace fringelight {

/// A unit cell: a, b, c in Å, then α, β, γ in degrees.
using Cell = std::array<double, 6>;

/// Whether the six numbers describe a solid of some volume.
bool isPossible(const Cell& cell);

/// The rows a, b, c in the sample's frame, in Å: a along x, b in the xy plane. hkl = axes · q.
Matrix3 cellAxes(const Cell& cell);
/// Of any three rows.
Cell cellOfAxes(const Matrix3& axes);

} // namespace fringelight
