// Images of crystals as a detector would record them, to be fitted.
#pragma once

#include "tests/support/fixtures.h"

namespace fringelight {

inline QByteArray npyBytes(const std::vector<float>& pixels, const QString& shape)
{
    const QByteArray header =
        ("{'descr': '<f4', 'fortran_order': False, 'shape': (" + shape + "), }").toLatin1().leftJustified(117) + '\n';
    return QByteArray("\x93NUMPY\x01\x00\x76\x00", 10) + header +
           QByteArray(reinterpret_cast<const char*>(pixels.data()), qsizetype(4 * pixels.size()));
}

inline void addBlob(Rendered& image, const Vector2& center, double photons, double sigma = 0.9)
{
    const auto height = int(image.data.size() / image.width);
    for (int s = std::max(int(center.y()) - 6, 0); s < std::min(int(center.y()) + 7, height); ++s)
        for (int f = std::max(int(center.x()) - 6, 0); f < std::min(int(center.x()) + 7, image.width); ++f)
            image.data[size_t(s) * image.width + f] +=
                photons / (2.0 * pi * sigma * sigma) *
                std::exp(-(Vector2(f + 0.5, s + 0.5) - center).squaredNorm() / (2.0 * sigma * sigma));
}

/// Adds a background and Poisson's noise, and returns the name of a file that holds the result.
inline QString photograph(const Rendered& image, double background, Random& random)
{
    static int count = 0;
    std::vector<float> counts;
    for (const double photons : image.data) {
        const double mean = photons + background;
        double drawn = 0.0;
        if (mean > 30.0)
            drawn = std::round(mean + std::sqrt(mean) * random.normal());
        for (double product = mean > 30.0 ? 0.0 : random.uniform(); product > std::exp(-mean) && mean <= 30.0; ++drawn)
            product *= random.uniform();
        counts.push_back(float(drawn));
    }
    return writeFile(QStringLiteral("photograph%1-.npy").arg(count++ % 4),
                     npyBytes(counts, QStringLiteral("%1, %2").arg(image.data.size() / image.width).arg(image.width)));
}

/// Scaled so that the pixel of that rank has so many photons.
inline Rendered exposed(const Scene& scene, size_t rank = 30, double photons = 400.0)
{
    Rendered image = render(scene);
    Image sorted = image.data;
    const double level =
        std::max(quantile(sorted, 1.0 - double(rank) / double(sorted.size())), 1e-4 * std::ranges::max(image.data));
    for (double& value : image.data)
        value = std::min(value * photons / level, 1e6);
    return image;
}

/// A mosaic crystal with the same F everywhere, on 700² pixels.
inline Scene proteinStill()
{
    Scene scene = sceneOf(CrystalSettings{.constantF = 100.0, .cell = Cell{58.0, 71.0, 93.0, 90.0, 104.0, 90.0}});
    scene.physics.beam.energyEv = 12000.0;
    scene.physics.detector.distanceMm = 200.0;
    return with(scene, {"crystal.cells=60", "crystal.size_um=300", "crystal.mosaic_deg=0.3", "beam.energy_ev=12000",
                        "detector.pixels=700", "detector.pixel_mm=0.2", "detector.distance_mm=200",
                        "orientation.turn_deg=[20,-35,50]", "sampling.tolerance=0.03"});
}

} // namespace fringelight
