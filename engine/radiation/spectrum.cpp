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

std::vector<Band> Spectrum::lines(int parts) const
{
    std::vector<Band> all;
    for (const Band& band : bands) {
        const int count = band.width > 0.0 ? parts : 1;
        for (int i = 0; i < count; ++i)
            all.push_back({.k = band.k + ((i + 0.5) / count - 0.5) * band.width,
                           .weight = band.weight * shareBetween(band, double(i) / count, (i + 1.0) / count)});
    }
    return all;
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
