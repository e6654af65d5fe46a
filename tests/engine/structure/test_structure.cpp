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
};

const bool enrolledStructure = enroll<TestStructure>("structure");

} // namespace
} // namespace fringelight

#include "test_structure.moc"
