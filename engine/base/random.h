// Seeded random numbers, directions and rotations.
#pragma once

#include "engine/base/algebra.h"

#include <random>

namespace fringelight {

/// Random numbers that depend only on the seeds. The standard fixes its generators but not its distributions, so
/// those are written out here.
class Random {
public:
    explicit Random(uint64_t seed, uint32_t purpose = 0, uint32_t frame = 0)
    {
        std::seed_seq seeds{uint32_t(seed), uint32_t(seed >> 32U), purpose, frame};
        m_generator.seed(seeds);
    }

    double uniform() { return (double(m_generator() >> 11U) + 0.5) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }

    double normal()
    {
        const double radius = std::sqrt(-2.0 * std::log(uniform()));
        return radius * std::cos(2.0 * pi * uniform());
    }

    Vector3 direction() { return Vector3{normal(), normal(), normal()}.normalized(); }

    /// Uniform over all rotations.
    Rotation rotation() { return Rotation{normal(), normal(), normal(), normal()}.normalized(); }

private:
    std::mt19937_64 m_generator{0}; // NOLINT(bugprone-random-generator-seed): seeded above, to be repeatable
};

} // namespace fringelight
