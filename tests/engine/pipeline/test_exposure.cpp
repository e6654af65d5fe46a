#include "engine/scene/series.h"
#include "engine/studies/spots.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

/// A single cell, far from a detector of tiny pixels, lights it evenly.
Scene evenScene(double mean, int side)
{
    Scene scene = smallScene();
    crystalIn(scene).cells = {1, 1, 1};
    scene.physics.detector = {.pixels = {side, side}, .pixelMm = {1e-3, 1e-3}, .distanceMm = 1e3};
    scene.physics.sampling = {.mode = SamplingMode::Fixed, .subpixels = 1, .wavelengths = 1};
    crystalIn(scene).constantF = 1e6;
    scene.physics.beam.fluencePerM2 = mean / std::pow(electronRadiusM * 1e6 * 1e-6, 2);
    scene.exposure.noise = true;
    return scene;
}

std::vector<int32_t> wholeCounts(Renderer& renderer)
{
    return std::get<std::vector<int32_t>>(renderer.readRecorded());
}

Image countsOf(const Scene& scene)
{
    Resolver resolver;
    Renderer renderer(testDevice(), resolver);
    renderer.render(Request(scene));
    const std::vector<int32_t> counts = wholeCounts(renderer);
    return {counts.begin(), counts.end()};
}

class TestExposure : public QObject {
    Q_OBJECT

private slots:
    void noiseIsPoissons_data()
    {
        QTest::addColumn<double>("mean");
        for (const double mean : {1e-3, 0.7, 9.9, 10.1, 47.5, 1e3, 1e6, 1e9})
            QTest::addRow("%g", mean) << mean;
    }

    /// Mean, variance and third moment all equal the mean. Each is held to five of its standard errors.
    void noiseIsPoissons()
    {
        QFETCH(const double, mean);
        Scene scene = evenScene(mean, 512);
        const Image counts = countsOf(scene);
        scene.exposure.noise = false;
        const Image expected = render(scene).data;
        COMPARE_WITHIN(expected.front(), mean, 2e-4);
        const auto n = double(counts.size());
        Vector3 moments = Vector3::Zero();
        double odd = 0.0;
        for (size_t i = 0; i < counts.size(); ++i) {
            const double d = counts[i] - expected[i];
            moments += Vector3(d, d * d, d * d * d) / n;
            odd += std::fmod(counts[i], 2.0) / n;
        }
        QCOMPARE_LT(std::abs(moments[0]), 5.0 * std::sqrt(mean / n));
        QCOMPARE_LT(std::abs(moments[1] - mean), 5.0 * std::sqrt((mean + 2.0 * mean * mean) / n));
        QCOMPARE_LT(std::abs(moments[2] - mean),
                    5.0 * std::sqrt((mean + 25.0 * mean * mean + 15.0 * std::pow(mean, 3)) / n));
        QCOMPARE_LT(std::abs(odd - (1.0 - std::exp(-2.0 * mean)) / 2.0), 2.5 / std::sqrt(n));
    }

    void aDarkDetectorStillCounts()
    {
        Resolver resolver;
        Renderer renderer(testDevice(), resolver);
        Scene scene = evenScene(1e-6, 2000);
        scene.series.frames = 50;
        double photons = 0.0;
        for (int frame = 0; frame < 50; ++frame) {
            renderer.render(Request(scene, frame));
            for (const int32_t count : wholeCounts(renderer))
                photons += count;
        }
        COMPARE_WITHIN(photons, 200.0, 4.0 / std::sqrt(200.0));
    }

    void theSeedChoosesTheNoise()
    {
        Scene scene = evenScene(5.0, 32);
        const Image first = countsOf(scene);
        QCOMPARE(countsOf(scene), first);
        scene.exposure.seed = int64_t(1) << 40;
        QVERIFY(countsOf(scene) != first);
    }

    void pixelsSaturate()
    {
        QCOMPARE(countsOf(evenScene(1e12, 4)).front(), 2147483647.0);
        Scene scene = evenScene(1e4, 4);
        scene.exposure.saturationPhotons = 4095.0;
        QCOMPARE(countsOf(scene).front(), 4095.0);
        scene.exposure.noise = false;
        QCOMPARE(render(scene).data.front(), 4095.0);
    }

    /// Forwards, a molecule of water scatters as Z² · ρkTκ = 100 × 0.0635 electrons.
    void waterHasItsRing()
    {
        Scene scene = smallScene();
        crystalIn(scene).constantF = 0.0;
        scene.physics.beam = {.energyEv = 12398.42, .photons = 1e12, .polarizationFactor = false};
        scene.physics.detector = {
            .pixels = {700, 1}, .pixelMm = {0.1, 0.1}, .distanceMm = 100.0, .beamCenterPx = {{0.0, 0.5}}};
        scene.exposure.waterUm = 3.0;
        Image perSteradian = render(scene).data;
        const auto twoTheta = [](ptrdiff_t pixel) { return std::atan((double(pixel) + 0.5) * 1e-3); };
        for (ptrdiff_t i = 0; i < 700; ++i)
            perSteradian[i] /= 1e-6 * std::pow(std::cos(twoTheta(i)), 3);
        COMPARE_WITHIN(0.5 / std::sin(twoTheta(std::ranges::max_element(perSteradian) - perSteradian.begin()) / 2.0),
                       3.2, 0.04);
        COMPARE_WITHIN(perSteradian.front(), 1e12 * 3.333e28 * 3e-6 * electronRadiusM * electronRadiusM * 6.35, 0.06);
    }

    void thePointSpreadHasItsWidthAndKeepsThePhotons()
    {
        Scene scene = automatic(smallScene());
        crystalIn(scene).cells = {50'000, 50'000, 50'000};
        scene.physics.detector = {.pixels = {31, 21}, .pixelMm = {0.02, 0.02}, .distanceMm = 100.0};
        aimAt(scene, crystalIn(scene).cell.value_or(Cell{}), {3, 4, 5});
        const double photons = total(render(scene).data);
        scene.exposure.pointSpreadPx = 6.0;
        const Rendered blurred = render(scene);
        COMPARE_WITHIN(total(blurred.data), photons, 0.002);
        COMPARE_WITHIN(blurred.at(18, 10), blurred.at(15, 10) / 2.0, 0.015);
        COMPARE_WITHIN(blurred.at(15, 7), blurred.at(15, 10) / 2.0, 0.015);
    }

    /// Under uniform rotations each element of the matrix has mean 0 and variance ⅓.
    void shotsVaryAsStated()
    {
        Scene scene = smallScene();
        crystalIn(scene).cells = {1000, 1000, 1000};
        scene.series = {
            .frames = 4000, .orientation = SeriesOrientation::Random, .sizeSpread = 0.3, .energyJitter = 0.002};
        Matrix3 sum = Matrix3::Zero();
        Matrix3 squares = Matrix3::Zero();
        Vector2 variances = Vector2::Zero();
        for (int frame = 0; frame < 4000; ++frame) {
            const Scene shot = sceneOfFrame(Request(scene, frame));
            sum += shot.physics.orientation.rotation().matrix() / 4000.0;
            squares += shot.physics.orientation.rotation().matrix().cwiseAbs2() / 4000.0;
            variances += Vector2(std::log(crystalIn(shot).cells[0] / 1000.0), energyFactor(Request(scene, frame)) - 1.0)
                             .cwiseAbs2() /
                         4000.0;
        }
        QCOMPARE_LT(sum.cwiseAbs().maxCoeff(), 0.04);
        QCOMPARE_LT((squares.array() - 1.0 / 3.0).abs().maxCoeff(), 0.02);
        COMPARE_WITHIN(std::sqrt(variances[0]), 0.3, 0.05);
        COMPARE_WITHIN(std::sqrt(variances[1]), 0.002, 0.05);
    }

    void sweepsRunFromEndToEnd()
    {
        Scene scene = smallScene();
        scene.series = {.frames = 3, .sweep = "crystal.cells[1]", .sweepRange = {2, 200}, .sweepLogarithmic = true};
        QCOMPARE(crystalIn(sceneOfFrame(Request(scene, 1))).cells, (std::array{5, 20, 11}));
        scene.series = {.frames = 3, .sweep = "beam.wavelength_angstrom", .sweepRange = {1, -2}};
        QCOMPARE(sceneOfFrame(Request(scene, 0)).physics.beam.meanEnergyEv(), evAngstrom);
        VERIFY_CONTAINS(refusal([&] { sceneOfFrame(Request(scene, 2)); }), "series.sweep_range");
        VERIFY_CONTAINS(refusal([] { sweptPart("orientation.turn_deg"); }), "which of its numbers");
    }

    void predictedSpotsAreWhereThePhotonsAre()
    {
        for (const double rangeDeg : {0.0, 3.0}) {
            Scene scene = automatic(smallScene());
            crystalIn(scene).cells = {3000, 3000, 3000};
            scene.physics.beam.bandwidth = rangeDeg > 0.0 ? 0.0 : 0.1;
            scene.physics.goniometer.rangeDeg = rangeDeg;
            scene.physics.detector.panels = {{160, 128, 9, 5, 90, 0.3, 0, 0.05, 0.02, 0.3, 0}};
            const Rendered rendered = render(scene);
            const std::vector<Spot> spots =
                predictSpots(rendered.experiment(), {rendered.data.begin(), rendered.data.end()});
            double photons = 0.0;
            int centered = 0;
            for (const Spot& spot : spots) {
                photons += spot.photons;
                centered += rendered.at(int(spot.position.x()), int(spot.position.y())) > 0.5 * spot.photons ? 1 : 0;
            }
            QCOMPARE_GT(spots.size(), 20U);
            QCOMPARE_GT(centered, 0.95 * double(spots.size()));
            COMPARE_WITHIN(photons, total(rendered.data), 0.02);
        }
    }
};

const bool enrolledExposure = enroll<TestExposure>("exposure");

} // namespace
} // namespace fringelight

#include "test_exposure.moc"
