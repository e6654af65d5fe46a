#pragma once

#include "engine/crystal/autosampler.h"
#include "engine/crystal/fixedgrid.h"
#include "engine/crystal/powder.h"

namespace fringelight {

/// The ways in which a crystal's pattern is computed on one device.
class CrystalModel {
public:
    explicit CrystalModel(Compute& compute)
        : m_fixedGrid(compute, m_crystal), m_autoSampler(compute, m_crystal), m_powder(compute, m_crystal)
    {
    }

    Integration& integrationFor(const Scene& scene)
    {
        if (scene.crystal.powder)
            return m_powder;
        if (scene.sampling.mode == SamplingMode::Fixed)
            return m_fixedGrid;
        return m_autoSampler;
    }

private:
    DeviceCrystal m_crystal;
    FixedGrid m_fixedGrid;
    AutoSampler m_autoSampler;
    Powder m_powder;
};

} // namespace fringelight
