// A crystal sampled on a regular grid of sub-pixels and wavelengths; see kernels/samples/crystal/fixedgrid.cl. A grid
// that is coarser than the fringes hits or misses peaks by chance.
#pragma once

#include "engine/base/memo.h"
#include "engine/compute/pacer.h"
#include "engine/samples/crystal/devicecrystal.h"

namespace fringelight {

class FixedGrid : public Integration {
public:
    FixedGrid(Compute& compute, DeviceCrystal& crystal) : m_compute(compute), m_crystal(crystal) {}

    double firstPassMs(const Setup& setup, const Target& target, Quality quality) const override;
    void start(const Setup& setup, const DeviceTarget& target, Quality quality) override;
    Progress step() override;

private:
    kernel::Crystal tiltedCrystal() const;
    const cl::Image2D& latticeTable(int axis);

    Compute& m_compute;
    DeviceCrystal& m_crystal;
    std::array<Pacer, 2> m_pacers; ///< for each kind of lattice factor
    std::array<Memo<int, cl::Image2D>, 3> m_tables;
    DeviceMemory m_lines;

    const Setup* m_setup = nullptr;
    const DeviceTarget* m_target = nullptr;
    Quality m_quality = Quality::Full;
    Sampling m_sampling;
    cl_uint m_lineCount = 0;
    int m_tilt = 0;         ///< those below are done
    cl_uint m_subpixel = 0; ///< for this one, those below are done everywhere
    size_t m_item = 0;      ///< and the next few are done below this item
};

} // namespace fringelight
