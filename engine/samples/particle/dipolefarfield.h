// The far field of dipoles. Their transform Σ P·exp(−iK·r) is tabulated over K, an axis at a time, and then
// interpolated to about 1e-4; see kernels/samples/particle/dipolefar.cl.
#pragma once

#include "engine/samples/particle/scatterer.h"

namespace fringelight {

/// Moments on a grid, with what they need to radiate.
struct Radiator {
    cl::Buffer moments; ///< three boxes, in units of a cell's volume
    Eigen::Vector3i box = Eigen::Vector3i::Zero();
    double spacingUm = 0.0;
    ScatteringProblem problem;
};

class DipoleFarField {
public:
    explicit DipoleFarField(Compute& compute) : m_compute(compute) {}

    /// Roughly what the table takes for a box of dipoles so far apart. It grows with their extent in wavelengths.
    static double tableBytes(const ScatteringProblem& problem, const Eigen::Vector3i& box, double spacingUm);

    void tabulate(const Radiator& radiator);
    void evaluate(const cl::Buffer& rays, size_t count, const cl::Buffer& field);

private:
    Compute& m_compute;
    kernel::FarTable m_arguments{};
    std::array<DeviceMemory, 3> m_matrices;
    std::array<DeviceMemory, 3> m_stages; ///< the last is the table
};

} // namespace fringelight
