#include "engine/samples/particle/light.h"

#include "engine/compute/compute.h"

namespace fringelight {
namespace {

using Phasor = std::complex<double>;

/// Fresnel's formulas, for a wave whose direction is real.
void addAtSurface(std::vector<Wave>& above, const Wave& wave, const Surface& surface)
{
    const Vector3 a = wave.direction.real();
    if (std::abs(a.z()) < 1e-7) // along the surface, it and its reflection cancel
        return;
    const Vector3 s = (Vector3::UnitZ().cross(a) + Vector3(1e-30, 0.0, 0.0)).stableNormalized();
    const Phasor alongS = s.dot(wave.field);
    const Phasor alongP = s.cross(a).dot(wave.field);
    const Phasor epsilon = surface.index * surface.index;
    const Phasor i(0.0, 1.0);
    if (a.z() <= 0.0) {
        const double kz = -a.z();
        const Phasor kt = upperRoot(epsilon - 1.0 + kz * kz) + 1e-30;
        const Vector3 b(a.x(), a.y(), kz);
        above.push_back(wave);
        above.push_back(
            {b, ((kz - kt) / (kz + kt) * alongS * s + (epsilon * kz - kt) / (epsilon * kz + kt) * alongP * s.cross(b)) *
                    std::exp(2.0 * i * surface.phaseHeight * kz)});
    } else if (surface.index.imag() == 0.0) {
        const Vector3 level = surface.index.real() * Vector3(a.x(), a.y(), 0.0);
        const double kt = surface.index.real() * a.z();
        const Phasor kz = upperRoot(1.0 - level.squaredNorm());
        const Eigen::Vector3cd p = s.cross(level) + kz * s.cross(Vector3::UnitZ());
        above.push_back({level + kz * Vector3::UnitZ(), (2.0 * kt / (kt + kz) * alongS * s +
                                                         2.0 * surface.index * kt / (kt + epsilon * kz) * alongP * p) *
                                                            std::exp(i * surface.phaseHeight * (kz - kt))});
    }
}

} // namespace

std::vector<Wave> Light::mixed(const Vector2& mix) const
{
    std::vector<Wave> all = waves[0];
    for (size_t i = 0; i < all.size(); ++i)
        all[i].field = mix[0] * all[i].field +
                       (waves[1].empty() ? Eigen::Vector3cd::Zero() : Eigen::Vector3cd(mix[1] * waves[1][i].field));
    return all;
}

Matrix3 beamAxes(const Vector3& beam)
{
    return Rotation(1.0 + beam.z(), -beam.y(), beam.x(), 0.0).normalized().matrix();
}

Light plainLight(const PlaneWave& wave)
{
    Light light{wave.k, wave.rotation, beamAxes(wave.beam)};
    for (int i = 0; i < 2; ++i)
        light.waves[i] = {{wave.beam, light.axes.col(i)}};
    return light;
}

std::vector<Wave> wavesAtSample(const std::vector<Wave>& waves, const Matrix3& rotation,
                                const std::optional<Surface>& surface)
{
    std::vector<Wave> above;
    for (const Wave& wave : waves) {
        const Wave turned{rotation.transpose() * wave.direction, rotation.transpose() * wave.field};
        if (surface)
            addAtSurface(above, turned, *surface);
        else
            above.push_back(turned);
    }
    return above;
}

std::vector<kernel::Wave> forKernel(const std::vector<Wave>& waves, double wavenumber)
{
    std::vector<kernel::Wave> list;
    list.reserve(waves.size());
    for (const Wave& wave : waves)
        list.push_back({toFloat4(wavenumber * wave.direction.real()), toFloat4(wavenumber * wave.direction.imag()),
                        toFloat4(wave.field.real()), toFloat4(wave.field.imag())});
    return list;
}

} // namespace fringelight
