#include "engine/studies/readout.h"
#include "tests/support/particles.h"

namespace fringelight {
namespace {

/// Its edges are neither at right angles nor along any axis.
Plane obliquePlane()
{
    return Plane::about({1.0, 2.0, 3.0}, {4.0, 2.0, 0.0}, {1.0, -3.0, 2.0}, 10, 7);
}

class TestPlane : public QObject {
    Q_OBJECT

private slots:
    void aPlaneLiesAboutItsCentre()
    {
        const Plane plane = obliquePlane();
        QVERIFY(plane.at({5.0, 3.5}).isApprox(Vector3(1.0, 2.0, 3.0)));
        QVERIFY(plane.at({10.0, 0.0}).isApprox(Vector3(2.5, 4.5, 2.0)));
    }

    void aPartCoversTheSamePoints()
    {
        Plane whole = obliquePlane();
        whole.visible = {0.0, 0.6, 0.8, -3.0};
        const Plane part = whole.part({2.0, 1.5}, {6.0, 4.5}, 16, 6);
        QVERIFY(part.width == 16 && part.height == 6 && part.visible == whole.visible);
        QVERIFY(part.at({0.0, 0.0}).isApprox(whole.at({2.0, 1.5})));
        QVERIFY(part.at({16.0, 0.0}).isApprox(whole.at({6.0, 1.5})));
        QVERIFY(part.at({4.0, 6.0}).isApprox(whole.at({3.0, 4.5})));
    }

    void binningKeepsTheArea()
    {
        const Plane whole = obliquePlane();
        for (const auto& [factor, width, height] : {std::tuple{1, 10, 7}, {2, 5, 4}, {4, 3, 2}, {16, 1, 1}}) {
            const Plane coarse = whole.binned(factor);
            QCOMPARE(std::pair(coarse.width, coarse.height), std::pair(width, height));
            QVERIFY(coarse.at({0.0, 0.0}).isApprox(whole.at({0.0, 0.0})));
            QVERIFY(coarse.at({width, 0.0}).isApprox(whole.at({10.0, 0.0})));
            QVERIFY(coarse.at({0.0, height}).isApprox(whole.at({0.0, 7.0})));
        }
    }

    void theMaskHidesPixelsWhoseCentresAreBelowTheSurface()
    {
        Plane plane = Plane::about(Vector3::Zero(), {4.0, 0.0, 0.0}, {0.0, 0.0, 3.0}, 4, 3);
        const auto drawn = [&] {
            QString text;
            for (const uint8_t masked : plane.mask())
                text += masked != 0 ? '#' : '.';
            return text;
        };
        QCOMPARE(drawn(), "............####"); // the last four only fill up a vector of pixels
        plane.visible = {1.0, 0.0, 1.0, 0.25}; // x + z > −¼, where x is ±½ or ±1½, and z is 0 or ±1
        QCOMPARE(drawn(), "###.##..#...####");
    }

    void aSlicesReadoutIsInTheLab_data()
    {
        QTest::addColumn<QStringList>("settings");
        QTest::addColumn<QString>("place");
        const QStringList oblique{"slice.fast_um=[4,2,0]", "slice.slow_um=[1,-3,2]"};
        QTest::newRow("along the axes") << QStringList{"slice.fast_um=[0,0,4]", "slice.slow_um=[0,-2,0]"}
                                        << "x 1.000 µm y 1.500 µm z 2.000 µm";
        QTest::newRow("oblique") << oblique << "x 0.250 µm y 0.750 µm z 3.500 µm";
        QTest::newRow("oblique and turned")
            << oblique + QStringList{"slice.turn_deg=[0,0,90]"} << "x 2.250 µm y 1.250 µm z 3.500 µm";
        QTest::newRow("with the sample turned")
            << oblique + QStringList{"orientation.turn_deg=[10,20,30]"} << "x 0.250 µm y 0.750 µm z 3.500 µm";
    }

    /// A quarter of the way rightwards and three quarters down is centre − fast/4 + slow/4.
    void aSlicesReadoutIsInTheLab()
    {
        QFETCH(const QStringList, settings);
        QFETCH(const QString, place);
        const Experiment experiment = resolved(
            with(particleScene(0.3, {1.5, 0.0}, ParticleMethod::Mie),
                 settings + QStringList{"view.plane=slice", "slice.center_um=[1,2,3]", "slice.pixels=[40,12]"}));
        const Vector2 point = experiment.canvas->pointOn(0, {10.0, 9.0});
        const Vector2 offset = point - experiment.canvas->pointAt(0.25, 0.75);
        QCOMPARE_LT(std::hypot(offset.x(), offset.y()), 1.0); // a canvas is rounded up to whole pixels
        QCOMPARE(readout(experiment, point, nullptr, nullptr).simplified(), place);
    }
};

const bool enrolledPlane = enroll<TestPlane>("plane");

} // namespace
} // namespace fringelight

#include "test_plane.moc"
