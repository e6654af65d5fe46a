// An aperture's far field on one device. kernels/samples/aperture/aperture.cl has the formula.
#pragma once

#include "engine/samples/aperture/aperture.h"
#include "engine/sampling/fieldsampler.h"

namespace fringelight {

class ApertureModel : public Model, public FieldSource {
public:
    explicit ApertureModel(Compute& compute) : m_compute(compute), m_sampler(compute, *this) {}

    Integration& integrationFor(const Setup& /*setup*/, Audience /*audience*/) override { return m_sampler; }

    bool isPrepared(const Setup& /*setup*/, const PlaneWave& /*wave*/) const override { return true; }
    std::optional<Progress> prepare(const Setup& setup, const PlaneWave& wave, Quality quality) override;
    void evaluate(const cl::Buffer& rays, size_t count, const cl::Buffer& field) override;
    double cost(const Setup& setup) const override { return apertureOf(setup).mask ? 600.0 : 200.0; }
    Progress outcome() const override { return {}; }

private:
    Compute& m_compute;
    FieldSampler m_sampler;
    kernel::Aperture m_arguments{};
    const char* m_shape = "";           ///< the kernel's build option
    std::shared_ptr<const Mask> m_mask; ///< whose transform the grid holds
    DeviceMemory m_grid;
};

} // namespace fringelight
