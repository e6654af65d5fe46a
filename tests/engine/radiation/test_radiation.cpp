#include "engine/sampling/beamspectrum.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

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
};

const bool enrolledRadiation = enroll<TestRadiation>("radiation");

} // namespace
} // namespace fringelight

#include "test_radiation.moc"
