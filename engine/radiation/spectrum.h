// How a beam's quanta are shared among wavelengths.
#pragma once

#include "engine/radiation/radiation.h"

#include <algorithm>
#include <vector>

namespace fringelight {

/// A part of the spectrum, in k = 1/λ (Å⁻¹), which for photons is proportional to the energy.
struct Band {
    double k = 0.0;              ///< its middle
    double width = 0.0;          ///< from end to end; a line has none
    double weight = 1.0;         ///< its share of the photons
    std::vector<double> profile; ///< its shape, as equal bins of mean 1; empty if it is flat

    bool operator==(const Band&) const = default;

    double lowest() const { return k - width / 2.0; }
    double highest() const { return k + width / 2.0; }
    double nearest(double wanted) const { return std::clamp(wanted, lowest(), highest()); }
    /// The bin of its profile that is nearest to a k. It must have a profile.
    size_t binOf(double wanted) const
    {
        return std::min(size_t((nearest(wanted) - lowest()) / width * double(profile.size())), profile.size() - 1);
    }
};

struct Spectrum {
    std::vector<Band> bands; ///< their weights add up to 1

    bool operator==(const Spectrum&) const = default;

    double lowestK() const;
    double highestK() const;
    double meanK() const;

    /// Between the outermost places that are half as strong as the strongest.
    double widthAtHalfMaximum() const;
    /// Each band cut into `parts` that are equal in that radiation's energy, and each of those as a line at its middle.
    std::vector<Band> lines(int parts, const Radiation& radiation = xRays) const;
};

/// Of those bands that have any weight, with the weights and the profiles scaled as a Spectrum has them.
Spectrum normalizedSpectrum(std::vector<Band> bands);

/// From a band that has energies in eV in the place of k.
Band inWaveNumber(const Band& ofEnergy, const Radiation& radiation);

/// The neutrons that leave a moderator, whose flux goes as E·exp(−E/kT) for each unit of energy.
Spectrum maxwellSpectrum(double kelvin);

} // namespace fringelight
