#include "engine/base/random.h"
#include "engine/io/hdf5.h"
#include "engine/pipeline/methods.h"
#include "engine/studies/alignment.h"
#include "engine/studies/magnifier.h"
#include "engine/studies/readout.h"
#include "engine/studies/spots.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

class TestAnalysis : public QObject {
    Q_OBJECT

private slots:
    void excitedReflectionsAreAllThatASearchFinds()
    {
        Random random(21);
        for (int trial = 0; trial < 20; ++trial) {
            Scene scene = smallScene();
            crystalIn(scene).cells = {3000, 3000, 3000};
            scene.physics.beam.bandwidth = random.uniform(0.01, 0.5);
            setRotation(scene, random.rotation());
            const Experiment experiment = resolved(scene);
            std::set<QString> found;
            for (const Excitation& each : excitedReflections(experiment, 0.4))
                found.insert(indicesText(each.hkl));
            size_t inShell = 0;
            forEachIndex(Miller::Constant(-25), Miller::Constant(25), [&](const Miller& hkl) {
                const Vector3 q = experiment.latticeInLab().inverse() * hkl.cast<double>();
                const double k = q.squaredNorm() / (-2.0 * q.z());
                if (q.norm() < 0.4 && k > experiment.spectrum.lowestK() && k < experiment.spectrum.highestK()) {
                    ++inShell;
                    QVERIFY(found.contains(indicesText(hkl)));
                }
            });
            QCOMPARE_GT(inShell, size_t(0));
            QCOMPARE_LT(double(found.size()), 1.1 * double(inShell) + 3.0);
        }
    }

    void aZoneAxisLiesAlongTheBeamAndAReflectionObeysBragg()
    {
        Random random(5);
        for (int trial = 0; trial < 50; ++trial) {
            Scene scene = smallScene();
            scene.physics.goniometer.startDeg = random.uniform(-90, 90);
            setRotation(scene, random.rotation());
            const Miller indices = (4.0 * random.direction()).array().round().cast<int>();
            const Experiment before = resolved(scene);
            scene.physics.placeSample(turnToZone(before, indices.cast<double>()) *
                                      before.scene.physics.sampleRotation());
            COMPARE_WITHIN((resolved(scene).latticeInLab().transpose() * indices.cast<double>()).normalized().z(), 1.0,
                           1e-12);

            scene.physics.placeSample(alignReflection(before, indices).turn * before.scene.physics.sampleRotation());
            const Vector3 q = resolved(scene).latticeInLab().inverse() * indices.cast<double>();
            COMPARE_WITHIN(2.0 / q.norm() * -q.normalized().z(), evAngstrom / 9000.0, 1e-9); // 2d sin θ = λ
        }
        VERIFY_CONTAINS(refusal([] { turnToBragg(resolved(smallScene()), {90, 0, 0}); }), "raise the energy");
    }

    void indicesAndMatricesAreReadAsPeopleTypeThem()
    {
        for (const QString text : {"1 -1 0", "[1,-1,0]", "1-10", " (1; −1; 0) ", "1\t-1\t0"})
            QCOMPARE(parseIndices(text), Miller(1, -1, 0));
        QCOMPARE(parseIndices("12 0 -10"), Miller(12, 0, -10));
        for (const QString text : {"1 1", "1.5 0 0", "1 2 3 4", "", "0 0 0", "1200"})
            VERIFY_CONTAINS(refusal([&] { parseIndices(text); }), "1 -1 0");

        const Rotation turn = Random(2).rotation();
        QCOMPARE_LT(parseRotation(matrixText(turn)).angularDistance(turn), 1e-10);
        QVERIFY(
            (parseRotation("array([[0., -1., 0.],\r\n [1., 0., 0.], [0., 0., 1.]], dtype=float32)") * Vector3::UnitX())
                .isApprox(Vector3::UnitY()));
        VERIFY_CONTAINS(refusal([] { parseRotation("1 0 0 0 1 0 0 0 -1"); }), "mirror");
        VERIFY_CONTAINS(refusal([] { parseRotation("2 0 0 0 1 0 0 0 1"); }), "no rotation");
        VERIFY_CONTAINS(refusal([] { parseRotation("0,5 0,5 0,5 0,5"); }), "point for decimals");
    }

    void theMagnifierSharesOutEachPixelsPhotons()
    {
        Scene scene = smallScene();
        scene.physics.sampling.subpixels = 24;
        crystalIn(scene).cells = {40, 40, 40};
        scene.look.overlay = {.magnifier = {{0.5, 0.5}}, .magnifiedPx = 8};
        const Findings findings = studied(scene);
        const Box2 region = magnifiedRegion(*findings.frame.experiment->canvas, scene.look.overlay);
        const auto magnified = found<Picture>(findings, magnifierSubject);
        const Image fine = binned({.data = {magnified.values.begin(), magnified.values.end()}, .width = magnifierSide},
                                  magnifierSide / 8);
        Image coarse;
        for (int i = 0; i < 64; ++i)
            coarse.push_back(findings.picture->at(region.min() + Eigen::Vector2i(i % 8, i / 8).cast<double>()) *
                             std::pow(magnifierSide / 8, 2));
        QCOMPARE_LT(misplacedShare(fine, coarse), 0.03);
    }

    void aRockingCurveIsAsWideAsTheMosaic()
    {
        Scene scene = smallScene();
        crystalIn(scene).cells = {1000, 1000, 1000};
        crystalIn(scene).mosaicDeg = 0.4;
        scene.physics.beam.bandwidth = 0.0;
        scene.look.overlay.spot = {3, 1, -2};
        const Curve curve = plotted(scene, rockingSubject);
        const Eigen::Map<const Eigen::ArrayXd> x(curve.x.data(), std::ssize(curve.x));
        const Eigen::Map<const Eigen::ArrayXd> y(curve.traces[0].y.data(), x.size());
        QCOMPARE_LT(std::abs((x * y).sum() / y.sum()), 0.005);
        COMPARE_WITHIN(fwhmPerSigma * std::sqrt((x * x * y).sum() / y.sum()), 0.4, 0.04);
    }

    void theRadialAverageOfWaterPeaksAtItsRing()
    {
        Scene scene = smallScene();
        crystalIn(scene).constantF = 0.0;
        scene.exposure.waterUm = 10.0;
        scene.physics.detector = {.pixels = {200, 200}, .pixelMm = {0.6, 0.6}, .distanceMm = 100.0};
        const Curve curve = plotted(scene, radialSubject);
        const std::vector<double>& y = curve.traces[0].y;
        COMPARE_WITHIN(1.0 / curve.x[std::ranges::max_element(y) - y.begin()], 3.2, 0.04);
        QCOMPARE(csvRows(curve).count('\n'), std::ssize(curve.x));
    }

    void aMeasuredImageTakesTheDetectorsLayout()
    {
        Scene scene = smallScene();
        scene.physics.detector.panels = {{6, 4, -6, 2, 100, 0, 0.2, 0, 0.2, 0, 0},
                                         {6, 4, -4, 2, 100, -0.2, 0, 0, 0, 0.2, 0}};
        const Image data = render(scene).data;
        std::vector<double> frames(data.size(), -1.0);
        for (const double photons : data)
            frames.push_back(7.0 * photons);
        scene.look.measured = {.file = scratchPath("measured.h5"), .frame = 1, .gain = 7.0};
        {
            const hdf5::Node file = hdf5::Node::create(scene.look.measured.file);
            file.array("a_mask", std::vector<int32_t>(48), {8, 6});
            file.array("images", frames, {2, 8, 6});
        }
        const Findings findings = studied(scene);
        for (size_t i = 0; i < findings.picture->values.size(); ++i)
            COMPARE_WITHIN(findings.measured->values[i], findings.picture->values[i], 1e-6);

        scene.look.measured.frame = 2;
        VERIFY_CONTAINS(studied(scene).problem, "2 frame(s)");
        scene.physics.detector.panels.pop_back();
        VERIFY_CONTAINS(studied(scene).problem, "/images is 2 × 8 × 6");
    }

    void theReadoutAndTheMethodsStateKnownValues()
    {
        Scene scene = automatic(smallScene());
        crystalIn(scene) = {.structure = "builtin:rock-salt", .cells = {7, 8, 9}};
        scene.physics.beam = {.wavelengthAngstrom = 1.5406};
        aimAt(scene, resolved(scene).structureFactors().cell, {2, 0, 0});
        const Findings findings = studied(scene);
        const QString line = readout(*findings.frame.experiment, {25.0, 19.0}, findings.picture.get(), nullptr);
        for (const QString part : {"hkl 2 0 0", "d 2.82 Å", "2θ 31.7°", "|q| 0.3546", "|F| 8", "photons"})
            VERIFY_CONTAINS(line, part);
        for (const QString part :
             {"7 × 8 × 9 unit cells", "a = 5.6402 Å", "1.5406 Å", "50 × 38 pixels of 0.3 × 0.3 mm", "tolerance of 1%"})
            VERIFY_CONTAINS(methodsText(findings.frame), part);
    }
};

const bool enrolledAnalysis = enroll<TestAnalysis>("analysis");

} // namespace

} // namespace fringelight

#include "test_analysis.moc"
