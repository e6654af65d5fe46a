#include "app/figure/sampledrawing.h"
#include "engine/io/hdf5.h"
#include "tests/app/lessons.h"
#include "tests/app/viewer.h"
#include "tests/support/particles.h"

namespace fringelight {
namespace {

class TestMicroscope : public QObject {
    Q_OBJECT

private slots:
    void aSliceIsDraggedPlayedAndExported()
    {
        Viewer viewer;
        Scene start = particleScene(1.0, {1.5, 0.01}, ParticleMethod::Mie);
        particleIn(start).slice.pixels = {60, 40};
        particleIn(start).microscope.pixels = 16;
        viewer.document().replace(start, {});
        viewer.choose("view.plane/choice", "slice");
        QImage before = viewer.settled();
        const auto changes = [&] { return std::exchange(before, viewer.settled()) != viewer.settled(); };
        VERIFY_CONTAINS(viewer.pattern().readoutAt(viewer.pattern().place().center()), "µm");

        QWidget& sample = *viewer.findChild<QWidget*>("sample/view");
        const QPointF corner =
            QLineF(sliceHandle(sample.rect(), *viewer.results().experiment(), viewer.scene().look.view).outline[0],
                   sample.rect().center())
                .pointAt(0.2);
        viewer.dragIn(sample, corner, corner + QPointF(0.0, 12.0));
        QVERIFY(changes() && particleIn(viewer.scene()).slice.centerUm[1] < 0.0 &&
                viewer.scene().physics.orientation == start.physics.orientation);
        viewer.choose("slice.field/choice", "scattered");
        QVERIFY(changes());
        viewer.type("condenser.aperture/box", "0.6");
        QVERIFY(changes());
        viewer.click("slice.time_deg/play");
        QTRY_VERIFY(viewer.scene().look.view.aspect.timeDeg > 30.0);
        viewer.click("slice.time_deg/play");
        QVERIFY(changes() && viewer.scene().look.view.aspect.quantity == Quantity::Real);

        viewer.choose("view.plane/choice", "microscope");
        viewer.choose("view.contrast/choice", "absorbance");
        QVERIFY(changes());
        viewer.document().edit([](Scene& scene) {
            scene.output.imageStack = true;
            particleIn(scene).spectrum = {{{500.0, 700.0}}, 3};
        });
        viewer.choose("plot/choice", "Absorbance");
        QCOMPARE(viewer.curve("absorbance").x.size(), size_t(3));
        QVERIFY(viewer.answerWith(scratchPath("near.h5"), [&] { viewer.trigger("exportHdf5"); }));
        QCOMPARE(viewer.notice("problem"), "");
        QVERIFY(loadScene(scratchPath("near.h5")).scene == viewer.scene());
        const hdf5::Node file = hdf5::Node::open(scratchPath("near.h5"));
        QVERIFY(file.dataset("/entry/slice/field").shape() == (hdf5::Shape{1, 40, 60, 3}));
        const float shown = viewer.results().picture()->at({8.5, 7.5});
        COMPARE_WITHIN(file.dataset("/entry/microscope/absorbance").read({0, 7, 8}, {1, 1, 1})[0], shown, 1e-4);
        COMPARE_WITHIN(file.dataset("/entry/microscope/stack").read({0, 0, 7, 8}, {1, 1, 1, 1})[0], shown, 1e-4);
    }

    void theNanojetIsBrightAndNarrow()
    {
        const Curve cut = plotted(lesson("nanojet"), cutSubject);
        const double peak = std::ranges::max(cut.traces[0].y);
        QCOMPARE_GT(peak, 30.0);
        QCOMPARE_LT(double(std::ranges::count_if(cut.traces[0].y, [&](double y) { return y > peak / 2.0; })) * cut.x[1],
                    0.25);
    }

    void twoBeadsMergeBelowAbbesAperture()
    {
        const auto dip = [](double aperture) {
            const std::vector<double> y = plotted(slid(coarsened(lesson("Abbe"), 2), aperture), cutSubject).traces[0].y;
            return y[y.size() / 2] / std::ranges::max(y);
        };
        QCOMPARE_LT(dip(0.8), 0.4);
        QCOMPARE_GT(dip(0.8 * 0.55 / (2.0 * 0.6)), 0.98);
    }

    void aBeadSeemsToAbsorbWhereItsMaterialIsClear()
    {
        Scene scene = lesson("bead's spectrum");
        particleIn(scene).spectrum = {{{4000.0, 5000.0}}, 5};
        const Curve curve = plotted(scene, "absorbance");
        const auto size = [](double y) { return std::abs(y); };
        QCOMPARE_LT(std::ranges::max(curve.traces[1].y), 0.02);
        QCOMPARE_GT(size(std::ranges::max(curve.traces[0].y, {}, size)), 0.1);
    }
};

const bool enrolledMicroscope = enroll<TestMicroscope>("microscope");

} // namespace
} // namespace fringelight

#include "test_microscope.moc"
