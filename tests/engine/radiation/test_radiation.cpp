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
