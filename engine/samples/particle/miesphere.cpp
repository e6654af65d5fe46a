#include "engine/samples/particle/miesphere.h"

#include "engine/base/error.h"
#include "engine/base/threads.h"

namespace fringelight {

std::optional<Progress> MieSphere::solve(const ScatteringProblem& problem, const Vector2& /*mix*/, Quality /*quality*/,
                                         Audience /*audience*/)
{
    m_sphere = {problem.wavenumber() * problem.particle->radiusUm(), problem.particle->indices(problem.light.k)[0][0]};
    m_problem = problem;
    return std::nullopt;
}

const MieSeries& MieSphere::series()
{
    return m_series.get(m_sphere, [&] { return MieSeries(m_sphere.first, m_sphere.second); });
}

void MieSphere::farField(const Vector2& mix, const cl::Buffer& rays, size_t count, const cl::Buffer& field)
{
    const cl_uint steps = m_steps.get(m_sphere, [&] {
        // Term n has n half waves from 0 to π. With so many steps to each, cubics are right to 1e-4.
        constexpr size_t stepsPerTerm = 16;
        const auto amplitudes = series().amplitudeTable(stepsPerTerm);
        const int parts = int(amplitudes.size()) - 1;
        std::vector<cl_float4> table;
        for (int i = -1; i <= parts + 2; ++i) { // the cubics look past either end, where the amplitudes are mirrored
            const auto [s1, s2] = amplitudes[parts - std::abs(parts - std::abs(i))];
            table.push_back(toFloat4({s1.real(), s1.imag(), s2.real()}, s2.imag()));
        }
        m_amplitudes.upload(m_compute, table);
        return cl_uint(parts);
    });
    const std::vector<kernel::Wave> waves = forKernel(m_problem.light.mixed(mix), 1.0);
    m_compute.launch(kernel("mieFarField"), 0, count, rays, m_waves.upload(m_compute, waves), cl_uint(waves.size()),
                     m_amplitudes.buffer(), steps, float(m_problem.wavenumber()), field);
}

/// Between two values of kr, in rows so close that cubics are right to 1e-4.
std::array<kernel::RadialRows, 2> MieSphere::tabulateRadial(double nearest, double furthest)
{
    constexpr double mostEntries = 1 << 24; // of 32 bytes
    constexpr double rowsPerRadian = 5.0;
    // Around a small sphere the field goes as powers of r, so its radius sets the scale.
    constexpr double innerRowsPerRadius = 8.0;
    constexpr double outerRowsPerRadius = 25.0;
    constexpr double leastSteps = 3.0; // a cubic takes four rows
    const auto [x, m] = m_sphere;
    const MieSeries& mie = series();
    const auto rowsFor = [&](double from, double to, double perKr) {
        const double steps = std::ceil(std::max(to - from, 0.0) * perKr) + leastSteps;
        if (steps * double(mie.terms()) > mostEntries)
            throw KeyError("slice.fast_um", "a slice so large, through so large a sphere, needs more than 500 MB of "
                                            "Mie's series, which is the limit; give a smaller one");
        return kernel::RadialRows{float(from), float(to > from ? steps / (to - from) : 1e3 / x), 0, cl_uint(steps) + 1};
    };
    std::array rows{
        rowsFor(std::min(nearest, x), std::min(furthest, x),
                std::max(rowsPerRadian * std::abs(m), innerRowsPerRadius / x)),
        rowsFor(std::max(nearest, x), furthest, std::max(rowsPerRadian, outerRowsPerRadius / std::max(nearest, x)))};
    rows[1].start = rows[0].count;
    std::vector<std::array<ComplexFloat, 4>> table((rows[0].count + rows[1].count) * mie.terms());
    parallelFor(rows[0].count + rows[1].count, [&](size_t row) {
        const bool within = row < rows[1].start;
        const kernel::RadialRows& part = rows[within ? 0 : 1];
        const double rho = part.first + double(row - part.start) / part.perKr;
        for (size_t n = row * mie.terms(); const auto& terms : within ? mie.inner(rho) : mie.outer(rho))
            std::ranges::copy(terms, table[n++].begin());
    });
    m_radial.upload(m_compute, table);
    return rows;
}

void MieSphere::nearField(const Vector2& mix, const Region& region, const cl::Buffer& points, size_t count,
                          const cl::Buffer& field)
{
    const double k = m_problem.wavenumber();
    const double step =
        std::exp2(std::floor(std::log2(k * region.radiusUm / 2.0))); // so that a small move needs no new table
    const double nearest = step * std::floor(std::max(k * (region.centerUm.norm() - region.radiusUm), 0.0) / step);
    const double furthest = step * std::ceil(k * (region.centerUm.norm() + region.radiusUm) / step);
    const auto [inner, outer] =
        m_rows.get({m_sphere, nearest, furthest}, [&] { return tabulateRadial(nearest, furthest); });
    const std::vector<kernel::Wave> waves = forKernel(m_problem.light.mixed(mix), 1.0);
    m_compute.launch(kernel("mieNearField"), 0, count, points, m_waves.upload(m_compute, waves), cl_uint(waves.size()),
                     float(k), float(m_sphere.first), m_radial.buffer(), cl_uint(series().terms()), inner, outer,
                     toFloat4({mix[0], mix[1], 0.0}, region.scalar ? 1.0 : 0.0), field);
}

CrossSections MieSphere::crossSections(const Vector2& /*mix*/)
{
    const double area = pi * std::pow(m_problem.particle->radiusUm(), 2);
    const double extinction = area * series().extinctionEfficiency();
    return {extinction, m_sphere.second.imag() > 0.0 ? extinction - area * series().scatteringEfficiency() : 0.0};
}

} // namespace fringelight
