// A molecule's F(q) on one device, by the direct sum or from the grid.
#pragma once

#include "engine/sampling/atomtransform.h"
#include "engine/sampling/fieldsampler.h"

namespace fringelight {

class MoleculeModel : public Model, public FieldSource {
public:
    explicit MoleculeModel(Compute& compute) : m_compute(compute), m_sampler(compute, *this) {}

    Integration& integrationFor(const Setup& /*setup*/, Audience audience) override
    {
        m_audience = audience;
        return m_sampler;
    }

    bool isPrepared(const Setup& setup, const PlaneWave& wave) const override;
    std::optional<Progress> prepare(const Setup& setup, const PlaneWave& wave, Quality quality) override;
    void evaluate(const cl::Buffer& rays, size_t count, const cl::Buffer& field) override;
    double cost(const Setup& setup) const override;
    Progress outcome() const override
    {
        return {.activity = m_transform.isGridded() ? "gridded transform" : "direct sum"};
    }

private:
    AtomTransform::Inputs inputsFor(const Setup& setup) const;
    bool prefersGrid(const Setup& setup, const Cluster& cluster) const;
    double pairsPerSecond() const;

    Compute& m_compute;
    FieldSampler m_sampler;
    AtomTransform m_transform;
    Audience m_audience = Audience::None;
    PlaneWave m_wave;
    double m_atomsPerRun = 1.0;
};

} // namespace fringelight
