#include "engine/compute/devices.h"
#include "tests/support/reference.h"

namespace fringelight {
namespace {

class TestFixedGrid : public QObject {
    Q_OBJECT

private slots:
    void everyDeviceFollowsTheFormula()
    {
        for (const cl::Device& device : allDevices()) {
            Compute compute(device, plainContext(device));
            Random random(3);
            for (int i = 0; i < 30; ++i) {
                Scene scene = randomScene(random, 21);
                for (int& cells : crystalIn(scene).cells)
                    cells = int(random.uniform(1, 13));
                scene.physics.sampling.subpixels = 1 + i % 3;
                QCOMPARE_LT(rootError(render(scene, compute).data, referenceImage(scene)), 3e-4);
            }
        }
    }

    void theTableIsAccurateAtAnySize_data()
    {
        QTest::addColumn<int>("cells");
        for (const int cells : {1, 2, 7, 100, 1000, 20000})
            QTest::addRow("%d cells", cells) << cells;
    }

    /// Around the direct beam the indices are small, so that their rounding does not hide the table's error.
    void theTableIsAccurateAtAnySize()
    {
        QFETCH(const int, cells);
        Scene scene = smallScene();
        crystalIn(scene).cells = {cells, cells + 1, cells};
        scene.physics.detector = {.pixels = {40, 40}, .pixelMm = {0.5 / cells, 0.5 / cells}, .distanceMm = 100.0};
        scene.physics.sampling.latticeFactor = LatticeFactor::Table;
        QCOMPARE_LT(rootError(render(scene).data, referenceImage(scene)), 1e-3);
    }

    void theDirectBeamHasAllCellsInPhase()
    {
        Scene scene = smallScene();
        scene.physics.detector = {.pixels = {3, 3}, .pixelMm = {0.1, 0.1}, .distanceMm = 100.0};
        scene.physics.sampling.subpixels = 1;
        COMPARE_WITHIN(render(scene).at(1, 1), 1e24 * 7.9407877e-30 * 1e-6 * std::pow(100.0 * 5 * 8 * 11, 2), 2e-4);
    }

    void aListGivesEachReflectionItsStrength()
    {
        const auto amplitude = [](const Eigen::Vector3i& hkl) {
            return hkl.cwiseAbs().maxCoeff() > 3 ? 0 : 60 + hkl.dot(Eigen::Vector3i(11, 5, 2));
        };
        QString list;
        forEachIndex(Miller::Constant(-3), Miller::Constant(3), [&](const Miller& hkl) {
            list += QStringLiteral("%1 %2 %3 %4\n").arg(hkl[0]).arg(hkl[1]).arg(hkl[2]).arg(amplitude(hkl));
        });
        Scene scene = smallScene();
        crystalIn(scene).constantF.reset();
        crystalIn(scene).reflections = writeFile("list.hkl", list.toUtf8());
        scene.physics.detector = {.pixels = {61, 47}, .pixelMm = {0.7, 0.6}, .distanceMm = 100.0, .beamStopMm = 2.0};
        for (const double bandwidth : {0.01, 0.6}) { // in the wide band a pixel's samples have many nearest reflections
            scene.physics.beam.bandwidth = bandwidth;
            const Image expected =
                referenceImage(scene, crystalIn(scene).cell.value_or(Cell{}), [&](const Vector3& hkl) {
                    return std::pow(amplitude(hkl.array().round().cast<int>()), 2) *
                           boxFactor(hkl, crystalIn(scene).cells);
                });
            QCOMPARE_LT(rootError(render(scene).data, expected), 2e-4);
        }
    }

    void unequalPanelsKeepTheirOwnSizes()
    {
        Scene scene = smallScene();
        scene.physics.detector.panels = {{7, 5, 3, 2, 100, 0.4, 0, 0, 0, 0.3, 0},
                                         {33, 3, -9, 2, 90, 0, 0.2, 0.05, 0.2, 0, 0},
                                         {1, 19, 0, -30, -50, 0.3, 0, 0, 0, 0.3, 0}};
        QCOMPARE_LT(rootError(render(scene).data, referenceImage(scene)), 2e-4);
    }

    void aDenseGridIsSummedInParts()
    {
        Scene scene = smallScene();
        scene.physics.detector.pixels = {5, 4};
        scene.physics.sampling.subpixels = 50;
        QCOMPARE_LT(rootError(render(scene).data, referenceImage(scene)), 2e-4);
    }

    void aCoarseGridIsPointedOut()
    {
        Scene scene = smallScene();
        QVERIFY(render(scene).experiment().notes.empty());
        crystalIn(scene).cells = {200, 200, 200};
        VERIFY_CONTAINS(render(scene).experiment().notes.at(0).text, "too coarse");
    }
};

const bool enrolledFixedGrid = enroll<TestFixedGrid>("fixedgrid");

} // namespace
} // namespace fringelight

#include "test_fixedgrid.moc"
