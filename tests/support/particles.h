#pragma once

#include "engine/samples/particle/scattering.h"
#include "tests/support/fixtures.h"

namespace fringelight {

inline Scene particleScene(double sizeUm, IndexPair index, ParticleMethod method = ParticleMethod::Dipoles)
{
    Scene scene = sceneOf(ParticleSample{.particle = {.sizeUm = sizeUm, .index = {index}, .method = method}});
    scene.physics.beam.wavelengthNm = 500.0;
    scene.physics.detector = {.pixels = {9, 7}, .pixelMm = {20.0, 20.0}, .distanceMm = 100.0};
    scene.physics.sampling = {.mode = SamplingMode::Fixed, .subpixels = 1};
    return scene;
}

inline ScatteringResults scatteringOf(const Scene& scene)
{
    return found<ScatteringResults>(studied(scene), scatteringSubject);
}

/// 2π/λ of that scene, in µm⁻¹.
constexpr double greenK = 4.0 * pi;

/// f towards one direction in the lab, in µm.
inline Eigen::Vector3cd amplitudeTowards(Scene scene, const Vector3& u)
{
    const Vector3 fast = 1e-3 * u.unitOrthogonal();
    const Vector3 slow = u.cross(fast);
    const Vector3 corner = 100.0 * u - (fast + slow) / 2.0;
    scene.physics.detector.panels = {
        {1, 1, corner[0], corner[1], corner[2], fast[0], fast[1], fast[2], slow[0], slow[1], slow[2]}};
    const std::vector<FieldImage> field = renderField(scene);
    return {field[0][0], field[1][0], field[2][0]};
}

inline FieldImage joinedField(const std::vector<FieldImage>& components)
{
    FieldImage all;
    for (const FieldImage& component : components)
        all.insert(all.end(), component.begin(), component.end());
    return all;
}

} // namespace fringelight
