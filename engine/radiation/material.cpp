#include "engine/radiation/material.h"

#include "engine/base/units.h"

#include <xraylib.h>

namespace fringelight {
namespace {

/// From the number of atoms of each element in its formula.
Material compound(const std::map<int, double>& atoms, double gramsPerCm3)
{
    double weight = 0.0;
    for (const auto& [element, count] : atoms)
        weight += count * AtomicWeight(element, nullptr);
    Material material;
    for (const auto& [element, count] : atoms)
        material.gramsPerCm3[element] = gramsPerCm3 * count * AtomicWeight(element, nullptr) / weight;
    return material;
}

} // namespace

double Material::attenuationPerMm(const Radiation& radiation, double k) const
{
    double perCm = 0.0;
    for (const auto& [element, density] : gramsPerCm3)
        perCm += density * radiation.massAttenuation(element, radiation.energyEvOf(k));
    return perCm / mmPerCm;
}

Material elementMaterial(int element)
{
    return {{{element, ElementDensity(element, nullptr)}}};
}

Material water(double gramsPerCm3)
{
    return compound({{1, 2.0}, {8, 1.0}}, gramsPerCm3);
}

Material air()
{
    return compound({{7, 2.0 * 0.7808}, {8, 2.0 * 0.2095}, {18, 0.0097}}, 1.205e-3);
}

Material sensorMaterial(SensorMaterial sensor)
{
    const std::array materials{compound({{14, 1.0}}, 2.33), compound({{48, 1.0}, {52, 1.0}}, 5.85),
                               compound({{31, 1.0}, {33, 1.0}}, 5.32), compound({{32, 1.0}}, 5.323)};
    return materials[size_t(sensor)];
}

const char* formulaOf(SensorMaterial sensor)
{
    return std::array{"Si", "CdTe", "GaAs", "Ge"}[size_t(sensor)];
}

} // namespace fringelight
