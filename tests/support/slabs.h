#pragma once

#include "tests/support/fixtures.h"

namespace fringelight {

constexpr double slabElectrons = 1e8;

/// 30 nm at 200 kV, on a detector that reaches 1.3 Å⁻¹.
inline Scene siliconSlab(const std::array<int, 3>& zone)
{
    Scene scene = sceneOf(CrystalSettings{.structure = "builtin:silicon", .method = CrystalMethod::Dynamical});
    scene.physics.orientation.zoneAxis = zone;
    scene.physics.beam = {.radiation = &electrons, .voltageKv = 200.0, .photons = slabElectrons};
    scene.physics.detector = {.pixels = {256, 256}, .pixelMm = {0.1, 0.1}, .distanceMm = 400.0};
    return scene;
}

} // namespace fringelight
