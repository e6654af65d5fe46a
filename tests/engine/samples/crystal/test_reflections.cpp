// The table of reflections, the diffractogram, and atoms that a scene lists itself.
#include "engine/io/cifwriter.h"
#include "engine/pipeline/editing.h"
#include "engine/structure/symmetry.h"
#include "tests/support/fixtures.h"

#include <ranges>

namespace fringelight {
namespace {

/// In Cu Kα₁, with grains so large that only the instrument widens the lines.
Scene powderScene(const QString& name, const QStringList& settings = {})
{
    return with(Scene(), QStringList{"crystal.structure=builtin:" + name, "crystal.cells=2000",
                                     "beam.wavelength_angstrom=1.5406", "detector.pixels=4",
                                     "detector.distance_mm=1000", "sampling.mode=fixed"} +
                             settings);
}

enum TableColumn { Spacing = 2, TwoTheta, Modulus, Phase, Multiplicity, Intensity };

/// NaN if the table lacks that row.
double entry(const Curve& table, const Miller& hkl, TableColumn column)
{
    for (size_t i = 0; i < table.x.size(); ++i)
        if (Vector3(table.x[i], table.traces[0].y[i], table.traces[1].y[i]) == hkl.cast<double>())
            return table.traces[column].y[i];
    return NAN;
}

Scene edited(Scene scene, const QString& key, const Value& value)
{
    const Scene suggested = suggestions(resolved(scene));
    parameter(key).assign(scene, value);
    completeEdit(scene, parameter(key), suggested);
    return scene;
}

Scene withAtomsListed(const Scene& scene)
{
    return edited(scene, "crystal.atoms", parameter("crystal.atoms").field.get(suggestions(resolved(scene))));
}

void compareTables(const Scene& one, const Scene& other)
{
    const Curve first = plotted(one, reflectionsSubject);
    const Curve second = plotted(other, reflectionsSubject);
    QCOMPARE(first.x, second.x);
    QCOMPARE(first.traces[Multiplicity].y, second.traces[Multiplicity].y);
    QCOMPARE_LT(misplacedShare(first.traces[Modulus].y, second.traces[Modulus].y), 1e-4);
}

class TestReflections : public QObject {
    Q_OBJECT

private slots:
    /// 2θ is that of the powder standards. |F| and the multiplicity are cctbx's, for the same atoms.
    void linesAreWhereAndAsStrongAsIsKnown_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QList<int>>("hkl");
        QTest::addColumn<double>("twoTheta");
        QTest::addColumn<double>("modulus");
        QTest::addColumn<int>("multiplicity");
        QTest::addColumn<double>("intensity");
        QTest::newRow("silicon 111") << "silicon" << QList{1, 1, 1} << 28.44 << 58.91 << 8 << 100.00;
        QTest::newRow("silicon 220") << "silicon" << QList{2, 2, 0} << 47.30 << 67.60 << 12 << 64.54;
        QTest::newRow("silicon 311") << "silicon" << QList{3, 1, 1} << 56.12 << 44.27 << 24 << 37.53;
        QTest::newRow("silicon 400") << "silicon" << QList{4, 0, 0} << 69.13 << 56.47 << 6 << 9.67;
        QTest::newRow("rock-salt 111") << "rock-salt" << QList{1, 1, 1} << 27.37 << 17.60 << 8 << 8.52;
        QTest::newRow("rock-salt 200") << "rock-salt" << QList{2, 0, 0} << 31.70 << 81.50 << 6 << 100.00;
        QTest::newRow("rock-salt 220") << "rock-salt" << QList{2, 2, 0} << 45.45 << 66.43 << 12 << 59.97;
        QTest::newRow("quartz 100") << "quartz" << QList{1, 0, 0} << 20.86 << 16.06 << 6 << 28.47;
        QTest::newRow("quartz 101") << "quartz" << QList{1, 0, 1} << 26.64 << 25.52 << 6 << 43.06;
        QTest::newRow("quartz 011") << "quartz" << QList{0, 1, 1} << 26.64 << 38.88 << 6 << 100.00;
        QTest::newRow("quartz 112") << "quartz" << QList{1, 1, 2} << 50.13 << 23.46 << 12 << 18.14;
    }

    void linesAreWhereAndAsStrongAsIsKnown()
    {
        QFETCH(const QString, name);
        QFETCH(const QList<int>, hkl);
        QFETCH(const double, twoTheta);
        QFETCH(const double, modulus);
        QFETCH(const int, multiplicity);
        QFETCH(const double, intensity);
        const Curve table = plotted(powderScene(name), reflectionsSubject);
        const Miller indices(hkl.data());
        QCOMPARE_LT(std::abs(entry(table, indices, TwoTheta) - twoTheta), 0.03);
        COMPARE_WITHIN(entry(table, indices, Modulus), modulus, 0.002);
        QCOMPARE(entry(table, indices, Multiplicity), double(multiplicity));
        COMPARE_WITHIN(entry(table, indices, Intensity), intensity, 0.005);

        // The diffractogram's line has the area of all families at that angle.
        const Curve curve = plotted(powderScene(name), "diffractogram");
        double area = 0.0;
        double listed = 0.0;
        for (size_t i = 0; i < curve.x.size(); ++i)
            area += std::abs(curve.x[i] - twoTheta) < 0.3 ? curve.traces[0].y[i] : 0.0;
        for (size_t i = 0; i < table.x.size(); ++i)
            listed += std::abs(table.traces[TwoTheta].y[i] - twoTheta) < 0.3 ? table.traces[Intensity].y[i] : 0.0;
        COMPARE_WITHIN(area / total(curve.traces[0].y), listed / total(table.traces[Intensity].y), 0.005);
    }

    void eachTextbookLatticeHasItsFirstLines()
    {
        for (const auto& [name, lines] : std::map<QString, QString>{{"sc", "100 110 111 200"},
                                                                    {"bcc", "110 200 211 220"},
                                                                    {"fcc", "111 200 220 311"},
                                                                    {"hcp", "100 002 101 102"},
                                                                    {"cscl", "100 110 111 200"},
                                                                    {"diamond", "111 220 311 400"},
                                                                    {"zinc-blende", "111 200 220 311"},
                                                                    {"perovskite", "100 110 111 200"},
                                                                    {"graphene", "001 100 101 002"}}) {
            const Curve table = plotted(powderScene(name), reflectionsSubject);
            QStringList first;
            for (size_t i = 0; i < 4; ++i)
                first << withNumbers("%1%2%3", table.x[i], table.traces[0].y[i], table.traces[1].y[i]);
            QCOMPARE(first.join(' '), lines);
        }
    }

    void smallGrainsWidenLinesAfterScherrer()
    {
        const Curve curve =
            plotted(powderScene("silicon", {"crystal.cells=20", "diffractogram.width_deg=0.001"}), "diffractogram");
        const auto above = std::ranges::count_if(std::views::iota(size_t(0), curve.x.size()), [&](size_t i) {
            return curve.x[i] < 35.0 && curve.traces[0].y[i] > 50.0;
        });
        COMPARE_WITHIN(double(above) * (curve.x[1] - curve.x[0]),
                       0.9 * 1.5406 / (108.62 * std::cos(14.22 * degree)) / degree, 0.1);
    }

    void aPickedSpotMarksItsFamily()
    {
        const Curve table = plotted(powderScene("silicon", {"overlay.spot=[-1,3,1]"}), reflectionsSubject);
        QCOMPARE(table.mark, 2.0); // 111, 220, 311
        VERIFY_CONTAINS(csvHeading(table),
                        QString("h,k,l,d (Å),2θ (°),|F|,phase (°),multiplicity").replace(',', "\",\""));
    }

    void listedAtomsAndTheirCifGiveTheSameReflections()
    {
        for (const QString name : {"silicon", "quartz", "ice", "perovskite"}) {
            const Scene listed = withAtomsListed(powderScene(name));
            QVERIFY(crystalIn(listed).structure.isEmpty() && !crystalIn(listed).atoms.empty());
            QVERIFY(parseScene(sceneText(listed, scratchPath("own.toml")), scratchPath("own.toml")).scene == listed);
            compareTables(powderScene(name), listed);
            const QString cif =
                writeFile(name + ".cif", cifText(*resolved(listed).structureFactors().structure).toUtf8());
            compareTables(listed, with(powderScene(name), {"crystal.structure=" + cif}));
        }
    }

    void anyTwoAtomsInterfereAsTheFormulaSays()
    {
        Random random(2);
        for (int round = 0; round < 10; ++round) {
            const Vector3 x(random.uniform(), random.uniform(), random.uniform());
            Scene one = with(powderScene("sc"),
                             {"crystal.cell=[4,5,6,80,95,100]", R"(crystal.atoms=[{element="fe",position=[0,0,0]}])"});
            Scene two = one;
            crystalIn(two).atoms.push_back({26, x[0], x[1], x[2], 1, 0});
            const Curve table = plotted(two, reflectionsSubject);
            const std::complex<double> ratio = 1.0 + std::polar(1.0, 2.0 * pi * x.dot(Vector3(1, 2, 0)));
            COMPARE_WITHIN(entry(table, {1, 2, 0}, Modulus),
                           entry(plotted(one, reflectionsSubject), {1, 2, 0}, Modulus) * std::abs(ratio), 1e-3);
            QCOMPARE_LT(std::abs(entry(table, {1, 2, 0}, Phase) - std::arg(ratio) / degree), 0.01);
        }
    }

    void theCellFollowsItsGroup()
    {
        const Scene cubic = withAtomsListed(powderScene("cscl"));
        QCOMPARE(crystalIn(edited(cubic, "crystal.cell", Numbers{4.123, 5, 4.123, 90, 90, 90})).cell,
                 (Cell{5, 5, 5, 90, 90, 90}));
        QCOMPARE(crystalIn(edited(cubic, "crystal.cell", Numbers{4.123, 4.123, 4.123, 80, 90, 90})).cell,
                 crystalIn(cubic).cell);
        QCOMPARE(crystalIn(edited(cubic, "crystal.space_group", QString("P6/mmm"))).cell,
                 (Cell{4.123, 4.123, 4.123, 90, 90, 120}));
        VERIFY_CONTAINS(refusal([&] { resolved(with(cubic, {"crystal.cell=[4,4,5,90,90,90]"})); }),
                        "lacks the symmetry of P m -3 m");
        VERIFY_CONTAINS(refusal([&] { with(cubic, {R"(crystal.atoms=[{element="Qq",position=[0,0,0]}])"}); }),
                        "its element");
        VERIFY_CONTAINS(refusal([&] { with(cubic, {"crystal.space_group=Q23"}); }), "no space group");
    }

    void indicesSetTheOrientation()
    {
        const Experiment atZone = resolved(powderScene("quartz", {"orientation.zone_axis=[1,2,1]"}));
        QCOMPARE_GT((atZone.latticeInLab().transpose() * Vector3(1, 2, 1)).normalized().z(), 1.0 - 1e-12);
        for (const double wavelength : {0.7, 1.9}) {
            const Experiment lit =
                resolved(powderScene("quartz", {"orientation.zone_axis=[0,0,1]", "orientation.diffract=[1,0,1]",
                                                withNumbers("beam.wavelength_angstrom=%1", wavelength)}));
            const Vector3 q = lit.latticeInLab().inverse() * Vector3(1, 0, 1);
            COMPARE_WITHIN((q + Vector3::UnitZ() / wavelength).norm(), 1.0 / wavelength, 1e-9);
        }
        VERIFY_CONTAINS(refusal([] { resolved(powderScene("quartz", {"orientation.diffract=[9,9,9]"})); }),
                        "raise the energy");
    }

    void tilesAreWarnedOfUnlessTheyAreChosen()
    {
        const Scene thin =
            powderScene("rock-salt", {"crystal.cells=5", "detector.pixels=256", "detector.distance_mm=30"});
        VERIFY_CONTAINS(textOf(resolved(thin).notes), "tiles");
        for (const QString setting : {"crystal.transform=nearest", "crystal.transform=auto", "crystal.cells=100"})
            QVERIFY(!textOf(resolved(with(thin, {setting})).notes).contains("tiles"));
        QCOMPARE(render(with(thin, {"crystal.transform=auto"})).data,
                 render(with(thin, {"crystal.transform=exact"})).data);
    }
};

const bool enrolledReflections = enroll<TestReflections>("reflections");

} // namespace
} // namespace fringelight

#include "test_reflections.moc"
