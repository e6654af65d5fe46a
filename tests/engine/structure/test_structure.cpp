#include "engine/io/formats.h"
#include "engine/samples/crystal/unitcell.h"
#include "engine/structure/symmetry.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

double difference(const Amplitudes& one, const Amplitudes& other)
{
    double apart = 0.0;
    double size = 0.0;
    one.forEach([&](const Miller& hkl) {
        apart += std::norm(one.at(hkl) - other.at(hkl));
        size += std::norm(one.at(hkl));
    });
    return std::sqrt(apart / size);
}

class TestStructure : public QObject {
    Q_OBJECT

private slots:
    void builtinsAreTheirMinerals_data()
    {
        QTest::addColumn<QString>("content");
        QTest::addColumn<double>("density");
        QTest::addColumn<double>("electrons");
        QTest::newRow("builtin:rock-salt") << "Cl4 Na4" << 2.165 << 112.0;
        QTest::newRow("builtin:silicon") << "Si8" << 2.329 << 112.0;
        QTest::newRow("builtin:gold") << "Au4" << 19.30 << 316.0;
        QTest::newRow("builtin:quartz") << "O6 Si3" << 2.648 << 90.0;
    }

    void builtinsAreTheirMinerals()
    {
        QFETCH(const QString, content);
        QFETCH(const double, density);
        QFETCH(const double, electrons);
        const Structure structure = readStructure(QTest::currentDataTag());
        QCOMPARE(formula(structure), content);
        COMPARE_WITHIN(densityGramsPerCm3(structure), density, 0.002);
        COMPARE_WITHIN(atomAmplitudes(structure, 0.1).at({0, 0, 0}).real(), electrons, 0.002);
    }

    void quartzHasItsBonds()
    {
        const Structure quartz = expanded(readStructure("builtin:quartz"));
        int bonds = 0;
        for (const Atom& atom : quartz.atoms)
            forEachIndex(Miller::Constant(-2), Miller::Constant(2), [&](const Miller& shift) {
                const Vector3 position =
                    atom.positionAngstrom + cellAxes(cellOf(quartz)).transpose() * shift.cast<double>();
                bonds += std::abs((position - quartz.atoms.front().positionAngstrom).norm() - 1.61) < 0.01 ? 1 : 0;
            });
        QCOMPARE(bonds, 4);
    }

    void systematicAbsencesAreExact()
    {
        const Amplitudes silicon = atomAmplitudes(readStructure("builtin:silicon"), 1.5);
        silicon.forEach([&](const Miller& hkl) {
            const bool unmixed = (hkl[0] - hkl[1]) % 2 == 0 && (hkl[0] - hkl[2]) % 2 == 0;
            if (hkl.squaredNorm() < 60)
                QCOMPARE(silicon.at(hkl) != 0.0F, unmixed && (hkl[0] % 2 != 0 || hkl.sum() % 4 == 0));
        });
        const Amplitudes protein = atomAmplitudes(readStructure("builtin:protein"), 0.05);
        QCOMPARE(std::abs(protein.at({0, 0, 3})), 0.0F);
        QCOMPARE_GT(std::abs(protein.at({0, 0, 4})), 1.0F);
    }

    /// International Tables give f = 8.65 for Na at sin θ/λ = 0.177 Å⁻¹, and 12.69 for Cl.
    void rockSaltHasItsStructureFactor()
    {
        const double s2 = std::pow(1.0 / 5.6402, 2);
        COMPARE_WITHIN(atomAmplitudes(readStructure("builtin:rock-salt"), 0.5).at({2, 0, 0}).real(),
                       4.0 * (8.65 * std::exp(-1.6 * s2) + 12.69 * std::exp(-1.4 * s2)), 0.005);
    }

    void theFftAgreesWithTheSum()
    {
        Random random(7);
        for (const auto& [group, cell] : {std::pair{"P -1", Cell{9, 14, 4, 70, 115, 100}},
                                          {"P 61 2 2", {15, 15, 22, 90, 90, 120}},
                                          {"C 1 2 1", {20, 5, 14, 90, 104, 90}}}) {
            Structure structure{.cell = cell, .symmetry = spaceGroup(group, cell, {})};
            for (const int element : {1, 6, 8, 26, 34}) {
                const Matrix3 root = Matrix3::NullaryExpr([&] { return random.normal(); });
                structure.atoms.push_back(
                    {element, 20.0 * random.direction(), random.uniform(), root * root.transpose()});
            }
            const Amplitudes sum =
                atomAmplitudes(expanded(structure), 0.79, {.anomalousEv = 12'700.0}, Summation::Direct);
            QCOMPARE_LT(difference(sum, atomAmplitudes(structure, 0.79, {.anomalousEv = 12'700.0}, Summation::Direct)),
                        1e-6);
            QCOMPARE_LT(difference(sum, atomAmplitudes(structure, 0.79, {.anomalousEv = 12'700.0}, Summation::Fft)),
                        2e-4);
        }
    }

    void onlyAnomalousScatteringSplitsFriedelPairs()
    {
        const Structure quartz = readStructure("builtin:quartz");
        const auto split = [](const Amplitudes& f) {
            return std::abs(std::norm(f.at({1, 1, 4})) / std::norm(f.at({-1, -1, -4})) - 1.0);
        };
        QCOMPARE_LT(split(atomAmplitudes(quartz, 1.0)), 1e-6);
        QCOMPARE_GT(split(atomAmplitudes(quartz, 1.0, {.anomalousEv = 8048.0})), 1e-3);
        // International Tables C give f″ = 0.330 for silicon at Cu Kα.
        COMPARE_WITHIN(
            atomAmplitudes(readStructure("builtin:silicon"), 0.1, {.anomalousEv = 8048.0}).at({0, 0, 0}).imag(),
            8 * 0.330, 0.02);
    }

    void solventFillsWhatAtomsLeave()
    {
        const Structure structure{.cell = Cell{20, 20, 20, 90, 90, 90},
                                  .atoms = {{.element = 55, .positionAngstrom = {3, 4, 5}}}};
        const Amplitudes solvent = solventAmplitudes(structure, 0.2);
        const double hole = 8000.0 - solvent.at({0, 0, 0}).real();
        COMPARE_WITHIN(std::cbrt(hole * 3.0 / (4.0 * pi)), 3.43, 0.1); // caesium's van der Waals radius
        // By Babinet's principle the hole scatters in opposite phase to the atom in it.
        QCOMPARE_LT(std::abs(std::arg(-solvent.at({1, 0, 0}) / atomAmplitudes(structure, 0.2).at({1, 0, 0}))), 0.05F);
    }

    void anOverallBFadesByDebyeAndWaller()
    {
        const CrystalSettings plain{.structure = "builtin:gold"};
        const CrystalSettings warm{.structure = "builtin:gold", .overallB = 3.0};
        COMPARE_WITHIN(UnitCellSource().get(warm, xRays, 1.0, 9000)->intensity({2, 0, 0}) /
                           UnitCellSource().get(plain, xRays, 1.0, 9000)->intensity({2, 0, 0}),
                       std::exp(-2.0 * 3.0 / (4.0782 * 4.0782)), 1e-5);
    }

    void anEditedCellKeepsFractionalCoordinates()
    {
        const Structure stretched = inCell(readStructure("builtin:rock-salt"), {5.0, 6.0, 7.0, 90, 90, 90});
        const Amplitudes amplitudes = atomAmplitudes(stretched, 1.0);
        QCOMPARE(formula(stretched), "Cl4 Na4");
        QCOMPARE_LT(std::abs(amplitudes.at({1, 0, 0})), 1e-4F);
        QCOMPARE_GT(amplitudes.at({0, 0, 2}).real(), amplitudes.at({2, 0, 0}).real()); // at a lower angle now
    }

    void anEmptyPatternIsExplained()
    {
        Scene scene = smallScene();
        crystalIn(scene) = {.structure = "builtin:rock-salt", .cells = {3, 3, 3}};
        scene.physics.beam.energyEv = 1800.0;
        VERIFY_CONTAINS(Resolver().resolve(Request(scene)).notes.at(0).text, "3.26 Å, needs more than 1904 eV");
        scene.physics.beam.energyEv = 9000.0;
        VERIFY_CONTAINS(Resolver().resolve(Request(scene)).notes.at(0).text, "No reflection reaches the detector");
    }

    void anAtomsPlaceIsThePhaseOfItsWave()
    {
        const Cell cell{7.0, 9.0, 11.0, 81.0, 97.0, 108.0};
        const Vector3 x(0.1, 0.27, 0.62);
        const Structure structure{.cell = cell,
                                  .atoms = {{.element = 8, .positionAngstrom = cellAxes(cell).transpose() * x}}};
        for (const Summation summation : {Summation::Direct, Summation::Fft}) {
            const Amplitudes f = atomAmplitudes(structure, 0.7, {}, summation);
            forEachIndex(Miller::Constant(-2), Miller::Constant(2), [&](const Miller& hkl) {
                const std::complex<double> wave = std::polar(1.0, 2.0 * pi * x.dot(hkl.cast<double>()));
                QCOMPARE_LT(std::abs(std::complex<double>(f.at(hkl) / std::abs(f.at(hkl))) - wave), 1e-3);
            });
        }
    }

    void aCrystalKeepsItsPhases_data()
    {
        QTest::addColumn<QString>("structure");
        QTest::addColumn<Miller>("hkl");
        QTest::addColumn<double>("phaseDeg");
        // With sodium at the origin F = 4 (f_Na ± f_Cl), and chlorine scatters more.
        QTest::newRow("rock salt, even") << "builtin:rock-salt" << Miller(2, 0, 0) << 0.0;
        QTest::newRow("rock salt, odd") << "builtin:rock-salt" << Miller(1, 1, 1) << 180.0;
        // With atoms at the origin and at ¼ ¼ ¼, F = 4 f (1 + i^(h + k + l)).
        QTest::newRow("silicon 1 1 1") << "builtin:silicon" << Miller(1, 1, 1) << -45.0;
        QTest::newRow("silicon 1 1 -1") << "builtin:silicon" << Miller(1, 1, -1) << 45.0;
        QTest::newRow("silicon 2 2 0") << "builtin:silicon" << Miller(2, 2, 0) << 0.0;
    }

    void aCrystalKeepsItsPhases()
    {
        QFETCH(const QString, structure);
        QFETCH(const Miller, hkl);
        QFETCH(const double, phaseDeg);
        Scene scene = smallScene();
        crystalIn(scene) = {.structure = structure, .overallB = 2.0};
        scene.physics.detector.distanceMm = 20.0;
        const Experiment experiment = resolved(scene);
        const std::complex<double> f = experiment.structureFactors().amplitude(hkl);
        QVERIFY(experiment.structureFactors().phased);
        QCOMPARE_LT(std::abs(f / std::abs(f) - std::polar(1.0, phaseDeg * degree)), 1e-5);
    }

    /// Not even beside a model whose own F is negative there.
    void measuredReflectionsHaveNoPhases()
    {
        const CrystalSettings settings{.structure = "builtin:rock-salt",
                                       .reflections = writeFile("salt.hkl", "1 1 1 18\n")};
        const std::shared_ptr<const UnitCell> unit = UnitCellSource().get(settings, xRays, 1.0, 9000.0);
        QVERIFY(!unit->phased);
        QCOMPARE(unit->amplitude({1, 1, 1}), ComplexFloat(18.0F, 0.0F));
    }
};

const bool enrolledStructure = enroll<TestStructure>("structure");

} // namespace
} // namespace fringelight

#include "test_structure.moc"
