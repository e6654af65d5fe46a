#include "engine/io/hdf5.h"
#include "engine/io/scenefile.h"
#include "engine/studies/autocorrelation.h"
#include "tests/app/lessons.h"
#include "tests/app/viewer.h"

namespace fringelight {
namespace {

class TestMolecules : public QObject {
    Q_OBJECT

private slots:
    void aMoleculeIsOpenedTurnedAndExported()
    {
        Viewer viewer;
        const Scene crystal = viewer.scene();
        viewer.choose("kind", "molecule");
        QVERIFY(!viewer.settled().isNull());
        VERIFY_CONTAINS(viewer.label("molecule.structure/caption"), "60 atoms");
        QVERIFY(!viewer.findChild<QWidget*>("crystal.cells")->isVisible());

        QVERIFY(viewer.drop(writeFile("small.pdb", smallPdb())));
        viewer.document().edit([](Scene& scene) {
            scene.physics.detector = {
                .pixels = {96, 80}, .pixelMm = {1.0, 1.0}, .distanceMm = 150.0, .beamStopMm = 3.0};
        });
        QImage before = viewer.settled();
        VERIFY_CONTAINS(viewer.label("molecule.structure/caption"), "5 atoms");
        viewer.dragPattern({60, 20});
        QVERIFY(std::exchange(before, viewer.settled()) != viewer.settled());

        // Each quantity has on screen the colours that a figure gives it.
        for (const QString quantity : {"magnitude", "real part", "imaginary part", "phase"}) {
            viewer.choose("view.quantity/choice", quantity);
            QVERIFY(std::exchange(before, viewer.settled()) != viewer.settled());
            const QImage figure =
                colorize(*viewer.results().picture(), {viewer.scene().look.view.colorMap, viewer.pattern().transfer()});
            for (const QPoint pixel : {QPoint(5, 9), QPoint(48, 40), QPoint(70, 31), QPoint(30, 60)}) {
                const QColor shown = before.pixelColor(
                    viewer.pattern().viewportAt({}).toPaper(Vector2(pixel.x() + 0.5, pixel.y() + 0.5)).toPoint());
                QCOMPARE_LE(std::abs(shown.red() - figure.pixelColor(pixel).red()) +
                                std::abs(shown.blue() - figure.pixelColor(pixel).blue()),
                            6);
            }
        }

        viewer.document().edit([](Scene& scene) { scene.output.field = true; });
        QVERIFY(viewer.answerWith(scratchPath("molecule.h5"), [&] { viewer.trigger("exportHdf5"); }));
        QVERIFY(loadScene(scratchPath("molecule.h5")).scene == viewer.scene());
        const hdf5::Node file = hdf5::Node::open(scratchPath("molecule.h5"));
        QVERIFY(file.dataset("/entry/field/amplitude").shape() == (hdf5::Shape{1, 80, 96, 1}));
        QCOMPARE_GE(std::ranges::min(file.dataset("/entry/data/data").read({0, 0, 0}, {1, 80, 96})),
                    0.0F); // photons, whatever is on show

        viewer.choose("kind", "crystal");
        QVERIFY(viewer.scene() == crystal);
    }

    void aCrystalsSpotsSampleItsMoleculesPattern()
    {
        const Findings one = studied(lesson("one molecule"));
        const Findings many = studied(slid(lesson("one molecule"), 3, 2));
        for (const Miller& hkl : {Miller(1, 0, 0), Miller(3, 1, 0), Miller(2, -2, 0)})
            COMPARE_WITHIN(photonsAt(many, hkl), 36.0 * photonsAt(one, hkl), 0.03);
    }

    void theHelixLacksItsFourthLineAndHasTheTenthOnItsAxis()
    {
        Scene scene = lesson("helix");
        const auto line = [&](int number) {
            const double down = 0.5 - 1850.0 * std::tan(2.0 * std::asin(number / 34.0 * evAngstrom / 2e5)) / 160.0;
            scene.look.overlay.cut = {0.0, down, 1.0, down};
            return plotted(scene, cutSubject).traces[0].y;
        };
        QCOMPARE_LT(std::ranges::max(line(4)), 0.1 * std::min(std::ranges::max(line(3)), std::ranges::max(line(5))));
        const auto offAxis = [&](int number) {
            const std::vector<double> y = line(number);
            return std::abs(std::ranges::max_element(y) - y.begin() - 320);
        };
        QVERIFY(offAxis(1) < offAxis(2) && offAxis(2) < offAxis(3) && offAxis(10) < 4);
    }

    void anOversampledAutocorrelationHasRoom()
    {
        const auto atRim = [](double distanceMm) {
            const Picture picture =
                found<Autocorrelation>(studied(slid(lesson("Speckle"), distanceMm), {"autocorrelation"}),
                                       "autocorrelation")
                    .picture;
            return picture.at({0.5, picture.info.size.y() / 2.0});
        };
        QCOMPARE_LT(atRim(500.0), 0.002);
        QCOMPARE_GT(atRim(70.0), 0.03);
    }
};

const bool enrolledMolecules = enroll<TestMolecules>("molecules");

} // namespace
} // namespace fringelight

#include "test_molecules.moc"
