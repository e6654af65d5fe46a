#include "engine/samples/kind.h"

#include "engine/base/text.h"
#include "engine/io/examples.h"

#include <QFileInfo>

#include <numeric>

namespace fringelight {

NexusEntry FrameData::fieldEntry(const QString& path, const QString& units) const
{
    const Experiment& setup = experiment();
    const std::vector<size_t> shape = setup.fillsPlane()
                                          ? std::vector{size_t(setup.plane.height), size_t(setup.plane.width)}
                                          : setup.detector->layout.shape;
    const size_t pixels = std::accumulate(shape.begin(), shape.end(), size_t(1), std::multiplies());
    std::vector<ComplexFloat> values(pixels * field.size());
    const auto copyPixel = [&](size_t inImage, size_t inData) {
        for (size_t i = 0; i < field.size(); ++i)
            values[inData * field.size() + i] = field[i][inImage];
    };
    if (setup.fillsPlane())
        for (size_t pixel = 0; pixel < pixels; ++pixel)
            copyPixel(pixel, pixel);
    else
        setup.detector->forEachPixel(copyPixel);
    hdf5::Shape row(shape.begin(), shape.end());
    row.push_back(field.size());
    return {path, std::move(values), row, units};
}

void changeKind(Scene& scene, const SampleKind& kind)
{
    if (&scene.physics.sample.kind() == &kind)
        return;
    if (const Radiation& usual = kind.usualRadiation();
        usual.optical ? scene.physics.beam.radiation != &usual : scene.isOptical())
        scene = exampleOf(kind);
    scene.physics.sample = kind.defaults();
    scene.series.sweep.clear();
}

void fitDetectorTo(Scene& scene, double spacing)
{
    // A fifth of the spacing as the wavelength keeps the Ewald sphere nearly flat, within what sources offer.
    constexpr double wavelengthsPerSpacing = 5.0;
    constexpr double largestSinTheta = 0.4;
    View& view = scene.look.view;
    view = view.colorsAlone();
    DetectorSettings& detector = scene.physics.detector;
    if (!detector.isSimple())
        return;
    const Radiation& radiation = *scene.physics.beam.radiation;
    const auto [leastEv, mostEv] = radiation.usualEnergiesEv;
    const double energyEv =
        roundedTo(std::clamp(radiation.energyEvOf(wavelengthsPerSpacing / spacing), leastEv, mostEv), 2);
    const double twoTheta = 2.0 * std::asin(std::min(1.0 / (2.0 * spacing * radiation.kOf(energyEv)), largestSinTheta));
    const double radiusMm =
        std::min(detector.pixels[0] * detector.pixelMm[0], detector.pixels[1] * detector.pixelMm[1]) / 2.0;
    parameter("beam.energy_ev").assign(scene, Numbers{energyEv});
    detector.distanceMm = roundedTo(radiusMm / std::tan(twoTheta), 2);
    detector.beamCenterPx.reset();
    detector.twoThetaDeg = 0.0;
}

QString sourceName(const QString& path)
{
    return isBuiltin(path) ? "the built-in " + path.section(':', 1) : QFileInfo(path).fileName();
}

QString choiceWord(const Scene& scene, const QString& key)
{
    const Parameter& row = parameter(key);
    const int index = int(std::get<Numbers>(row.field.get(scene)).front());
    return row.choiceTitles.value(index, QString(row.choices[index]).replace('_', ' '));
}

QString formFactorWords(const Radiation& radiation, bool anomalous)
{
    return QString(&radiation == &neutrons ? " with the bound coherent scattering lengths of "
                                           : " with the form factors of ") +
           radiation.formFactorSource +
           (anomalous ? QStringLiteral(", anomalous scattering after ") + radiation.anomalousSource : "");
}

} // namespace fringelight
