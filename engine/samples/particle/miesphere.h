// Mie's solution, tabulated for the device; see kernels/samples/particle/mie.cl.
#pragma once

#include "engine/samples/particle/mie.h"
#include "engine/samples/particle/scatterer.h"

#include <tuple>

namespace fringelight {

class MieSphere : public Scatterer {
public:
    explicit MieSphere(Compute& compute) : m_compute(compute) {}

    bool hasSolved(const ScatteringProblem& /*problem*/) const override { return true; }
    std::optional<Progress> solve(const ScatteringProblem& problem, const Vector2& mix, Quality quality,
                                  Audience audience) override;
    Progress outcome() const override { return {.activity = "Mie's series"}; }
    void farField(const Vector2& mix, const cl::Buffer& rays, size_t count, const cl::Buffer& field) override;
    void nearField(const Vector2& mix, const Region& region, const cl::Buffer& points, size_t count,
                   const cl::Buffer& field) override;
    CrossSections crossSections(const Vector2& mix) override;

private:
    /// The size parameter and the index.
    using Sphere = std::pair<double, std::complex<double>>;

    const MieSeries& series();
    cl::Kernel& kernel(const char* name)
    {
        return m_compute.kernel({.files = {"samples/particle/vectorfield.cl", "samples/particle/mie.cl"}}, name);
    }
    std::array<kernel::RadialRows, 2> tabulateRadial(double nearest, double furthest);

    Compute& m_compute;
    ScatteringProblem m_problem;
    Sphere m_sphere;
    Memo<Sphere, MieSeries> m_series;
    Memo<Sphere, cl_uint> m_steps; ///< of the angles in the table of amplitudes
    Memo<std::tuple<Sphere, double, double>, std::array<kernel::RadialRows, 2>> m_rows; ///< within and outside
    DeviceMemory m_radial;
    DeviceMemory m_amplitudes;
    DeviceMemory m_waves;
};

} // namespace fringelight
