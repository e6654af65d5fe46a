// One spot of a crystal by itself, and the moments of its picture.
#pragma once

#include "tests/support/fixtures.h"

namespace fringelight {

constexpr Cell spotCell{11.0, 13.0, 17.0, 81.0, 97.0, 108.0};
constexpr double spotF = 50.0;
inline const Vector3 spotIndices(3, -2, 5);

/// A mosaic crystal of 100 µm with one spot in the middle of the detector, towards +x. The settings come before it is
/// aimed.
inline Scene mosaicSpot(const QStringList& settings = {}, double* theta = nullptr)
{
    Scene scene = automatic(smallScene());
    crystalIn(scene) = {.constantF = spotF, .cell = spotCell, .cells = {900, 700, 600}, .sizeUm = 100.0};
    scene.physics.beam = {.energyEv = 10'000.0, .polarizationFactor = false};
    scene.physics.detector = {.pixels = {61, 61}, .pixelMm = {0.05, 0.05}, .distanceMm = 100.0};
    scene.physics.goniometer.axis = {0, 1, 0};
    scene = with(scene, settings);
    const double angle = aimAt(scene, spotCell, spotIndices, 0.0);
    if (theta != nullptr)
        *theta = angle;
    return scene;
}

inline Scene madePerfect(Scene scene)
{
    crystalIn(scene).sizeUm.reset();
    return scene;
}

/// Of the photons, along fast and slow, in pixels. The variances are less a pixel's own.
struct Moments {
    explicit Moments(const Rendered& rendered) : photons(total(rendered.data))
    {
        for (int i = 0; i < std::ssize(rendered.data); ++i) {
            const std::div_t pixel = std::div(i, rendered.width);
            const Eigen::Array2d place(pixel.rem + 0.5, pixel.quot + 0.5);
            mean += rendered.data[i] / photons * place;
            variance += rendered.data[i] / photons * place.square();
        }
        variance -= mean.square() + 1.0 / 12.0;
    }

    double photons;
    Eigen::Array2d mean = Eigen::Array2d::Zero();
    Eigen::Array2d variance = Eigen::Array2d::Zero();
};

} // namespace fringelight
