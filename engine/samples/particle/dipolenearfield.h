// The field among and around dipoles, summed directly; see kernels/samples/particle/dipolenear.cl.
#pragma once

#include "engine/samples/particle/dipolefarfield.h"
#include "engine/samples/particle/reflection.h"

#include <tuple>

namespace fringelight {

class DipoleNearField {
public:
    explicit DipoleNearField(Compute& compute) : m_compute(compute) {}

    /// As Scatterer::nearField.
    void evaluate(const Radiator& radiator, const cl::Buffer& materials, const Region& region, const cl::Buffer& points,
                  size_t count, const cl::Buffer& field);

private:
    /// The mirror and k; the least Z, and the steps of ρ and of Z.
    using TableKey = std::tuple<Mirror, double, double, std::pair<int, int>, std::pair<int, int>>;

    /// Returns NearDipoles::steps.
    cl_int4 tabulateReflection(const Radiator& radiator, const Region& region, double leastZ);

    Compute& m_compute;
    Memo<TableKey, bool> m_tabulated;
    DeviceMemory m_reflection;
    DeviceMemory m_factors;
};

} // namespace fringelight
