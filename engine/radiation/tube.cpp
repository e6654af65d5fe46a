// Energies here are in keV, and yields in photons for each steradian, mA and second, as in Ebel's paper. The numbers in
// its formulas are his fits.
#include "engine/radiation/tube.h"

#include "engine/base/algebra.h"
#include "engine/base/error.h"
#include "engine/base/units.h"
#include "engine/radiation/material.h"

#include <xraylib.h>

#include <numeric>

namespace fringelight {
namespace {

constexpr double lowestKev = 3.0; // little that is softer gets through a window and some air
constexpr size_t continuumBins = 1024;

struct Shell {
    int shell;
    double electrons;
    double bethe; ///< the constant b of its cross section for ionisation
    std::vector<int> lines;
};

/// An anode of atomic number Z under electrons of the energy E₀.
struct ThickTarget {
    int z;
    double e0;

    /// J, the mean energy of ionisation.
    double ionization() const { return 0.0135 * z; }

    /// The mean depth at which photons are made, in g/cm², at the overvoltage U = E₀/E.
    double meanDepth(double u) const
    {
        const double lnZ = std::log(z);
        const double range =
            AtomicWeight(z, nullptr) / z * (0.787e-5 * std::sqrt(ionization() * e0) * e0 + 0.735e-6 * e0 * e0);
        const double backscatter =
            std::pow(e0, 0.1382 - 0.9211 / std::sqrt(z)) * (0.1904 + lnZ * (-0.2236 + lnZ * (0.1292 - 0.0149 * lnZ)));
        return range * (0.49269 + backscatter * (-1.0987 + 0.78557 * backscatter)) * std::log(u) /
               (0.70256 + backscatter * (-1.09865 + 1.0046 * backscatter) + std::log(u));
    }

    /// The share of the photons that gets out, if they are made evenly down to twice that depth.
    double escape(double kev, double u) const
    {
        constexpr double takeOff = 6.0 * degree;
        const double chi = CS_Photo(z, kev, nullptr) * 2.0 * meanDepth(u) / std::sin(takeOff);
        return -std::expm1(-chi) / chi;
    }

    /// For each keV: Kramers's law, with an exponent near 1.
    double continuum(double kev) const
    {
        const double u = e0 / kev;
        return 1.35e9 * z * std::pow(u - 1.0, 1.109 - 0.00435 * z + 0.00175 * e0) * escape(kev, u);
    }

    /// The shell must be excited.
    double line(const Shell& shell, int which) const
    {
        const double edge = EdgeEnergy(z, shell.shell, nullptr);
        const double u = e0 / edge;
        const double stopping =
            shell.electrons * shell.bethe / z *
            (u * std::log(u) + 1.0 - u +
             16.05 * std::sqrt(ionization() / edge) * (std::sqrt(u) * std::log(u) + 2.0 * (1.0 - std::sqrt(u))));
        const double kept = 1.0 - 0.0081517 * z + 3.613e-5 * z * z + 0.009583 * z * std::exp(-u) + 0.001141 * e0;
        return 5e13 * stopping * kept * FluorYield(z, shell.shell, nullptr) * RadRate(z, which, nullptr) *
               escape(LineEnergy(z, which, nullptr), u);
    }
};

double kOfKev(double kev)
{
    return xRays.kOf(evPerKev * kev);
}

/// Of the window and the filter.
double transmission(const Tube& tube, double k)
{
    constexpr int beryllium = 4;
    constexpr double windowMm = 0.3;
    constexpr std::array filterElements{13, 23, 26, 28, 29, 40, 46};
    const Material filter = tube.filter ? elementMaterial(filterElements[size_t(*tube.filter)]) : Material();
    return std::exp(-windowMm * elementMaterial(beryllium).attenuationPerMm(xRays, k) -
                    tube.filterUm / umPerMm * filter.attenuationPerMm(xRays, k));
}

Band continuumOf(const Tube& tube, const ThickTarget& target)
{
    const double stepKev = (target.e0 - lowestKev) / continuumBins;
    Band band{.k = kOfKev((lowestKev + target.e0) / 2.0), .width = kOfKev(target.e0 - lowestKev)};
    for (size_t bin = 0; bin < continuumBins; ++bin) {
        const double kev = lowestKev + (double(bin) + 0.5) * stepKev;
        band.profile.push_back(target.continuum(kev) * transmission(tube, kOfKev(kev)));
    }
    band.weight = stepKev * std::accumulate(band.profile.begin(), band.profile.end(), 0.0);
    return band;
}

} // namespace

std::vector<std::array<double, 2>> kAlphaDoublet(Anode anode)
{
    // After Deslattes and others, Rev. Mod. Phys. 75, 35 (2003). The first line is twice as strong as the second.
    constexpr std::array<std::array<double, 2>, 7> doublets{{{2.28973, 2.29365},
                                                             {1.78900, 1.79284},
                                                             {1.54059, 1.54443},
                                                             {1.34013, 1.34403},
                                                             {0.70932, 0.71361},
                                                             {0.55942, 0.56381},
                                                             {0.20901, 0.21383}}};
    const auto [first, second] = doublets[size_t(anode)];
    return {{first, 2.0}, {second, 1.0}};
}

Spectrum tubeSpectrum(const Tube& tube)
{
    constexpr std::array anodeElements{24, 27, 29, 31, 42, 47, 74};
    const std::array shells{Shell{K_SHELL, 2.0, 0.35, {KL3_LINE, KL2_LINE, KM3_LINE, KM2_LINE, KN3_LINE, KN2_LINE}},
                            Shell{L3_SHELL, 4.0, 0.25, {L3M5_LINE, L3M4_LINE, L3N5_LINE}},
                            Shell{L2_SHELL, 2.0, 0.25, {L2M4_LINE, L2N4_LINE}},
                            Shell{L1_SHELL, 2.0, 0.25, {L1M3_LINE, L1M2_LINE}}};
    const ThickTarget target{anodeElements[size_t(tube.anode)], tube.kilovolts};
    std::vector<Band> bands{continuumOf(tube, target)};
    constexpr double faintest = 1e-30; // of some 1e12 that leave the anode
    if (bands.front().weight < faintest)
        throw KeyError("beam.filter_um",
                       "nothing gets through this filter; give a thinner one, or a higher beam.tube_kv");
    for (const Shell& shell : shells) {
        for (const int line : shell.lines) {
            const double kev = LineEnergy(target.z, line, nullptr); // 0 if the element has no such line
            if (kev > lowestKev && target.e0 > EdgeEnergy(target.z, shell.shell, nullptr))
                bands.push_back(
                    {.k = kOfKev(kev), .weight = target.line(shell, line) * transmission(tube, kOfKev(kev))});
        }
    }
    return normalizedSpectrum(std::move(bands));
}

} // namespace fringelight
