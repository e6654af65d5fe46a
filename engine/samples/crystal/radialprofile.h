// A powder's profile: |F|² times the lattice factor, averaged over spheres of radius |q|.
#pragma once

#include "engine/structure/structurefactors.h"

#include <span>

namespace fringelight {

/// Points drawn from the lattice factor are placed around every reflection and counted into shells. Each pass is an
/// independent estimate; their scatter is the error.
class RadialProfile {
public:
    /// Of a pass.
    static constexpr size_t pointCount = 1 << 16;

    /// `step` is the thickness of a shell, and `qMax` how far they go, in Å⁻¹. Throws KeyError if that is too far.
    RadialProfile(const StructureFactors& factors, double step, double qMax);

    /// `rows` is what the kernel drawOffsets writes.
    void addPass(std::span<const float> rows);
    int passes() const { return m_passes; }
    /// The share of the photons between two radii that is misplaced, on the scale of `binning` shells. Weak and rough
    /// shells count for more, as in auto sampling. The forward peak is left out.
    double error(double from, double to, double tolerance) const;
    /// For each shell, the sum of the profile over it and all beyond, in electrons² times the cells of the box.
    std::vector<double> outwardSums() const;
    double step() const { return m_step; }

    static constexpr size_t binning = 16;

private:
    struct Source {
        Eigen::Vector3f q; ///< in shells
        float intensity = 0.0F;
        uint32_t points = 1;
    };

    Matrix3 m_toShells;
    double m_step;
    double m_forwardQ;
    std::vector<Source> m_sources;
    std::vector<double> m_sums;    ///< over passes, for each shell
    std::vector<double> m_squares; ///< likewise, for each group of `binning` shells
    int m_passes = 0;
};

} // namespace fringelight
