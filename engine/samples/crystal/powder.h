// Powder rings: the mean pattern of one crystal over all orientations.
#pragma once

#include "engine/compute/pacer.h"
#include "engine/samples/crystal/devicecrystal.h"
#include "engine/samples/crystal/radialprofile.h"

namespace fringelight {

/// The pattern depends on |q| alone, so a radial profile is converged first, then averaged over the spectrum and the
/// divergence, and last integrated over each pixel. The profile is kept for as long as it holds.
class Powder : public Integration {
public:
    Powder(Compute& compute, DeviceCrystal& crystal) : m_compute(compute), m_crystal(crystal) {}

    double firstPassMs(const Setup& setup, const Target& target, Quality quality) const override;
    void start(const Setup& setup, const DeviceTarget& target, Quality quality) override;
    Progress step() override;

private:
    struct ProfileKey {
        std::shared_ptr<const UnitCell> unitCell;
        std::array<int, 3> cells{};
        CrystalShape shape = CrystalShape::Box;
        double step = 0.0; ///< of the shells
        double qMax = 0.0;
        double leastQ = 0.0; ///< that counts towards the tolerance
        double tolerance = 0.0;

        bool operator==(const ProfileKey&) const = default;
    };

    static ProfileKey keyOf(const Setup& setup);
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

    const Setup* m_setup = nullptr;
    const DeviceTarget* m_target = nullptr;
    Quality m_quality = Quality::Full;
    int m_ringCount = 0; ///< of the table on the device; 0 until it is there
    double m_ringStep = 0.0;
    size_t m_item = 0;
};

} // namespace fringelight
