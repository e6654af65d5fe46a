// Gaussian atoms sampled on a grid, for the Fourier transform of a density.
#pragma once

#include "engine/base/algebra.h"

namespace fringelight {

/// A Gaussian density is followed until it has fallen by e to this power, which is to 2e-6.
constexpr double gaussianCutoff = 13.0;

/// Samples, on a grid, the density of one electron whose transform is exp(−sᵀ B s). `center` is in the grid's steps,
/// and only the planes from `lowestU` to `highestU` are visited. `rowAt(u, v, w)` must give a function that takes the
/// values of that row from w on, one after the other.
template <typename RowAt>
void sampleGaussian(const Matrix3& stepsToAngstrom, const Vector3& center, const Matrix3& b, RowAt rowAt,
                    double lowestU = -HUGE_VAL, double highestU = HUGE_VAL)
{
    const Matrix3 m = 4.0 * pi * pi * stepsToAngstrom.transpose() * b.inverse() * stepsToAngstrom; // ρ ∝ exp(−dᵀ m d)
    const double peak = std::sqrt(std::pow(4.0 * pi, 3) / b.determinant());
    const Vector3 extent = (gaussianCutoff * m.inverse().diagonal()).cwiseSqrt();
    const double bend = std::exp(-2.0 * m(2, 2));
    for (int u = int(std::ceil(std::max(center[0] - extent[0], lowestU)));
         u <= std::min(center[0] + extent[0], highestU); ++u) {
        for (int v = int(std::ceil(center[1] - extent[1])); v <= center[1] + extent[1]; ++v) {
            // Along a row the exponent is a parabola, lowest at `middle`, so each value follows from the last.
            Vector3 d(u - center[0], v - center[1], 0.0);
            d[2] = -m.row(2).dot(d) / m(2, 2);
            const double lowest = d.dot(m * d);
            if (lowest >= gaussianCutoff)
                continue;
            const double middle = center[2] + d[2];
            const double half = std::sqrt((gaussianCutoff - lowest) / m(2, 2));
            const int first = int(std::ceil(middle - half));
            double value = peak * std::exp(float(-lowest - m(2, 2) * (first - middle) * (first - middle)));
            double ratio = std::exp(float(-m(2, 2) * (2.0 * (first - middle) + 1.0)));
            auto add = rowAt(u, v, first);
            for (int w = first; w <= middle + half; ++w) {
                add(value);
                value *= ratio;
                ratio *= bend;
            }
        }
    }
}

/// A density's grid has so many points to a period of the wave at qMax.
constexpr double pointsPerPeriod = 3.0;

/// The B to add that makes every atom so wide that such a grid holds it to about 1e-4. The nearest alias of qMax is at
/// 2·qMax, and is weaker by exp(−¾ B·qMax²).
inline double blurFor(double qMax, double sharpestB)
{
    constexpr double leastBQSquared = 11.0;
    return std::max(leastBQSquared / (qMax * qMax) - sharpestB, 0.0);
}

} // namespace fringelight
