#include "engine/model/spectrum.h"

#include <numeric>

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

/// The mean of f(k) over the photons.
template <typename Function>
double meanOf(const Spectrum& spectrum, Function f)
{
    double sum = 0.0;
    for (const Band& line : spectrum.lines(256))
        sum += line.weight * f(line.k);
    return sum;
}

} // namespace

double Spectrum::lowestK() const
{
    double k = HUGE_VAL;
    for (const Band& band : bands)
        k = std::min(k, band.k - band.width / 2.0);
    return k;
}

double Spectrum::highestK() const
{
    double k = 0.0;
    for (const Band& band : bands)
        k = std::max(k, band.k + band.width / 2.0);
    return k;
}

double Spectrum::meanK() const
{
    return meanOf(*this, std::identity());
}

double Spectrum::equivalentWidth() const
{
    return std::sqrt(12.0 * meanOf(*this, [mean = meanK()](double k) { return (k - mean) * (k - mean); }));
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

Spectrum spectrumOf(const BeamSettings& beam)
{
    Spectrum spectrum;
    for (const auto& [wavelengthAngstrom, weight] : beam.lines)
        if (weight > 0.0)
            spectrum.bands.push_back({.k = 1.0 / wavelengthAngstrom, .weight = weight});
    if (beam.lines.empty()) {
        const double k = beam.meanEnergyEv().value_or(0.0) / evAngstrom;
        spectrum.bands.push_back({.k = k, .width = beam.bandwidth * k});
    }
    double total = 0.0;
    for (const Band& band : spectrum.bands)
        total += band.weight;
    for (Band& band : spectrum.bands)
        band.weight /= total;
    return spectrum;
}

} // namespace fringelight
