#include "tests/app/viewer.h"
#include "tests/support/photographs.h"

#include "app/figure/figure.h"
#include "engine/pipeline/export.h"
#include "engine/studies/readout.h"

namespace fringelight {
namespace {

/// A rotation of three frames, as a detector would have written it. Returns the first file's name.
QString recordedRun(const Scene& scene)
{
    Export task(with(scene, {"series.frames=3", "series.orientation=scan"}), {scratchPath("run_####.cbf")}, {});
    task.prepare(Resolver());
    while (!task.step(testDevice())) {
    }
    return scratchPath("run_0001.cbf");
}

Scene rotationImage()
{
    return with(proteinStill(), {"goniometer.range_deg=0.5", "goniometer.start_deg=40", "exposure.noise=true",
                                 "exposure.water_um=50", "beam.fluence_per_m2=3e18"});
}

void enter(Viewer& viewer, const QString& name, const QString& text)
{
    auto* line = viewer.findChild<QLineEdit*>("measurement/" + name);
    line->selectAll();
    QTest::keyClicks(line, text);
    QTest::keyClick(line, Qt::Key_Return);
}

void openRun(Viewer& viewer)
{
    viewer.document().edit([](Scene& scene) { scene.look.title = "An example"; });
    QVERIFY(viewer.drop(recordedRun(rotationImage())));
    viewer.settled();
}

bool fitEnds(Viewer& viewer)
{
    return QTest::qWaitFor([&] { return !viewer.fit().isRunning(); }, patienceMs);
}

class TestMeasurement : public QObject {
    Q_OBJECT

private slots:
    void fromAnImageToAFigure()
    {
        Viewer viewer;
        openRun(viewer);
        QCOMPARE(viewer.findChild<QLineEdit*>("measurement/cell")->text(), "");
        QCOMPARE(viewer.findChild<QSlider*>("measurement/frames")->maximum(), 2);
        viewer.click("measurement/fit");
        VERIFY_CONTAINS(viewer.notice("problem"), "give a b c");

        enter(viewer, "cell", "58, 71, 93, 90, 104, 90");
        const Scene before = viewer.scene();
        QVERIFY(fitEnds(viewer));
        VERIFY_CONTAINS(viewer.notice("fitted"), "spots are explained");
        COMPARE_WITHIN(viewer.scene().physics.detector.distanceMm.value_or(0.0), 200.0, 1e-3);
        QCOMPARE(viewer.scene().look.measured.place, MeasuredPlace::Beside);
        const auto correlation = [&] {
            viewer.settled();
            const Findings& findings = viewer.results().findings();
            Eigen::ArrayXf simulated =
                Eigen::ArrayXf::Map(findings.picture->values.data(), std::ssize(findings.picture->values));
            const auto measured = Eigen::ArrayXf::Map(findings.measured->values.data(), simulated.size());
            return (simulated * measured).sum() / std::sqrt(simulated.square().sum() * measured.square().sum());
        };
        QCOMPARE_GT(correlation(), 0.6F);
        viewer.findChild<QSlider*>("measurement/frames")->setValue(2); // and the goniometer goes along
        QCOMPARE_GT(correlation(), 0.6F);
        viewer.trigger("undo");
        viewer.trigger("undo");
        QVERIFY(viewer.scene() == before && viewer.notice("fitted").isEmpty());
    }

    void aWrongCellOrAStopChangesNothing()
    {
        Viewer viewer;
        openRun(viewer);
        enter(viewer, "cell", "45");
        const Scene before = viewer.scene();
        QVERIFY(fitEnds(viewer));
        VERIFY_CONTAINS(viewer.notice("problem"), "No orientation");
        viewer.trigger("fitImage");
        QVERIFY(viewer.fit().isRunning());
        QTest::keyClick(&viewer, Qt::Key_Escape);
        QVERIFY(!viewer.fit().isRunning());
        viewer.settled();
        QVERIFY(viewer.scene() == before);
    }

    void eachComparisonIsTheSameOnScreenAndInAFigure()
    {
        Viewer viewer;
        Scene scene = with(rotationImage(), {"view.range_photons=[1,300]"});
        scene.look.measured.file = recordedRun(scene);
        viewer.document().replace(with(scene, {"orientation.turn_deg=[20,-35,53]", "exposure.water_um=0"}), {});
        std::vector<Image> seen;
        for (const QString place : {"one over the other", "wipe", "difference", "measured alone"}) {
            viewer.choose("measured.place/choice", place);
            const QImage screen = viewer.settled().copy(viewer.pattern().place().toRect());
            const QImage figure = Figure({{viewer.scene(), viewer.results().findings()}}, Medium::Pixels).image();
            const Image coarse = grayValues(screen, {12, 12});
            QVERIFY2(misplacedShare(coarse, grayValues(figure, {12, 12})) < 0.2, qPrintable(place));
            for (const Image& other : seen)
                QCOMPARE_GT(misplacedShare(coarse, other), 0.02);
            seen.push_back(coarse);
        }
        const QImage plain = viewer.settled();
        viewer.click("overlay.predicted/flag");
        QVERIFY(viewer.settled() != plain);

        viewer.choose("measured.place/choice", "wipe");
        const QPointF middle = viewer.pattern().place().center();
        viewer.dragIn(viewer.pattern(), middle, middle + QPointF(viewer.pattern().place().width() / 4.0, 0.0));
        COMPARE_WITHIN(viewer.scene().look.measured.wipe, 0.75, 0.01);
    }

    void theRulerCalibratesAnImageWithoutAHeader()
    {
        Viewer viewer;
        Random random(1);
        QVERIFY(viewer.drop(photograph({.data = Image(size_t(400) * 300), .width = 400}, 5.0, random)));
        viewer.document().edit([](Scene& scene) {
            parameter("beam.wavelength_angstrom").assign(scene, Numbers{1.0});
            scene.look.overlay.ruler = {0.25, 0.5, 0.75, 0.5};
        });
        viewer.settled();
        viewer.click("measurement/center");
        viewer.settled();
        enter(viewer, "spacing", "1.931852"); // which is at 2θ = 30°
        QCOMPARE(viewer.scene().physics.detector.beamCenter(), (std::array{100.0, 150.0}));
        COMPARE_WITHIN(viewer.scene().physics.detector.distanceMm.value_or(0.0), 20.0 * std::numbers::sqrt3, 1e-4);
        viewer.settled();
        const std::array readings = rulerReadings(*viewer.results().experiment(), {300.0, 150.0}, {100.0, -50.0});
        QCOMPARE(readings[0], "d 1.932 Å");
        VERIFY_CONTAINS(readings[2], "86.16°"); // whose cosine is sin² 15°
    }
};

const bool enrolledMeasurement = enroll<TestMeasurement>("measurement");

} // namespace
} // namespace fringelight

#include "test_measurement.moc"
