#include "engine/model/spectra.h"

#include "engine/scene/error.h"
#include "engine/scene/files.h"
#include "engine/scene/numbertable.h"

#include <QRegularExpression>

#include <complex>
#include <numeric>

namespace fringelight {
namespace {

double middleOfBin(const Band& band, size_t bin)
{
    return band.k + ((double(bin) + 0.5) / double(band.profile.size()) - 0.5) * band.width;
}

/// Out to four standard deviations, which leaves out 6e-5 of it.
Band gaussian(double k, double fwhm, size_t bins)
{
    const double sigma = fwhm / fwhmPerSigma;
    Band band{.k = k, .width = std::min(8.0 * sigma, 1.9 * k), .profile = std::vector<double>(bins)};
    for (size_t i = 0; i < bins; ++i)
        band.profile[i] = std::exp(-0.5 * std::pow((middleOfBin(band, i) - k) / sigma, 2));
    return band;
}

/// Chaotic light: complex white noise, smoothed to the width of a spike, under a Gaussian envelope.
Band sase(double k, double fwhm, double spikeFwhm, Random random)
{
    const auto bins = size_t(std::clamp(8.0 * (8.0 * fwhm / fwhmPerSigma) / spikeFwhm, 512.0, 32768.0));
    Band band = gaussian(k, fwhm, bins);
    const double sigma =
        std::min(std::numbers::sqrt2 * spikeFwhm / fwhmPerSigma / band.width, 1.0) * double(bins); // of the field
    std::vector<double> window(2 * size_t(3.0 * sigma) + 1);
    for (size_t i = 0; i < window.size(); ++i)
        window[i] = std::exp(-0.5 * std::pow((double(i) - double(window.size() - 1) / 2.0) / sigma, 2));
    std::vector<std::complex<double>> noise(bins + window.size());
    std::ranges::generate(noise, [&] { return std::complex<double>{random.normal(), random.normal()}; });
    for (size_t i = 0; i < bins; ++i)
        band.profile[i] *=
            std::norm(std::inner_product(window.begin(), window.end(), &noise[i], std::complex<double>()));
    return band;
}

std::vector<Band> bandsAbout(double k, const BeamSettings& beam, const std::function<Random()>& spikes)
{
    const double width = beam.bandwidth * k;
    if (beam.spectrum == SpectrumShape::TwoColor)
        return {{.k = k * (1.0 - beam.separation / 2.0), .width = width, .weight = 1.0 - beam.upperShare},
                {.k = k * (1.0 + beam.separation / 2.0), .width = width, .weight = beam.upperShare}};
    if (beam.spectrum == SpectrumShape::TopHat || width == 0.0)
        return {{.k = k, .width = width}};
    return {beam.spectrum == SpectrumShape::Gaussian ? gaussian(k, width, 2048)
                                                     : sase(k, width, beam.spikeWidth * k, spikes())};
}

Spectrum normalized(std::vector<Band> bands)
{
    std::erase_if(bands, [](const Band& band) { return band.weight == 0.0; });
    double total = 0.0;
    for (const Band& band : bands)
        total += band.weight;
    for (Band& band : bands) {
        band.weight /= total;
        const double sum = std::accumulate(band.profile.begin(), band.profile.end(), 0.0);
        for (double& density : band.profile)
            density *= double(band.profile.size()) / sum;
    }
    return {std::move(bands)};
}

/// The rows as (k, density), in the order of k, without the zeros at either end.
std::vector<Vector2> spectrumPoints(const NumberTable& table, const QString& path)
{
    const QString heading = table.headings.join(' ');
    if (heading.contains(QRegularExpression(R"(wavelength|lambda|λ|å|angstrom|\bnm\b)")) && !heading.contains("energy"))
        throw InputError(place(path, table.headingLine),
                         "the first column must be the photon energy in eV, not a wavelength");
    const double toEv = heading.contains("kev") ? 1000.0 : 1.0;
    std::vector<Vector2> points;
    for (const NumberRow& row : table.rows) {
        const double energyEv = toEv * row.numbers[0];
        if (energyEv < (heading.contains("ev") ? 0.01 : 100.0) || energyEv > 1e6)
            throw InputError(place(path, row.line),
                             QStringLiteral("the energy is %1; give it in eV, up to 1e6, or head the "
                                            "column \"eV\" or \"keV\" if it is below 100")
                                 .arg(row.numbers[0]));
        points.emplace_back(energyEv / evAngstrom, std::max(row.numbers[1], 0.0)); // a measured baseline dips below 0
    }
    std::ranges::stable_sort(points, {}, [](const Vector2& point) { return point.x(); });
    const auto isLit = [](const Vector2& point) { return point.y() > 0.0; };
    const auto first = std::ranges::find_if(points, isLit);
    if (first == points.end())
        throw InputError(path, "holds no photons; give a second column with values above 0");
    auto end = points.end();
    while (!isLit(end[-1]))
        --end;
    return {first == points.begin() ? first : first - 1, end == points.end() ? end : end + 1};
}

} // namespace

Spectrum spectrumOf(const BeamSettings& beam, const std::function<Random()>& spikes)
{
    std::vector<Band> bands;
    for (const auto& [wavelengthAngstrom, weight] : beam.sharpLines())
        bands.push_back({.k = 1.0 / wavelengthAngstrom, .weight = weight});
    return normalized(bands.empty() ? bandsAbout(beam.meanEnergyEv().value_or(0.0) / evAngstrom, beam, spikes) : bands);
}

Spectrum readSpectrum(const QString& path)
{
    const std::vector<Vector2> points =
        spectrumPoints(readNumberTable(toText(readBytes(path, 64 << 20)), path, "9000.5 0.25"), path);
    const double low = points.front().x();
    Band band{.k = (low + points.back().x()) / 2.0, .width = points.back().x() - low};
    if (band.width == 0.0)
        return {{band}};
    constexpr double bins = 8192;
    band.profile.resize(size_t(bins));
    for (size_t i = 1; i < points.size(); ++i) {
        const double from = (points[i - 1].x() - low) / band.width * bins;
        const double to = (points[i].x() - low) / band.width * bins;
        for (auto bin = size_t(from); double(bin) < to && from < to; ++bin) {
            const double left = std::max(from, double(bin));
            const double right = std::min(to, double(bin + 1));
            band.profile[bin] += (right - left) * std::lerp(points[i - 1].y(), points[i].y(),
                                                            ((left + right) / 2.0 - from) / (to - from));
        }
    }
    return normalized({band});
}

} // namespace fringelight
