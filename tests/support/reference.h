// The crystal's pattern straight from the formula, in double precision. Every device is held to this.
#pragma once

#include "engine/detector/detector.h"
#include "tests/support/fixtures.h"

namespace fringelight {

/// |F|² times the lattice factor, at a point hkl of reciprocal space.
using LatticeSum = std::function<double(const Vector3& hkl)>;

inline double boxFactor(const Vector3& hkl, const std::array<int, 3>& cells)
{
    double factor = 1.0;
    for (int i = 0; i < 3; ++i) {
        const double delta = std::remainder(hkl[i], 1.0);
        factor *= std::pow(delta == 0.0 ? cells[i] : std::sin(cells[i] * pi * delta) / std::sin(pi * delta), 2);
    }
    return factor;
}

/// fluence · rₑ² · Ω · P · Σ weight · scattering, for the point r of a panel.
inline double referenceSample(const Scene& scene, const Matrix3& axes, const Panel& panel, const Vector3& r,
                              const LatticeSum& scattering)
{
    const Beam& beam = scene.physics.beam;
    const Vector3 u = r.normalized();
    const Vector3 e(std::cos(beam.polarizationAngleDeg * degree), std::sin(beam.polarizationAngleDeg * degree), 0.0);
    const double p = 1.0 - (1.0 + beam.degreeOfPolarization()) / 2.0 * std::pow(u.dot(e), 2) -
                     (1.0 - beam.degreeOfPolarization()) / 2.0 * std::pow(u.dot(Vector3::UnitZ().cross(e)), 2);
    const double solidAngle = std::abs(panel.fastMm.cross(panel.slowMm).dot(u)) / r.squaredNorm();

    std::vector<std::array<double, 2>> lines = beam.lines;
    for (int i = 0, n = scene.physics.sampling.wavelengths; beam.energyEv && i < n; ++i)
        lines.push_back({evAngstrom / (*beam.energyEv * (1.0 + beam.bandwidth * ((i + 0.5) / n - 0.5))), 1.0});
    double sum = 0.0;
    double weights = 0.0;
    for (const auto& [wavelength, weight] : lines) {
        sum += weight * scattering(axes * (u - Vector3::UnitZ()) / wavelength);
        weights += weight;
    }
    return beam.fluence() * electronRadiusM * electronRadiusM * solidAngle * (beam.polarizationFactor ? p : 1.0) * sum /
           weights;
}

inline Image referenceImage(const Scene& scene, const Cell& cell, const LatticeSum& scattering)
{
    const Detector detector = detectorOf(scene.physics.detector);
    const Matrix3 axes = cellAxes(cell) * scene.physics.orientation.rotation().matrix().transpose();
    const int n = scene.physics.sampling.subpixels;
    Image image(detector.layout.count());
    for (const Panel& panel : detector.panels) {
        for (int s = 0; s < panel.height * n; ++s) {
            for (int f = 0; f < panel.width * n; ++f) {
                const int column = f / n;
                const int row = s / n;
                if (panel.at(column + 0.5, row + 0.5).head<2>().norm() >= scene.physics.detector.beamStopMm)
                    image[panel.dataStart + row * detector.layout.stride(0) + column] +=
                        referenceSample(scene, axes, panel, panel.at((f + 0.5) / n, (s + 0.5) / n), scattering) /
                        (n * n);
            }
        }
    }
    return image;
}

/// Of a box with a constant F.
inline Image referenceImage(const Scene& scene)
{
    return referenceImage(scene, crystalIn(scene).cell.value_or(Cell{}), [&](const Vector3& hkl) {
        return std::pow(crystalIn(scene).constantF.value_or(0.0), 2) * boxFactor(hkl, crystalIn(scene).cells);
    });
}

/// A small scene with a constant F, and anything else at random: cell, orientation, spectrum, and a tilted panel
/// anywhere from beside the beam to behind the sample.
inline Scene randomScene(Random& random, int pixels)
{
    const auto logUniform = [&](double low, double high) {
        return std::exp(random.uniform(std::log(low), std::log(high)));
    };
    Scene scene = smallScene();
    crystalIn(scene).cell = Cell{logUniform(10, 60),      logUniform(10, 60),      logUniform(10, 60),
                                 random.uniform(70, 110), random.uniform(70, 110), random.uniform(70, 110)};
    setRotation(scene, random.rotation());
    scene.physics.beam = {.energyEv = logUniform(4000, 12000),
                          .bandwidth = random.uniform() < 0.25 ? 0.0 : logUniform(1e-4, 0.2),
                          .polarization = random.uniform(),
                          .polarizationAngleDeg = random.uniform(0, 180)};
    if (random.uniform() < 0.15)
        scene.physics.beam = {.lines = {{1.5406, 2.0}, {1.5444, 1.0}, {1.39, 0.4}}};
    const double pixelMm = logUniform(0.1, 0.6);
    const double beside = 0.009 * pixels * pixelMm;
    const Rotation arm =
        Eigen::AngleAxisd(random.uniform(0, 2 * pi), Vector3::UnitZ()) *
        Eigen::AngleAxisd(random.uniform() < 0.3 ? beside : random.uniform(beside, 3.0), Vector3::UnitX());
    const Rotation tilt = arm * Eigen::AngleAxisd(random.uniform(0, 0.5), random.direction());
    const Vector3 fast = tilt * Vector3(pixelMm, 0, 0);
    const Vector3 slow = tilt * Vector3(0, pixelMm, 0);
    const Vector3 corner = arm * Vector3(0, 0, 100) - pixels / 2.0 * (fast + slow);
    scene.physics.detector.panels = {{double(pixels), double(pixels), corner.x(), corner.y(), corner.z(), fast.x(),
                                      fast.y(), fast.z(), slow.x(), slow.y(), slow.z()}};
    return scene;
}

} // namespace fringelight
