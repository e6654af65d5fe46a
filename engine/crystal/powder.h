#pragma once

#include "engine/compute/pacer.h"
#include "engine/crystal/devicecrystal.h"
#include "engine/crystal/radialprofile.h"

namespace fringelight {

/// The mean pattern of one crystal over all orientations. It depends on |q| alone, so a radial profile is converged
/// first, then averaged over the spectrum and the divergence, and last integrated over each pixel. The profile is kept
/// for as long as it holds.
class Powder : public Integration {
public:
    Powder(Compute& compute, DeviceCrystal& crystal) : m_compute(compute), m_crystal(crystal) {}

    double firstPassMs(const Experiment& experiment, const Detector& detector, Quality quality) const override;
    void start(const Experiment& experiment, const Target& target, Quality quality) override;
    Progress step() override;

private:
    /// The crystal, its cells and shape; the shells' step and reach; the least |q| that counts, and the tolerance.
    using ProfileKey =
        std::tuple<std::shared_ptr<const Crystal>, std::array<int, 3>, Shape, double, double, double, double>;

    static ProfileKey keyOf(const Experiment& experiment);
    cl::Kernel& kernel(const char* name);
    void refineProfile(RadialProfile& profile);
    bool isConverged() const;
    void uploadRings(const RadialProfile& profile);

    Compute& m_compute;
    DeviceCrystal& m_crystal;
    Pacer m_pacer;
    DeviceMemory m_directions;
    DeviceMemory m_points;
    DeviceMemory m_rings;
    ProfileKey m_key;
    std::unique_ptr<RadialProfile> m_profile;
    std::optional<double> m_error;

    const Experiment* m_experiment = nullptr;
    const Target* m_target = nullptr;
    Quality m_quality = Quality::Full;
    int m_ringCount = 0; ///< of the table on the device; 0 until it is there
    double m_ringStep = 0.0;
    size_t m_item = 0;
};

} // namespace fringelight
