// The built-in shapes of a particle.
#pragma once

#include "engine/samples/particle/settings.h"
#include "engine/structure/dipolegrid.h"

namespace fringelight {

/// A built-in shape, whose extent along x is 1.
struct Body {
    explicit Body(const ParticleSettings& settings);

    ParticleShape shape;
    Vector3 extent = Vector3::Ones();
    double core = 0.0;

    bool operator==(const Body&) const = default;

    double volume() const;
    int materialAt(const Vector3& point) const;
};

DipoleGrid gridOf(const Body& body, int grid);

} // namespace fringelight
