// A mosaic crystal's image, by rays from its reflections: steps 3 to 5 of docs/mosaic.md.
#pragma once

#include "engine/base/stopwatch.h"
#include "engine/compute/pacer.h"
#include "engine/samples/crystal/devicecrystal.h"
#include "engine/samples/crystal/mosaic.h"
#include "engine/sampling/integration.h"

namespace fringelight {

/// Each pass traces an independent replicate of the image, until their mean is within the tolerance. If that would take
/// many, it begins again with more rays in each. A draft is one replicate of few.
class RayTracer : public Integration {
public:
    /// For a perfect crystal, which must be loaded when it starts, it traces only the peaks.
    RayTracer(Compute& compute, const DeviceCrystal& crystal) : m_compute(compute), m_crystal(crystal) {}

    double firstPassMs(const Setup& setup, const Target& target, Quality quality) const override;
    void start(const Setup& setup, const DeviceTarget& target, Quality quality) override;
    Progress step() override;
    /// In the last full image.
    double photons() const { return m_photons; }
    /// Of the last image: how many spots, or parts of them, and how many rays.
    std::map<QString, double> statistics() const
    {
        return {{"spots", double(m_rayBits.size())}, {"rays", m_replicates * m_rays}};
    }

private:
    cl::Kernel& kernel(const char* name);
    void loadSetup(const Setup& setup);
    void prepareSums();
    void allotRays(double error);
    void loadBatch();
    void trace();
    void endReplicate();
    bool refineQuantum(double quanta);
    void judge(const std::vector<cl_float4>& tallies);

    Compute& m_compute;
    const DeviceCrystal& m_crystal;
    Pacer m_pacer;
    double m_msPerPixel = HUGE_VAL; ///< of collecting
    double m_lastImageMs = HUGE_VAL;
    DeviceMemory m_bundles;
    DeviceMemory m_allotments;
    DeviceMemory m_bands;
    DeviceMemory m_profiles;
    DeviceMemory m_tables;
    DeviceMemory m_directions;
    DeviceMemory m_sums;
    DeviceMemory m_touched;
    DeviceMemory m_tallies;
    size_t m_clearedPixels = 0; ///< for so many there are sums, which are 0 unless they are touched
    size_t m_touchedPixels = 0; ///< none from here on is

    std::unique_ptr<const Mosaic> m_mosaic;
    std::vector<Crossing> m_crossings; ///< of that, kept from its draft to its true image
    kernel::Ball m_ball{};
    double m_firstQuantum = 0.0; ///< in the unit of Crossing::photons
    std::optional<size_t> m_loadedBatch;
    std::vector<kernel::Bundle> m_batchBundles; ///< kept, since fresh memory for each frame takes as long as filling it

    const DeviceTarget* m_target = nullptr;
    Quality m_quality = Quality::Full;
    Progress m_progress;
    Stopwatch m_sinceStart;
    std::vector<uint8_t> m_rayBits; ///< for each crossing, in one replicate
    double m_rays = 0.0;
    double m_plannedError = 0.0;
    double m_quantum = 0.0;
    double m_spentRays = 0.0;
    double m_photons = 0.0;
    int m_replicates = 0; ///< that the image is the mean of
    double m_neededReplicates = 2.0;
    size_t m_batch = 0;
    size_t m_item = 0; ///< of the batch: those below are done
    size_t m_itemCount = 0;
};

} // namespace fringelight
