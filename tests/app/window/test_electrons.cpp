#include "app/figure/kikuchimap.h"
#include "tests/app/lessons.h"
#include "tests/app/viewer.h"
#include "tests/support/slabs.h"

namespace fringelight {
namespace {

/// |F| in the table of reflections.
double tabulatedF(const Scene& scene, const Vector3& hkl)
{
    const Curve table = plotted(coarsened(scene, 20), reflectionsSubject);
    for (size_t i = 0; i < table.x.size(); ++i)
        if (Vector3(table.x[i], table.traces[0].y[i], table.traces[1].y[i]) == hkl)
            return table.traces[4].y[i];
    return NAN;
}

class TestElectrons : public QObject {
    Q_OBJECT

private slots:
    void theWindowSpeaksOfItsRadiation()
    {
        Viewer viewer;
        viewer.document().replace(coarsened(lesson("three radiations"), 4), {});
        viewer.settled();
        const auto shows = [&](const QString& key) { return viewer.findChildren<QWidget*>(key).back()->isVisible(); };
        viewer.choose("beam.radiation/choice", "electrons");
        viewer.settled();
        QVERIFY(shows("beam.voltage_kv") && !shows("beam.energy_ev") && !shows("crystal.thickness_nm"));
        QCOMPARE(viewer.findChild<QAbstractButton*>("exposure.noise/flag")->text(), "Electron noise");
        QCOMPARE(viewer.label("beam.voltage_kv/caption"), "λ = 2.51 pm");

        viewer.choose("crystal.method/choice", "dynamical slab");
        const QImage thirty = viewer.settled();
        QVERIFY(shows("crystal.thickness_nm") && shows("orientation.holder_deg") && !shows("beam.bandwidth"));
        viewer.type("crystal.thickness_nm/box", "120 Å");
        QVERIFY(viewer.settled() != thirty);
        COMPARE_WITHIN(crystalIn(viewer.scene()).thicknessNm, 12.0, 1e-9);

        viewer.choose("beam.radiation/choice", "neutrons");
        viewer.settled();
        QVERIFY(viewer.notice("problem").isEmpty() && !viewer.scene().offers().slab && shows("beam.moderator_kelvin"));
    }

    void aMicroscopistSteersByTheKikuchiLines()
    {
        Viewer viewer;
        viewer.document().replace(with(siliconSlab({0, 0, 1}), {"overlay.kikuchi=true", "sampling.tolerance=0.1"}), {});
        viewer.settled();
        const auto posts = [&] { return signposts(viewer.pattern().viewportAt({}), viewer.pattern().font()); };
        const QPointF middle = posts().front().arrow.p1();
        viewer.dragPattern({60, -25});
        viewer.settled();
        QCOMPARE_LT(QLineF(posts().front().arrow.p1(), middle + QPointF(60, -25)).length(), 1.0);

        const Signpost next = posts()[1];
        QTest::mouseClick(&viewer.pattern(), Qt::LeftButton, {}, next.tag.center().toPoint());
        viewer.settled();
        QCOMPARE(posts().front().zone.uvw, next.zone.uvw);
        QCOMPARE_LT(posts().front().zone.offDeg, 1e-3);
    }

    void theLessonsTeachWhatIsSo()
    {
        const QStringList inNeutrons{"beam.radiation=neutron", "beam.wavelength_angstrom=1.06"};
        const Scene hydride = lesson("hydrogen");
        const Scene inXRays = with(hydride, {"beam.radiation=xray"});
        QCOMPARE_LT(tabulatedF(hydride, {2, 0, 0}), 0.1 * tabulatedF(hydride, {1, 1, 1}));
        QCOMPARE_GT(tabulatedF(inXRays, {2, 0, 0}), 0.8 * tabulatedF(inXRays, {1, 1, 1}));
        const Scene titanate = lesson("three radiations");
        QCOMPARE_GT(tabulatedF(titanate, {1, 1, 0}), tabulatedF(titanate, {1, 1, 1}));
        QCOMPARE_LT(tabulatedF(with(titanate, inNeutrons), {1, 1, 0}),
                    0.2 * tabulatedF(with(titanate, inNeutrons), {1, 1, 1}));

        const Findings forbidden = studied(slid(lesson("forbidden"), 20.0));
        QCOMPARE_GT(photonsAt(forbidden, {0, 0, 2}), 0.1 * photonsAt(forbidden, {1, -1, 1}));

        const auto outerShare = [](double thickness) {
            const Findings findings = studied(slid(lesson("whole plane"), thickness));
            return photonsAt(findings, {6, 0, 0}) / photonsAt(findings, {2, 0, 0});
        };
        QCOMPARE_LT(outerShare(10.0), 0.2 * outerShare(1.0));

        const auto fringes = [](double thickness) {
            return double(
                maxima(plotted(slid(coarsened(lesson("fringes in a disc"), 2), thickness), cutSubject).traces[0].y)
                    .size());
        };
        COMPARE_WITHIN(fringes(200.0), 2.0 * fringes(100.0), 0.35);
    }
};

const bool enrolledElectrons = enroll<TestElectrons>("electrons");

} // namespace
} // namespace fringelight

#include "test_electrons.moc"
