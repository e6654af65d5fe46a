// The light on a slice.
#pragma once

#include "engine/samples/particle/scatterer.h"
#include "engine/sampling/fieldsampler.h"

namespace fringelight {

/// The field on a slice: a solved particle's own, and the incident one. Its "rays" are points of the lab, in µm.
class NearField : public FieldSource {
public:
    explicit NearField(Compute& compute) : m_compute(compute) {}

    void use(Scatterer& scatterer, Audience audience)
    {
        m_scatterer = &scatterer;
        m_audience = audience;
    }

    bool isPrepared(const Setup& setup, const PlaneWave& wave) const override;
    std::optional<Progress> prepare(const Setup& setup, const PlaneWave& wave, Quality quality) override;
    void evaluate(const cl::Buffer& points, size_t count, const cl::Buffer& field) override;
    double cost(const Setup& setup) const override;
    Progress outcome() const override { return m_part == SlicePart::Incident ? Progress() : m_scatterer->outcome(); }

private:
    Compute& m_compute;
    Scatterer* m_scatterer = nullptr;
    Audience m_audience = Audience::None;
    SlicePart m_part = SlicePart::Total;
    Vector2 m_mix = Vector2::UnitX();
    Region m_region;
    cl_float4 m_surface{}; ///< its normal in the lab and its depth; nothing is below (0, 0, 0, 1)
    DeviceMemory m_waves;
    cl_uint m_waveCount = 0;
};

} // namespace fringelight
