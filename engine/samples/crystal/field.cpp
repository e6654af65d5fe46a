#include "engine/samples/crystal/field.h"

#include "engine/samples/crystal/shapes.h"

namespace fringelight {

std::optional<Progress> CrystalField::prepare(const Setup& setup, const PlaneWave& wave, Quality quality)
{
    const Crystal& crystal = crystalOf(setup);
    m_count = m_reflections.get(crystal.unitCell, [&] {
        const std::vector<ComplexFloat>& values = crystal.unitCell->amplitudes.values;
        std::vector<float> planes(2 * values.size());
        for (size_t i = 0; i < values.size(); ++i) {
            planes[i] = values[i].real();
            planes[values.size() + i] = values[i].imag();
        }
        m_amplitudes.upload(m_compute, planes);
        return cl_uint(values.size());
    });
    m_exact = crystal.settings.isExact();
    m_k = float(wave.k);
    m_crystal.load(m_compute, setup);
    return m_crystal.prepare(m_compute, setup, quality);
}

void CrystalField::evaluate(const cl::Buffer& rays, size_t count, const cl::Buffer& field)
{
    m_compute.launch(m_compute.kernel(m_crystal.program({"samples/crystal/field.cl"}), "crystalField"), 0,
                     count / m_compute.width(), rays, m_k, m_crystal.arguments(),
                     m_exact ? m_crystal.intensities() : m_amplitudes.buffer(), m_count, m_crystal.columns(), field);
}

double CrystalField::cost(const Setup& setup) const
{
    constexpr double operationsPerPoint = 100.0;
    return operationsPerPoint * pointCost(crystalOf(setup).settings);
}

} // namespace fringelight
