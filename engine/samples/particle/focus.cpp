#include "engine/samples/particle/focus.h"

#include "engine/base/error.h"

namespace fringelight {
namespace {

/// The angles θ of the rings of plane waves, weighted by 2π sin θ √cos θ dθ. The phase turns by at most `perAngle` for
/// each radian of θ.
std::vector<QuadratureNode> ringsOfCone(const Cone& cone, double perAngle)
{
    constexpr double goal = 1e-4; // of the field at the focus
    const double first = std::asin(cone.inner);
    const double span = std::asin(cone.outer) - first;
    std::vector<QuadratureNode> rings = midpointRule(finePartsFor(perAngle * span)).nodes;
    for (QuadratureNode& ring : rings) {
        ring.x = first + (ring.x + 0.5) * span;
        ring.weight *= 2.0 * pi * span * std::sin(ring.x) * std::sqrt(std::cos(ring.x)) / cone.weight();
    }
    return gaussRule(rings, perAngle, goal).nodes;
}

/// A ring of n waves is wrong by about Jₙ₋₂(x), for x = kρ sin θ, and that dies away once n is some ∛x past x. A
/// multiple of four treats both polarisations alike.
int wavesOnRing(double x)
{
    return 4 * int(std::ceil((x + 4.0 * std::cbrt(x) + 4.0) / 4.0));
}

} // namespace

Light condenserLight(const Setup& setup, const Vector3& centerUm, double radiusUm)
{
    constexpr double mostWaves = 300'000;
    const LitParticle& lit = litParticleOf(setup);
    Light light = plainLight(meanWave(setup));
    if (lit.condenser.aperture == 0.0)
        return light;

    const Cone cone = condenserCone(lit);
    const double k = particleOf(setup)->wavenumber(light.k);
    const Vector3 focus = toVector(lit.condenser.focusUm);
    const double across = k * ((centerUm - focus).head<2>().norm() + radiusUm);
    constexpr double ofAmplitude = 4.0; // the weight and the polarisation vary with θ too
    const double perAngle = across + k * cone.outer * std::abs((centerUm - focus).z()) + ofAmplitude;
    const double span = std::asin(cone.outer) - std::asin(cone.inner);
    if (const double aboutWaves = across * cone.outer * perAngle * span / 4.0; aboutWaves > mostWaves)
        throw KeyError("condenser.aperture", "the focus would take more than 300 000 plane waves, which is the limit; "
                                             "give a smaller aperture, particle or slice, or bring the focus nearer");

    light.waves = {};
    for (const auto& [theta, weight] : ringsOfCone(cone, perAngle)) {
        const int count = wavesOnRing(across * std::sin(theta));
        for (int i = 0; i < count; ++i) {
            const Vector3 direction = Eigen::AngleAxisd(2.0 * pi * i / count, Vector3::UnitZ()) *
                                      Vector3(std::sin(theta), 0.0, std::cos(theta));
            const Matrix3 axes = lit.condenser.scalar ? Matrix3::Identity() : beamAxes(direction);
            for (int which = 0; which < 2; ++which)
                light.waves[which].push_back(
                    {direction, std::polar(weight / count, -k * direction.dot(focus)) * axes.col(which)});
        }
    }
    return light;
}

Light lightOnParticle(const Setup& setup)
{
    const Particle& particle = *particleOf(setup);
    return condenserLight(setup, Vector3::Zero(),
                          particle.radiusUm() +
                              (particle.settings.substrate.isPresent() ? 2.0 * particle.heightUm() : 0.0));
}

} // namespace fringelight
