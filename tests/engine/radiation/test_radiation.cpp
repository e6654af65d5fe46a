#include "engine/pipeline/editing.h"
#include "engine/pipeline/methods.h"
#include "engine/sampling/beamspectrum.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

FormFactor doubledFormFactor(int element, std::optional<double> anomalousEv)
{
    FormFactor f = xRays.formFactor(element, anomalousEv);
    for (std::complex<double>& a : f.a)
        a *= 2.0;
    return f;
}

class TestRadiation : public QObject {
    Q_OBJECT

private slots:
    void spectraHaveTheirMoments()
    {
        const auto spikes = [] { return Random(1); };
        const double k = 9000.0 / evAngstrom;
        const Spectrum gaussian =
            spectrumOf({.energyEv = 9000.0, .bandwidth = 0.01, .spectrum = SpectrumShape::Gaussian}, spikes);
        COMPARE_WITHIN(gaussian.widthAtHalfMaximum(), 0.01 * k, 0.002);
        COMPARE_WITHIN(1.0 / spectrumOf({.anode = Anode::Copper}, spikes).meanK(), 1.5418, 1e-4);

        // Chaotic light has an exponential distribution of intensities, whose mean square is twice its squared mean.
        const Spectrum sase = spectrumOf(
            {.energyEv = 9000.0, .bandwidth = 0.01, .spectrum = SpectrumShape::Sase, .spikeWidth = 1e-5}, spikes);
        const auto meanSquare = [](const Band& band) {
            return Eigen::Map<const Eigen::ArrayXd>(band.profile.data(), std::ssize(band.profile)).square().mean();
        };
        COMPARE_WITHIN(meanSquare(sase.bands.front()), 2.0 * meanSquare(gaussian.bands.front()), 0.1);
        COMPARE_WITHIN(sase.meanK(), k, 1e-3);
    }

    void wavelengthsAreTheTextbooks()
    {
        COMPARE_WITHIN(1.0 / electrons.kOf(100e3), 0.037014, 2e-5);
        COMPARE_WITHIN(1.0 / electrons.kOf(300e3), 0.019687, 3e-5);
        COMPARE_WITHIN(1.0 / neutrons.kOf(0.0253), 1.798, 2e-4);
        for (const Radiation* radiation : atomicRadiations)
            COMPARE_WITHIN(radiation->energyEvOf(radiation->kOf(radiation->typicalEnergyEv)),
                           radiation->typicalEnergyEv, 1e-12);
    }

    void aParticlesBandIsOneOfEnergy()
    {
        const auto spikes = [] { return Random(1); };
        const std::vector<Band> lines =
            spectrumOf({.radiation = &neutrons, .energyEv = 0.02, .bandwidth = 0.8}, spikes).lines(4, neutrons);
        for (int i = 0; const Band& line : lines) {
            COMPARE_WITHIN(neutrons.energyEvOf(line.k), 0.014 + 0.004 * i++, 1e-9);
            COMPARE_WITHIN(line.weight, 0.25, 1e-4);
        }
        double meanEv = 0.0; // of a Maxwellian flux, which is 2kT
        for (const Band& line : maxwellSpectrum(300.0).lines(500))
            meanEv += line.weight * neutrons.energyEvOf(line.k);
        COMPARE_WITHIN(meanEv, 2.0 * 0.025852, 0.015);
    }

    void oneAtomScattersByItsLength_data()
    {
        QTest::addColumn<QByteArray>("atom");
        QTest::addColumn<QStringList>("beam");
        QTest::addColumn<double>("lengthM");
        const QStringList thermal{"beam.radiation=neutron", "beam.wavelength_angstrom=1.8"};
        QTest::newRow("hydrogen") << QByteArray("H") << thermal << 3.739e-15;
        QTest::newRow("deuterium") << QByteArray("D") << thermal << 6.671e-15;
        QTest::newRow("deuterium is hydrogen to X-rays")
            << QByteArray("D") << QStringList{"beam.energy_ev=9000"} << electronRadiusM;
        QTest::newRow("carbon at 200 kV")
            << QByteArray("C") << QStringList{"beam.radiation=electron", "beam.voltage_kv=200"} << 1.39139 * 2.509e-10;
    }

    void oneAtomScattersByItsLength()
    {
        QFETCH(const QByteArray, atom);
        QFETCH(const QStringList, beam);
        QFETCH(const double, lengthM);
        Scene scene = sceneOf(MoleculeSettings{.structure = writeFile("atom.xyz", "1\n\n" + atom + " 0 0 0\n")});
        scene.physics.detector = {.pixels = {1, 1}, .pixelMm = {0.01, 0.01}, .distanceMm = 1000.0};
        scene.physics.beam.energyEv = 1.0;
        COMPARE_WITHIN(render(with(scene, beam + QStringList{"beam.fluence_per_m2=1e34"})).data[0],
                       1e34 * 1e-10 * lengthM * lengthM, 2e-3);
    }

    void allMethodsHaveTheSameAtoms()
    {
        for (const Radiation* radiation : atomicRadiations) {
            Scene scene = sceneOf(MoleculeSettings{.structure = "builtin:c60"});
            scene.physics.beam = {.radiation = radiation, .energyEv = radiation->energyEvOf(8.0)};
            scene.physics.detector = {.pixels = {24, 24}, .pixelMm = {1.0, 1.0}, .distanceMm = 100.0};
            scene.physics.sampling = {.mode = SamplingMode::Fixed, .subpixels = 1};
            QCOMPARE_LT(rootError(render(with(scene, {"molecule.method=direct"})).data,
                                  render(with(scene, {"molecule.method=grid"})).data),
                        3e-3);
        }
    }

    void aGeometryKeepsItsRadiation()
    {
        for (const Radiation* radiation : atomicRadiations) {
            const double energyEv = 5.0 * radiation->typicalEnergyEv;
            const QString text = geometryText(*resolved(smallScene()).detector, energyEv, *radiation);
            COMPARE_WITHIN(readGeometry(writeFile("own.geom", text.toUtf8())).energyEvIn(*radiation).value_or(0.0),
                           energyEv, 1e-6);
        }
    }

    /// The spacing at the detector's edge stays, and no key is left without a meaning.
    void anotherRadiationKeepsThePictureInView()
    {
        Scene scene = with(
            smallScene(), {"sampling.mode=auto", "air.upstream_mm=10", "exposure.water_um=3", "beam.polarization=0.5"});
        scene.physics.detector.beamCenterPx.reset();
        scene.physics.sampling = {};
        const double reach = resolved(scene).qRange().second;
        for (const double choice : {1.0, 2.0, 0.0, 2.0, 1.0}) {
            const Scene shown = suggestions(resolved(scene));
            parameter("beam.radiation").assign(scene, Numbers{choice});
            completeEdit(scene, parameter("beam.radiation"), shown);
            COMPARE_WITHIN(resolved(scene).qRange().second, reach, 0.03);
            QVERIFY(idleKeys(scene, [](const QString&) { return false; }).empty());
        }
        QCOMPARE(resolved(scene).legend.title, "electrons per pixel");
        VERIFY_CONTAINS(methodsText(render(scene).frame), "The electrons had a mean energy of 200000 eV");
    }

    void aSourceOfAnotherRadiationIsRefused()
    {
        VERIFY_CONTAINS(refusal([] { resolved(with(smallScene(), {"beam.voltage_kv=200"})); }), "beam.radiation");
        VERIFY_CONTAINS(refusal([] { resolved(with(smallScene(), {"beam.radiation=neutron"})); }), "neutrons from");
        VERIFY_CONTAINS(refusal([] { resolved(with(smallScene(), {"beam.radiation=electron", "beam.anode=cu"})); }),
                        "beam.anode");
    }

    void twiceTheScatteringLengthGivesFourTimesTheCounts_data()
    {
        QTest::addColumn<bool>("molecule");
        QTest::addColumn<QStringList>("settings");
        QTest::newRow("a crystal on a fixed grid") << false << QStringList();
        QTest::newRow("a crystal, converged") << false << QStringList{"sampling.mode=auto"};
        QTest::newRow("an exact crystal") << false << QStringList{"crystal.transform=exact"};
        QTest::newRow("a molecule, summed") << true << QStringList{"molecule.method=direct"};
        QTest::newRow("a molecule, gridded") << true << QStringList{"molecule.method=grid"};
    }

    /// The engine knows neither of these radiations. One renderer serves all, so it must keep nothing of the last.
    void twiceTheScatteringLengthGivesFourTimesTheCounts()
    {
        QFETCH(const bool, molecule);
        QFETCH(const QStringList, settings);
        Radiation longerUnit = xRays;
        longerUnit.amplitudeM *= 2.0;
        Radiation strongerAtoms = xRays;
        strongerAtoms.formFactor = doubledFormFactor;

        const QString atoms = writeFile("scatterer.pdb", smallPdb());
        Scene scene = smallScene();
        scene.physics.sample =
            molecule ? Sample(MoleculeSettings{.structure = atoms}) : Sample(CrystalSettings{.structure = atoms});
        scene = with(scene, settings);
        Resolver resolver;
        Renderer renderer(testDevice(), resolver);
        const auto imageIn = [&](const Radiation& radiation, double factor) {
            scene.physics.beam.radiation = &radiation;
            renderer.render(Request(scene));
            Image image;
            for (const float counts : renderer.frame().experiment->detector->toData(renderer.readImage(), 0.0F))
                image.push_back(factor * counts);
            return image;
        };
        const Image expected = imageIn(xRays, 4.0);
        QCOMPARE_LT(misplacedShare(imageIn(longerUnit, 1.0), expected), 1e-5);
        QCOMPARE_LT(misplacedShare(imageIn(strongerAtoms, 1.0), expected), 1e-5);
    }
};

const bool enrolledRadiation = enroll<TestRadiation>("radiation");

} // namespace
} // namespace fringelight

#include "test_radiation.moc"
