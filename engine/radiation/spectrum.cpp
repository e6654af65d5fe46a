#include "engine/radiation/spectrum.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace fringelight {
namespace {

/// The share of a band's photons that lies between two fractions of its width.
double shareBetween(const Band& band, double from, double to)
{
    if (band.profile.empty())
        return to - from;
    const auto bins = double(band.profile.size());
    double share = 0.0;
    for (auto bin = size_t(from * bins); bin < band.profile.size() && double(bin) < to * bins; ++bin)
        share += band.profile[bin] * (std::min(to, double(bin + 1) / bins) - std::max(from, double(bin) / bins));
    return share;
}

} // namespace

double Spectrum::lowestK() const
{
    double k = HUGE_VAL;
    for (const Band& band : bands)
        k = std::min(k, band.lowest());
    return k;
}

double Spectrum::highestK() const
{
    double k = 0.0;
    for (const Band& band : bands)
        k = std::max(k, band.highest());
    return k;
}

double Spectrum::meanK() const
{
    double mean = 0.0;
    for (const Band& band : bands) {
        const auto bins = double(band.profile.size());
        double offset = 0.0; // of its centroid from its middle, in widths
        for (size_t bin = 0; bin < band.profile.size(); ++bin)
            offset += band.profile[bin] / bins * ((double(bin) + 0.5) / bins - 0.5);
        mean += band.weight * (band.k + offset * band.width);
    }
    return mean;
}

double Spectrum::widthAtHalfMaximum() const
{
    constexpr int parts = 1024;
    Spectrum strong{lines(parts)};
    const double half = std::ranges::max(strong.bands, {}, &Band::weight).weight / 2.0;
    std::erase_if(strong.bands, [&](const Band& line) { return line.weight < half; });
    return strong.highestK() - strong.lowestK() + bands.front().width / parts;
}

std::vector<Band> Spectrum::lines(int parts, const Radiation& radiation) const
{
    std::vector<Band> all;
    for (const Band& band : bands) {
        const int count = band.width > 0.0 ? parts : 1;
        const auto inWidth = [&](double part) { // from a place among the parts to a fraction of the width in k
            if (!radiation.hasMass() || band.width == 0.0)
                return part / count;
            const double energyEv =
                std::lerp(radiation.energyEvOf(band.lowest()), radiation.energyEvOf(band.highest()), part / count);
            return std::clamp((radiation.kOf(energyEv) - band.lowest()) / band.width, 0.0, 1.0);
        };
        for (int i = 0; i < count; ++i)
            all.push_back({.k = band.k + (inWidth(i + 0.5) - 0.5) * band.width,
                           .weight = band.weight * shareBetween(band, inWidth(i), inWidth(i + 1.0))});
    }
    return all;
}

Band inWaveNumber(const Band& ofEnergy, const Radiation& radiation)
{
    constexpr size_t leastBins = 256;
    const double low = radiation.kOf(ofEnergy.lowest());
    const double high = radiation.kOf(ofEnergy.highest());
    Band band{.k = (low + high) / 2.0, .width = high - low, .weight = ofEnergy.weight};
    if (ofEnergy.profile.empty() && band.width < 1e-4 * band.k)
        return band;
    const size_t bins = std::max(ofEnergy.profile.size(), leastBins);
    const auto inEnergy = [&](size_t edge) {
        const double energyEv = radiation.energyEvOf(std::lerp(low, high, double(edge) / double(bins)));
        return std::clamp((energyEv - ofEnergy.lowest()) / ofEnergy.width, 0.0, 1.0);
    };
    for (size_t bin = 0; bin < bins; ++bin)
        band.profile.push_back(shareBetween(ofEnergy, inEnergy(bin), inEnergy(bin + 1)));
    return band;
}

Spectrum maxwellSpectrum(double kelvin)
{
    constexpr double evPerKelvin = 8.617333262e-5;
    constexpr double lowest = 0.25; // in units of the k of kT. Between them lie 99.5% of the neutrons.
    constexpr double highest = 2.85;
    constexpr int bins = 1024;
    const double thermalK = neutrons.kOf(evPerKelvin * kelvin);
    Band band{.k = thermalK * (lowest + highest) / 2.0, .width = thermalK * (highest - lowest)};
    for (int bin = 0; bin < bins; ++bin) {
        const double x = std::lerp(lowest, highest, (bin + 0.5) / bins);
        band.profile.push_back(x * x * x * std::exp(-x * x));
    }
    return normalizedSpectrum({band});
}

Spectrum normalizedSpectrum(std::vector<Band> bands)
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

} // namespace fringelight
