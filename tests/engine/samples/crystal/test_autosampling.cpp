#include "engine/io/scenefile.h"
#include "engine/samples/crystal/devicecrystal.h"
#include "tests/support/reference.h"

#include <set>

namespace fringelight {
namespace {

/// A fixed grid with five samples to the finest fringe.
Sampling denseSampling(const Scene& scene)
{
    const Experiment experiment = Resolver().resolve(Request(scene));
    const double size =
        experiment.latticeInLab().rowwise().norm().cwiseProduct(toVector(crystalIn(scene).cells)).maxCoeff();
    const double inPixel = size * experiment.spectrum.highestK() * experiment.detector->widestPixelAngle();
    const double inBand =
        size * experiment.detector->scatteringRange().second * experiment.spectrum.bands.front().width;
    return {.mode = SamplingMode::Fixed,
            .subpixels = 24 + int(5.0 * inPixel),
            .wavelengths = inBand > 0.0 ? 24 + int(5.0 * inBand) : 1};
}

Image denseImage(Scene scene)
{
    scene.physics.sampling = denseSampling(scene);
    return render(scene).data;
}

/// A cube, a plate or a needle, up to `most` cells long.
std::array<int, 3> randomSize(Random& random, double most)
{
    const double longest = std::pow(most, random.uniform(0.3, 1.0));
    std::array<int, 3> cells{};
    for (int& count : cells)
        count = 1 + int(random.uniform() < 0.3 ? random.uniform(0, 4) : longest * random.uniform(0.5, 1.0));
    return cells;
}

/// The same panel in pixels half as wide.
Scene halved(Scene scene)
{
    auto& panel = scene.physics.detector.panels.front();
    std::for_each(panel.begin(), panel.begin() + 2, [](double& count) { count *= 2.0; });
    std::for_each(panel.begin() + 5, panel.end(), [](double& step) { step /= 2.0; });
    return scene;
}

class TestAutoSampling : public QObject {
    Q_OBJECT

    /// Holds the estimate to the truth on 50 scenes.
    static void checkEstimates(const std::function<Scene()>& nextScene,
                               const std::function<Image(const Scene&)>& truthOf)
    {
        int within = 0;
        double worstRatio = 0.0;
        for (int i = 0; i < 50; ++i) {
            const Scene scene = automatic(nextScene());
            const Rendered rendered = render(scene);
            const Image truth = truthOf(scene);
            const double error = misplacedShare(rendered.data, truth);
            within += error <= 0.01 && rootError(rendered.data, truth) <= 0.02 ? 1 : 0;
            if (error > 0.01 || error > 1.5 * rendered.frame.progress.error.value_or(0.0))
                qInfo("scene %d is off by %.2g with an estimate of %.2g:\n%s", i, error,
                      rendered.frame.progress.error.value_or(0.0), qPrintable(sceneText(scene, {})));
            worstRatio = std::max(worstRatio, error / rendered.frame.progress.error.value_or(0.0));
            QVERIFY(!rendered.frame.progress.stoppedShort);
        }
        qInfo("%d of 50 within the tolerance; the error is at most %.2f times the estimate", within, worstRatio);
        QCOMPARE_GE(within, 48);
        QCOMPARE_LE(worstRatio, 2.0);
    }

private slots:
    void laueTotal_data()
    {
        QTest::addColumn<int>("cells");
        QTest::addColumn<double>("bandwidth");
        QTest::newRow("ten micrometres") << 8000 << 0.02;
        QTest::newRow("a wide band") << 3000 << 0.2;
        QTest::newRow("the end of the slider") << 100'000 << 0.005;
        QTest::newRow("the limit") << 1'000'000 << 0.02;
    }

    /// A reflection inside a flat band gets fluence · rₑ² · |F|² · NaNbNc / (V · 2k² sin²θ · Δk).
    void laueTotal()
    {
        QFETCH(const int, cells);
        QFETCH(const double, bandwidth);
        Scene scene = automatic(smallScene(), 0.002);
        const Cell cell{11.0, 13.0, 17.0, 81.0, 97.0, 108.0};
        crystalIn(scene) = {.constantF = 50.0, .cell = cell, .cells = {cells, cells, cells}};
        scene.physics.beam = {.energyEv = 9000.0, .bandwidth = bandwidth, .polarizationFactor = false};
        scene.physics.detector.pixels = {17, 17};
        const double theta = aimAt(scene, cell, {3, -2, 5});
        const double k = 9000.0 / evAngstrom;
        const double expected = 1e24 * std::pow(electronRadiusM * 50.0, 2) * std::pow(cells, 3) /
                                (cellAxes(cell).determinant() * 2.0 * std::pow(k * std::sin(theta), 2) * bandwidth * k);
        COMPARE_WITHIN(total(render(scene).data), expected, 0.005);
    }

    void denseGrid_data()
    {
        QTest::addColumn<int>("cells");
        QTest::addColumn<double>("bandwidth");
        QTest::newRow("one cell") << 1 << 0.05;
        QTest::newRow("monochromatic") << 40 << 0.0;
        QTest::newRow("pink") << 25 << 0.03;
    }

    void denseGrid()
    {
        QFETCH(const int, cells);
        QFETCH(const double, bandwidth);
        Scene scene = smallScene();
        crystalIn(scene).cells = {cells, cells, cells};
        scene.physics.beam.bandwidth = bandwidth;
        const Image truth = denseImage(scene);
        for (const double tolerance : {0.01, 0.002}) {
            const Image image = render(automatic(scene, tolerance)).data;
            QCOMPARE_LT(misplacedShare(image, truth), tolerance);
            QCOMPARE_LT(rootError(image, truth), 2.0 * tolerance);
        }
    }

    /// With an axis along the beam, one index hardly changes over a pixel, and the linear model is at its worst.
    void aroundTheBeamOnAZoneAxis()
    {
        Scene scene = smallScene();
        crystalIn(scene) = {.constantF = 10.0, .cell = Cell{40, 40, 40, 90, 90, 90}, .cells = {6, 6, 3000}};
        scene.physics.orientation = {};
        scene.physics.beam.bandwidth = 0.0;
        scene.physics.detector = {.pixels = {24, 24}, .pixelMm = {0.4, 0.4}, .distanceMm = 100.0, .beamStopMm = 0.5};
        Scene dense = scene;
        dense.physics.sampling.subpixels = 200;
        QCOMPARE_LT(misplacedShare(render(automatic(scene)).data, render(dense).data), 0.01);
    }

    void binningChangesNothing()
    {
        Scene coarse = automatic(smallScene());
        crystalIn(coarse).cells = {2000, 2000, 2000};
        coarse.physics.beam.bandwidth = 0.05;
        Scene fine = coarse;
        fine.physics.detector = {
            .pixels = {100, 76}, .pixelMm = {0.15, 0.15}, .distanceMm = 100.0, .beamCenterPx = {{-40.0, -20.0}}};
        QCOMPARE_LT(misplacedShare(render(coarse).data, binned(render(fine), 2)), 0.01);
    }

    void aHugeProteinStaysFinite()
    {
        Scene scene = automatic(smallScene());
        crystalIn(scene) = {
            .structure = "builtin:protein", .cells = {100'000, 100'000, 100'000}, .solventDensity = 0.33};
        scene.physics.detector = {.pixels = {64, 64}, .pixelMm = {0.1, 0.1}, .distanceMm = 200.0};
        const Rendered rendered = render(scene);
        QVERIFY(std::ranges::all_of(rendered.data, [](double photons) { return photons >= 0.0 && photons < 1e30; }));
        QCOMPARE_GT(rendered.at(32, 32), 1e6 * rendered.at(5, 9));
        QVERIFY(!rendered.frame.progress.stoppedShort);
        VERIFY_CONTAINS(rendered.experiment().notes.back().text, "extinction");
    }

    void theFinalImageIsAlwaysTheSame()
    {
        Scene scene = automatic(smallScene());
        crystalIn(scene).cells = {300, 300, 300};
        Resolver resolver;
        Renderer used(testDevice(), resolver);
        used.render(Request(automatic(smallScene())));
        used.start(Request(scene), Audience::Live);
        while (!used.isFinal())
            used.step();
        const std::vector<float> image = used.frame().experiment->detector->toData(used.readImage(), 0.0F);
        QVERIFY(std::ranges::equal(image, render(scene).data));
    }

    /// Sparkle would be spots that the first pass misses, or makes several times too bright.
    void theFirstPassHasEverySpot()
    {
        for (const int cells : {1000, 100'000}) {
            Scene scene = automatic(smallScene());
            crystalIn(scene).cells = {cells, cells, cells};
            scene.physics.beam.bandwidth = 0.05;
            scene.physics.detector = {
                .pixels = {96, 96}, .pixelMm = {0.6, 0.6}, .distanceMm = 100.0, .beamCenterPx = {{-9, -9}}};
            const Image final = render(scene).data;
            Resolver resolver;
            Renderer renderer(testDevice(), resolver);
            renderer.start(Request(scene), Audience::None);
            while (!renderer.hasImage())
                renderer.step();
            const std::vector<float> first = renderer.readImage();
            const double bright = 2e-3 * std::ranges::max(final);
            QCOMPARE_GT(std::ranges::count_if(final, [&](double photons) { return photons > bright; }), 20);
            for (size_t i = 0; i < final.size(); ++i)
                if (final[i] > bright)
                    COMPARE_WITHIN(first[i], final[i], 0.6);
        }
    }

    void estimatesHoldAgainstDenseGrids()
    {
        Random random(4);
        checkEstimates(
            [&] {
                for (;;) { // until the truth is affordable
                    Scene scene = randomScene(random, 24);
                    crystalIn(scene).cells = randomSize(random, 1000);
                    const Sampling dense = denseSampling(scene);
                    if (std::pow(dense.subpixels, 2) * std::max(dense.wavelengths, 3) < 1e6)
                        return scene;
                }
            },
            denseImage);
    }

    /// No grid reaches these sizes, so the truth is a tighter run on other pixels, and therefore other cells and
    /// points.
    void estimatesHoldForLargeCrystals()
    {
        Random random(5);
        checkEstimates(
            [&] {
                Scene scene = randomScene(random, 24);
                crystalIn(scene).cells = randomSize(random, 100'000);
                return scene;
            },
            [](const Scene& scene) { return binned(render(automatic(halved(scene), 0.002)), 2); });
    }
};

const bool enrolledAutoSampling = enroll<TestAutoSampling>("autosampling");

} // namespace
} // namespace fringelight

#include "test_autosampling.moc"
