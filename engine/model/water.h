#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace fringelight {

constexpr double waterMoleculesPerM3 = 3.3327e28; ///< at 25 °C

/// What liquid water scatters for each molecule, in electrons², at sin θ/λ in Å⁻¹. The amplitudes are read off the
/// curve for water that James Holton distributes with nanoBragg. Past its end they stay at that of ten free electrons.
inline double waterIntensity(double s)
{
    constexpr double step = 0.0125;
    constexpr std::array amplitudes{2.57, 2.57, 2.58, 2.59, 2.62, 2.72, 2.93, 3.26, 3.74, 4.48, 5.57, 6.82, 7.76, 8.00,
                                    7.62, 7.06, 6.75, 6.73, 6.71, 6.42, 5.84, 5.19, 4.69, 4.41, 4.31, 4.31, 4.34, 4.36,
                                    4.36, 4.33, 4.28, 4.21, 4.12, 4.01, 3.89, 3.76, 3.63, 3.50, 3.38, 3.26, 3.16};
    const double place = std::min(s / step, double(amplitudes.size() - 1));
    const auto at = [&](double i) { return amplitudes[size_t(std::clamp(i, 0.0, double(amplitudes.size() - 1)))]; };
    const double i = std::floor(place);
    const double t = place - i;
    const double bend = (1.0 - t) * (at(i - 1) - 2.0 * at(i) + at(i + 1)) + t * (at(i) - 2.0 * at(i + 1) + at(i + 2));
    return std::pow(std::lerp(at(i), at(i + 1), t) - 0.5 * t * (1.0 - t) * bend, 2); // Catmull and Rom's cubic
}

} // namespace fringelight
