// A perfect crystal's complex far field; see kernels/samples/crystal/field.cl.
#pragma once

#include "engine/samples/crystal/devicecrystal.h"
#include "engine/sampling/fieldsampler.h"

namespace fringelight {

/// It serves the mean wave alone, since intensities have faster methods.
class CrystalField : public FieldSource {
public:
    CrystalField(Compute& compute, DeviceCrystal& crystal) : m_compute(compute), m_crystal(crystal) {}

    bool isPrepared(const Setup& setup, const PlaneWave& /*wave*/) const override
    {
        return m_crystal.isPrepared(setup);
    }
    std::optional<Progress> prepare(const Setup& setup, const PlaneWave& wave, Quality quality) override;
    void evaluate(const cl::Buffer& rays, size_t count, const cl::Buffer& field) override;
    double cost(const Setup& setup) const override;
    Progress outcome() const override { return {}; }

private:
    Compute& m_compute;
    DeviceCrystal& m_crystal;
    Memo<std::shared_ptr<const UnitCell>, cl_uint> m_reflections; ///< how many the table has
    DeviceMemory m_amplitudes;
    bool m_exact = false;
    cl_uint m_count = 0;
    float m_k = 0.0F;
};

} // namespace fringelight
