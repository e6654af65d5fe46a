#include "engine/sampling/beamspectrum.h"
#include "engine/radiation/color.h"

#include <complex>
#include <numeric>

namespace fringelight {
namespace {

/// The width of a Gaussian band in standard deviations, which leaves out 6e-5 of it.
constexpr double bandSigmas = 8.0;
constexpr size_t gaussianBins = 2048;

double middleOfBin(const Band& band, size_t bin)
{
    return band.k + ((double(bin) + 0.5) / double(band.profile.size()) - 0.5) * band.width;
}

Band gaussian(double k, double fwhm, size_t bins)
{
    const double sigma = fwhm / fwhmPerSigma;
    constexpr double widestShare = 1.9; // of k, so that the band ends above 0
    Band band{.k = k, .width = std::min(bandSigmas * sigma, widestShare * k), .profile = std::vector<double>(bins)};
    for (size_t i = 0; i < bins; ++i)
        band.profile[i] = std::exp(-0.5 * std::pow((middleOfBin(band, i) - k) / sigma, 2));
    return band;
}

/// Chaotic light: complex white noise, smoothed to the width of a spike, under a Gaussian envelope.
Band sase(double k, double fwhm, double spikeFwhm, Random random)
{
    constexpr double binsPerSpike = 8.0;
    constexpr double leastBins = 512.0;
    constexpr double mostBins = 32768.0;
    constexpr double windowSigmas = 3.0; // to either side
    const auto bins =
        size_t(std::clamp(binsPerSpike * (bandSigmas * fwhm / fwhmPerSigma) / spikeFwhm, leastBins, mostBins));
    Band band = gaussian(k, fwhm, bins);
    const double sigma =
        std::min(std::numbers::sqrt2 * spikeFwhm / fwhmPerSigma / band.width, 1.0) * double(bins); // of the field
    std::vector<double> window(2 * size_t(windowSigmas * sigma) + 1);
    for (size_t i = 0; i < window.size(); ++i)
        window[i] = std::exp(-0.5 * std::pow((double(i) - double(window.size() - 1) / 2.0) / sigma, 2));
    std::vector<std::complex<double>> noise(bins + window.size());
    std::ranges::generate(noise, [&] { return std::complex<double>{random.normal(), random.normal()}; });
    for (size_t i = 0; i < bins; ++i)
        band.profile[i] *=
            std::norm(std::inner_product(window.begin(), window.end(), &noise[i], std::complex<double>()));
    return band;
}

/// Their widths are fractions of the energy, so `k` must be proportional to that.
std::vector<Band> bandsAbout(double k, const Beam& beam, const std::function<Random()>& spikes)
{
    const double width = beam.bandwidth * k;
    if (beam.spectrum == SpectrumShape::TwoColor)
        return {{.k = k * (1.0 - beam.separation / 2.0), .width = width, .weight = 1.0 - beam.upperShare},
                {.k = k * (1.0 + beam.separation / 2.0), .width = width, .weight = beam.upperShare}};
    if (beam.spectrum == SpectrumShape::TopHat || width == 0.0)
        return {{.k = k, .width = width}};
    return {beam.spectrum == SpectrumShape::Gaussian ? gaussian(k, width, gaussianBins)
                                                     : sase(k, width, beam.spikeWidth * k, spikes())};
}

} // namespace

Spectrum spectrumOf(const Beam& beam, const std::function<Random()>& spikes)
{
    if (const std::optional<Tube> tube = beam.tube())
        return tubeSpectrum(*tube);
    if (beam.whiteKelvin)
        return whiteLight(*beam.whiteKelvin);
    if (beam.moderatorKelvin)
        return maxwellSpectrum(*beam.moderatorKelvin);
    std::vector<Band> bands;
    for (const auto& [wavelengthAngstrom, weight] : beam.sharpLines())
        bands.push_back({.k = 1.0 / wavelengthAngstrom, .weight = weight});
    if (!bands.empty())
        return normalizedSpectrum(bands);
    const Radiation& radiation = *beam.radiation;
    const double energyEv = beam.meanEnergyEv().value_or(0.0);
    if (!radiation.hasMass())
        return normalizedSpectrum(bandsAbout(radiation.kOf(energyEv), beam, spikes));
    for (const Band& ofEnergy : bandsAbout(energyEv, beam, spikes))
        bands.push_back(inWaveNumber(ofEnergy, radiation));
    return normalizedSpectrum(bands);
}

} // namespace fringelight
