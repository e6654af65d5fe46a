#include "engine/samples/particle/dipolenearfield.h"

#include "engine/base/error.h"

namespace fringelight {
namespace {

// A table's steps are fine near the source, where the field goes as a power of the distance, and follow the wave far
// from it. stepsTo in the kernel has the same numbers.
constexpr double stepsPerLog = 12.0;
constexpr double stepsPerRadian = 6.0;

// The limits of a table.
constexpr double mostRadiusWavelengths = 15.0;
constexpr int mostTableSteps = 2000;

/// Up to a distance in cells.
double stepsTo(double distance, double k)
{
    return stepsPerLog * std::log1p(distance) + stepsPerRadian * k * distance;
}

/// The steps that cover these distances, rounded outwards so that a small move needs no new table.
std::pair<int, int> stepsCovering(double nearest, double furthest, double k)
{
    constexpr int stride = 16;
    constexpr int spare = 2; // to interpolate at the far end
    const auto roundedDown = [&](double distance) {
        return stride * int(stepsTo(std::max(distance, 0.0), k) / stride);
    };
    return {roundedDown(nearest), roundedDown(furthest) + stride + spare};
}

/// The inverse of stepsTo.
std::vector<double> distancesAt(const std::pair<int, int>& steps, double k, double offset)
{
    constexpr int newtonIterations = 12;
    std::vector<double> distances;
    double distance = 0.0;
    for (int step = steps.first; step < steps.second; ++step) {
        for (int i = 0; i < newtonIterations; ++i)
            distance += (step - stepsTo(distance, k)) / (stepsPerLog / (1.0 + distance) + stepsPerRadian * k);
        distances.push_back(offset + distance);
    }
    return distances;
}

} // namespace

cl_int4 DipoleNearField::tabulateReflection(const Radiator& radiator, const Region& region, double leastZ)
{
    const ScatteringProblem& problem = radiator.problem;
    const Particle& particle = *problem.particle;
    const double k = problem.wavenumber() * radiator.spacingUm;
    const Vector3 center = problem.light.rotation.transpose() * region.centerUm / radiator.spacingUm;
    constexpr double margin = 1.2; // on the radius of the particle
    const double radius = (region.radiusUm + margin * particle.radiusUm()) / radiator.spacingUm;
    const double height = center.z() + 2.0 * particle.heightUm() / radiator.spacingUm - leastZ;
    const std::pair rhoSteps = stepsCovering(center.head<2>().norm() - radius, center.head<2>().norm() + radius, k);
    const std::pair zSteps = stepsCovering(height - radius, height + radius, k);
    if (k * radius > 2.0 * pi * mostRadiusWavelengths || std::max(rhoSteps.second, zSteps.second) > mostTableSteps)
        throw KeyError(region.centerUm.norm() > 2.0 * region.radiusUm ? "slice.center_um" : "slice.fast_um",
                       "above a substrate, a slice may be some 20 wavelengths wide and 40 from the "
                       "particle; give a smaller or a nearer one");
    const Mirror mirror{problem.surface().value_or(Surface()).index, particle.settings.substrate.reflection};
    m_tabulated.get({mirror, k, leastZ, rhoSteps, zSteps}, [&] {
        m_reflection.upload(m_compute,
                            reflectionTable(mirror, k, distancesAt(rhoSteps, k, 0.0), distancesAt(zSteps, k, leastZ)));
        return true;
    });
    return {{rhoSteps.first, zSteps.first, rhoSteps.second - rhoSteps.first, zSteps.second - zSteps.first}};
}

void DipoleNearField::evaluate(const Radiator& radiator, const cl::Buffer& materials, const Region& region,
                               const cl::Buffer& points, size_t count, const cl::Buffer& field)
{
    const ScatteringProblem& problem = radiator.problem;
    const Particle& particle = *problem.particle;
    const Eigen::Vector3i& box = radiator.box;
    const double gap = particle.heightUm() / radiator.spacingUm - particle.grid->middle().z();
    const bool reflects = particle.settings.substrate.isPresent();
    kernel::NearDipoles near{.middle = toFloat4(particle.grid->middle(), radiator.spacingUm),
                             .box = {{box[0], box[1], box[2], box.prod()}},
                             .steps = reflects ? tabulateReflection(radiator, region, gap) : cl_int4(),
                             .k = float(problem.wavenumber() * radiator.spacingUm),
                             .gap = float(gap)};
    for (int i = 0; i < 3; ++i)
        near.toSample[i] = toFloat4(problem.light.rotation.col(i));
    ProgramSource program{.files = {"samples/particle/vectorfield.cl", "samples/particle/dipolenear.cl"}};
    if (reflects)
        program.defines.emplace_back("SUBSTRATE");
    const auto kernel = [&](const char* name) -> cl::Kernel& { return m_compute.kernel(program, name); };

    // A large grid comes in several launches, so that none is long.
    const double pairsPerLaunch = m_compute.isGpu() ? 5e9 : 2e7; // of a cell and a point
    constexpr double leastCells = 64.0;
    const auto cells = size_t(std::clamp(pairsPerLaunch / double(count), leastCells, 1e9));
    m_compute.launchInParts(box.prod(), cells, [&](size_t first, size_t end) {
        m_compute.launch(kernel("dipoleScatteredField"), 0, count / m_compute.width(), points, near, materials,
                         radiator.moments, cl_uint(first), cl_uint(end), m_reflection.buffer(), field);
    });

    std::vector<ComplexFloat> factors(3); // E/P in a filled cell
    for (const Eigen::Vector3cd& material : particle.indices(problem.light.k))
        for (const std::complex<double> m : material)
            factors.emplace_back(m == 1.0 ? 0.0 : 4.0 * pi / (m * m - 1.0));
    m_compute.launch(kernel("dipoleInternalField"), 0, count, points, near, materials, radiator.moments,
                     m_factors.upload(m_compute, factors), field);
}

} // namespace fringelight
