#pragma once

#include "engine/crystal/autosampler.h"
#include "engine/crystal/fixedgrid.h"

namespace fringelight {

/// The ways in which a crystal's pattern is computed on one device.
class CrystalModel {
public:
    explicit CrystalModel(Compute& compute) : m_fixedGrid(compute, m_intensities), m_autoSampler(compute, m_intensities)
    {
    }

    Integration& integrationFor(const Scene& scene)
    {
        if (scene.sampling.mode == SamplingMode::Fixed)
            return m_fixedGrid;
        return m_autoSampler;
    }

private:
    DeviceIntensities m_intensities;
    FixedGrid m_fixedGrid;
    AutoSampler m_autoSampler;
};

} // namespace fringelight
