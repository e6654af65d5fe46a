// What differs between kinds of radiation. Each is one value of this type.
#pragma once

#include <QString>

#include <array>
#include <complex>
#include <optional>
#include <vector>

namespace fringelight {

/// An element is its atomic number. The tables end at californium, and the next number stands for deuterium, which
/// neutrons tell from hydrogen.
constexpr int californium = 98;
constexpr int deuterium = 99;

constexpr int atomicNumber(int element)
{
    return element == deuterium ? 1 : element;
}

/// An atom's scattering as Gaussians in s = |q|/2: f = Σ a·exp(−b s²). The first five are a table's. For X-rays the
/// fifth has b = 0, and takes f′ + if″ too. The last is kept for the solvent that the atom displaces.
struct FormFactor {
    std::array<std::complex<double>, 6> a;
    std::array<double, 6> b;

    std::complex<double> at(double qSquared) const;
};

/// The polarisation factor is P = 1 − along·(u·e)² − across·(u·(ẑ×e))², for a ray u and a field along e.
struct PolarizationLoss {
    double along = 0.0;
    double across = 0.0;
};

struct LengthUnit {
    const char* name = "Å";
    double angstrom = 1.0;
};

struct Radiation {
    /// As beam.radiation names it, as the window does, and as NeXus does.
    const char* name = "xray";
    const char* title = "X-rays";
    const char* probe = "x-ray";
    /// What a detector counts.
    const char* quanta = "photons";
    /// mc², which is 0 for a photon.
    double restEnergyEv = 0.0;
    /// From the energy of a quantum in eV to k = 1/λ in Å⁻¹, and back.
    double (*kOf)(double energyEv) = nullptr;
    double (*energyEvOf)(double k) = nullptr;
    /// The least and the greatest energy that its sources usually offer.
    std::array<double, 2> usualEnergiesEv{};
    double typicalEnergyEv = 9000.0;
    /// The least and the greatest that a scene may give.
    std::array<double, 2> energyLimitsEv{0.01, 1e6};
    /// The unit in which the things that it resolves are measured.
    LengthUnit lengthUnit;
    /// The length that a scattering amplitude of 1 stands for.
    double amplitudeM = 0.0;
    const char* amplitudeSymbol = "e";
    const char* amplitudeUnit = "electrons";
    /// Whether it sees a refractive index or a mask rather than atoms. It then has no form factors, nor what follows
    /// them.
    bool optical = false;
    /// Whether its field is a vector, which carries the polarisation itself.
    bool isVector = false;

    /// Of an element. Given the energy, it includes anomalous scattering.
    FormFactor (*formFactor)(int element, std::optional<double> anomalousEv) = nullptr;
    double formFactorMostS = 0.0;     ///< the sin θ/λ, in Å⁻¹, up to which they hold
    int heaviestAnomalousElement = 0; ///< the last that has f′ and f″
                                      /// Where those come from, for a paper.
    const char* formFactorSource = "";
    const char* anomalousSource = "";
    // Only X-rays have the rest.
    /// For a degree of linear polarisation.
    PolarizationLoss (*polarizationLoss)(double degreeOfPolarization) = nullptr;
    /// |amplitude|² of liquid water for each molecule, at s = sin θ/λ in Å⁻¹.
    double (*waterIntensity)(double s) = nullptr;
    /// The same of air, with its incoherent scattering.
    double (*airIntensity)(double s) = nullptr;
    /// An element's μ/ρ, in cm²/g.
    double (*massAttenuation)(int element, double energyEv) = nullptr;

    int fieldComponents() const { return isVector ? 3 : 1; }
    bool isXRay() const { return massAttenuation != nullptr; }
    bool hasMass() const { return restEnergyEv > 0.0; }
    /// γ = 1 + E/mc², by which a fast particle is heavier and so scatters more.
    double lorentzFactor(double k) const { return hasMass() ? 1.0 + energyEvOf(k) / restEnergyEv : 1.0; }
    /// A text that speaks of photons, with these quanta in their place. Keys stay as they are.
    QString inOwnWords(QString text) const;
};

extern const Radiation xRays;
extern const Radiation electrons;
extern const Radiation neutrons;
extern const Radiation visibleLight; ///< and the infrared and ultraviolet beside it
extern const Radiation scalarLight;  ///< the same as in Fraunhofer's theory, which knows no polarisation

/// Those that see atoms, in the order of beam.radiation's choices.
inline constexpr std::array atomicRadiations{&xRays, &electrons, &neutrons};

} // namespace fringelight
