// Electrons, which see the potential of a neutral atom, and neutrons, which see its nucleus. A neutron's scattering
// length is the real part of the bound coherent one, so there is no magnetic or incoherent scattering.
#include "engine/base/units.h"
#include "engine/radiation/gemmielement.h"

#include <gemmi/c4322.hpp>
#include <gemmi/neutron92.hpp>

#include <cmath>

namespace fringelight {
namespace {

constexpr double electronRestEv = 510998.95; // CODATA 2018
constexpr double neutronRestEv = 939.56542052e6;
constexpr double neutronEvAngstrom2 = 0.0818042; // λ²·E = h²/2m

/// λ = hc / √(E (E + 2mc²))
double electronK(double energyEv)
{
    return std::sqrt(energyEv * (energyEv + 2.0 * electronRestEv)) / evAngstrom;
}

double electronEnergyEv(double k)
{
    const double pc = evAngstrom * k;
    return pc * pc / (std::hypot(pc, electronRestEv) + electronRestEv);
}

FormFactor electronFormFactor(int element, std::optional<double> /*anomalousEv*/)
{
    const auto& f = gemmi::C4322<double>::get(toGemmi(element));
    return {{f.a(0), f.a(1), f.a(2), f.a(3), f.a(4)}, {f.b(0), f.b(1), f.b(2), f.b(3), f.b(4)}};
}

double neutronK(double energyEv)
{
    return std::sqrt(energyEv / neutronEvAngstrom2);
}

double neutronEnergyEv(double k)
{
    return neutronEvAngstrom2 * k * k;
}

/// A nucleus is a point, so its scattering does not fall with the angle.
FormFactor neutronFormFactor(int element, std::optional<double> /*anomalousEv*/)
{
    return {{gemmi::Neutron92<double>::get(toGemmi(element)).c()}, {}};
}

} // namespace

const Radiation electrons{.name = "electron",
                          .title = "electrons",
                          .probe = "electron",
                          .quanta = "electrons",
                          .restEnergyEv = electronRestEv,
                          .kOf = electronK,
                          .energyEvOf = electronEnergyEv,
                          .usualEnergiesEv = {200e3, 200e3},
                          .typicalEnergyEv = 200e3,
                          .energyLimitsEv = {1e3, 1e7},
                          .lengthUnit = {"nm", angstromPerNm},
                          .amplitudeM = 1e-10,
                          .amplitudeSymbol = "Å",
                          .amplitudeUnit = "angstrom",
                          .formFactor = electronFormFactor,
                          .formFactorMostS = 2.0,
                          .formFactorSource = "International Tables C, table 4.3.2.2"};

const Radiation neutrons{.name = "neutron",
                         .title = "neutrons",
                         .probe = "neutron",
                         .quanta = "neutrons",
                         .restEnergyEv = neutronRestEv,
                         .kOf = neutronK,
                         .energyEvOf = neutronEnergyEv,
                         .usualEnergiesEv = {0.001, 0.67}, // from a cold source's 9 Å to a hot one's 0.35 Å
                         .typicalEnergyEv = 0.0253,
                         .energyLimitsEv = {1e-5, 100.0},
                         .amplitudeM = 1e-15,
                         .amplitudeSymbol = "fm",
                         .amplitudeUnit = "fm",
                         .formFactor = neutronFormFactor,
                         .formFactorMostS = HUGE_VAL,
                         .formFactorSource = "Sears (1992)"};

} // namespace fringelight
