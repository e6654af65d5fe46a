#include "engine/io/scenefile.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

constexpr auto minimal = R"(version = 1
[crystal]
cell = [50, 50, 50, 90, 90, 90]
cells = [5, 6, 7]
constant_f = 100
[beam]
energy_ev = 9000
[detector]
pixels = [64, 32]
pixel_mm = 0.2
distance_mm = 100
)";

Value randomValue(const Parameter& row, Random& random)
{
    switch (row.field.kind) {
    case ValueType::Flag:
        return random.uniform() < 0.5;
    case ValueType::Text:
        return QStringLiteral("/data/Müller's \"β\" [*] #1\\%1.pdb").arg(random.uniform());
    case ValueType::Choice:
        return Numbers{std::floor(random.uniform(0, double(row.choices.size())))};
    default:
        break;
    }
    Numbers numbers(row.field.count);
    for (double& number : numbers) {
        number = std::lerp(row.limits.low, row.limits.high, std::pow(random.uniform(), 8));
        number = row.field.whole ? std::round(number) : number;
    }
    return row.field.kind == ValueType::Rows ? Value(Rows{numbers}) : Value(numbers);
}

class TestScene : public QObject {
    Q_OBJECT

private slots:
    void absentKeysHaveTheirDefaults()
    {
        const Scene scene = parseScene(minimal, "a.toml").scene;
        QCOMPARE(scene.physics.beam.fluence(), 1e24);
        QCOMPARE(scene.physics.beam.bandwidth, 0.0);
        QCOMPARE(scene.physics.sampling.mode, SamplingMode::Auto);
        QCOMPARE(scene.physics.sampling.tolerance, 0.01);
        QCOMPARE(scene.physics.detector.beamCenter(), (std::array{32.0, 16.0}));
    }

    void anySceneSurvivesWriting()
    {
        Random random(1);
        Scene scene = smallScene();
        const std::array<Sample, 3> samples{scene.physics.sample, MoleculeSettings{.structure = "builtin:c60"},
                                            ParticleSample()};
        int written = 0;
        for (int i = 0; i < 2000; ++i) {
            const Parameter& row = parameters()[size_t(random.uniform(0, double(parameters().size())))];
            if (i % 500 == 0) {
                const Sample& sample = samples[i / 500 % 3];
                scene = {.physics = {.sample = sample, .beam = scene.physics.beam, .detector = scene.physics.detector}};
                scene.physics.beam.radiation = &sample.kind().usualRadiation();
            }
            if (!row.belongsTo(scene))
                continue;
            Scene next = scene;
            try {
                row.assign(next, randomValue(row, random));
                validate(next);
            } catch (const KeyError&) {
                continue;
            }
            scene = next;
            const QString text = sceneText(scene, "/scenes/a.toml");
            QVERIFY2(parseScene(text, "/scenes/a.toml").scene == scene, qPrintable(text));
            ++written;
        }
        QCOMPARE_GT(written, 1000);
    }

    void panelsSurviveWriting()
    {
        Scene scene = smallScene();
        scene.physics.detector.panels = {{4, 5, 1, 2, 100, 0.1, 0, 0, 0, 0.1, 0},
                                         {6, 7, -9, 2, 90, 0, 0.2, 0.01, 0.2, 0, 0}};
        QVERIFY(parseScene(sceneText(scene, "a.toml"), "a.toml").scene == scene);
    }

    void pathsFollowTheFile()
    {
        Scene scene = smallScene();
        crystalIn(scene).structure = "/project/models/a.pdb";
        const QString text = sceneText(scene, "/project/scenes/a.toml");
        QCOMPARE(crystalIn(parseScene(text, "/moved/scenes/a.toml").scene).structure, "/moved/models/a.pdb");
    }

    void settingsOverrideTheFile()
    {
        const Scene scene =
            parseScene(minimal, "a.toml",
                       {"crystal.cells=9", "beam.wavelength_nm = 0.1", "sampling.mode=fixed", "view.scale=\"sqrt\""})
                .scene;
        QCOMPARE(crystalIn(scene).cells, (std::array{9, 9, 9}));
        QCOMPARE(scene.physics.beam.meanEnergyEv(), 12398.41984);
        QCOMPARE(scene.physics.sampling.mode, SamplingMode::Fixed);
        QCOMPARE(scene.look.view.scale, Scale::SquareRoot);
        VERIFY_CONTAINS(refusal([] { parseScene(minimal, "a.toml", {"crystal.cells=[1,2]"}); }),
                        "--set crystal.cells=[1,2]: crystal.cells");
    }

    void badInputNamesItsPlace_data()
    {
        QTest::addColumn<QString>("good");
        QTest::addColumn<QString>("bad");
        QTest::addColumn<QString>("message");
        QTest::newRow("misspelt") << "energy_ev" << "enrgy_ev"
                                  << "a.toml:7: beam.enrgy_ev: unknown key; the nearest known one is beam.energy_ev";
        QTest::newRow("no unit") << "distance_mm" << "distance" << "nearest known one is detector.distance_mm";
        QTest::newRow("wrong heading") << "[beam]" << "" << "nearest known one is beam.energy_ev";
        QTest::newRow("negative") << "= 0.2" << "= -5" << "a.toml:10: detector.pixel_mm: found -5";
        QTest::newRow("not a number") << "9000" << "nan" << "a.toml:7: beam.energy_ev: found nan";
        QTest::newRow("text") << "9000" << "\"9 keV\"" << "give a number";
        QTest::newRow("fraction") << "[5, 6, 7]" << "[5, 6.5, 7]" << "whole number";
        QTest::newRow("flat cell") << "90, 90, 90" << "60, 60, 120" << "a.toml:3: crystal.cell";
        QTest::newRow("too many pixels") << "[64, 32]" << "[40000, 40000]" << "the limit is 2³⁰";
        QTest::newRow("two colours") << "[detector]" << "wavelength_nm = 1\n[detector]" << "keep only one";
        QTest::newRow("no energy") << "energy_ev = 9000" << "" << "a.toml:6: beam.energy_ev: missing";
        QTest::newRow("no size") << "cells = [5, 6, 7]" << "" << "crystal.cells: missing";
        QTest::newRow("not TOML") << "9000" << "9,000" << "a.toml:7:";
        QTest::newRow("from the future") << "version = 1" << "version = 2" << "newer";
        QTest::newRow("a version beyond any integer") << "version = 1" << "version = -1e308" << "version";
    }

    void badInputNamesItsPlace()
    {
        QFETCH(const QString, good);
        QFETCH(const QString, bad);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(refusal([&] { parseScene(QString(minimal).replace(good, bad), "a.toml"); }), message);
    }

    void turnsAreRightHandedAndInOrder()
    {
        const Rotation rotation = Orientation{.turnDeg = {90, 90, 0}}.rotation();
        QVERIFY((rotation * Vector3::UnitY()).isApprox(Vector3::UnitX())); // y goes to z, and z to x
    }

    void turningComposes()
    {
        Random random(2);
        Orientation orientation{.quaternion = {1, 2, 3, 4}, .turnDeg = {10, 90, 0}};
        for (int i = 0; i < 500; ++i) {
            const Rotation turn = i == 0 ? Rotation::Identity() : random.rotation();
            const Rotation expected = turn * orientation.rotation();
            orientation = orientation.turned(turn);
            QCOMPARE_LT(orientation.rotation().angularDistance(expected), 1e-7);
        }
    }

    void aChangedInputIsReported()
    {
        Scene scene = smallScene();
        crystalIn(scene).structure = writeFile("changing.pdb", smallPdb());
        const SceneFile file = parseScene(sceneText(scene, scratchPath("a.h5"), Checksums::Store), scratchPath("a.h5"));
        QVERIFY(file.changedInputs().isEmpty());
        writeFile("changing.pdb", smallPdb().replace("3.100", "3.200"));
        VERIFY_CONTAINS(file.changedInputs().join(""), "changing.pdb has changed");
    }
};

const bool enrolledScene = enroll<TestScene>("scene");

} // namespace
} // namespace fringelight

#include "test_scene.moc"
