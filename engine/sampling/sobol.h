// Sobol's quasi-random sequence, for the host and for kernels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace fringelight {

constexpr std::size_t sobolDimensions = 16;
using SobolPoint = std::array<uint32_t, sobolDimensions>;

/// For each of an index's 32 bits, what it adds (by exclusive or) to the digits of Sobol's point.
const std::vector<SobolPoint>& sobolDirections();

/// Strictly between 0 and 1 for any index but 0.
std::array<double, sobolDimensions> sobolPoint(uint32_t index);

} // namespace fringelight
