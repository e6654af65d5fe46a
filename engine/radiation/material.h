// Matter as it weakens a beam: I = I₀ · exp(−μ · length).
#pragma once

#include "engine/radiation/radiation.h"

#include <map>

namespace fringelight {

struct Material {
    std::map<int, double> gramsPerCm3; ///< of each element, by its atomic number

    bool operator==(const Material&) const = default;

    /// μ, for the wave k = 1/λ in Å⁻¹.
    double attenuationPerMm(const Radiation& radiation, double k) const;
};

/// A pure element at its usual density.
Material elementMaterial(int element);
Material water(double gramsPerCm3);
/// Dry, at 20 °C and sea level.
Material air();
constexpr double airMoleculesPerM3 = 2.504e25;

enum class SensorMaterial { Silicon, CadmiumTelluride, GalliumArsenide, Germanium };

Material sensorMaterial(SensorMaterial sensor);
/// Such as "CdTe".
const char* formulaOf(SensorMaterial sensor);

} // namespace fringelight
