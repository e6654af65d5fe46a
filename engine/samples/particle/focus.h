// Focused light as Debye's integral of plane waves, for a lens that obeys the sine condition (Richards and Wolf,
// Proc. R. Soc. A 253, 358, 1959). Without depolarisation, the field at the focus would be 1.
#pragma once

#include "engine/samples/particle/light.h"
#include "engine/samples/particle/particle.h"

namespace fringelight {

/// The sines of the angles at which a cone of light begins and ends, in the medium.
struct Cone {
    // Short of grazing, where 1/√cos θ has no bound, and apart, so that a cone is never empty.
    static constexpr double mostInner = 0.9998;
    static constexpr double mostOuter = 0.9999;

    Cone(double aperture, double obscuration, double mediumIndex)
        : inner(std::min(obscuration / mediumIndex, mostInner)), outer(std::min(aperture / mediumIndex, mostOuter))
    {
    }

    double inner;
    double outer;

    bool holds(double sine) const { return sine >= inner && sine <= outer; }
    /// ∫ √cos θ dΩ, by which the focus is normalised.
    double weight() const
    {
        return 4.0 * pi / 3.0 * (std::pow(1.0 - inner * inner, 0.75) - std::pow(1.0 - outer * outer, 0.75));
    }
};

inline Cone condenserCone(const LitParticle& lit)
{
    return {lit.condenser.aperture, lit.condenser.obscuration, lit.particle->settings.mediumIndex};
}

/// The condenser's light, in just so many waves that it is right within a ball in the lab. Throws KeyError.
Light condenserLight(const Setup& setup, const Vector3& centerUm, double radiusUm);

/// The same for the ball that holds the particle.
Light lightOnParticle(const Setup& setup);

} // namespace fringelight
