#include "engine/samples/particle/body.h"

namespace fringelight {

Body::Body(const ParticleSettings& settings) : shape(settings.shape)
{
    if (shape == ParticleShape::CoatedSphere)
        core = settings.core;
    else if (shape == ParticleShape::TwoSpheres)
        extent.tail<2>() /= 2.0 + settings.gap;
    else if (shape != ParticleShape::Sphere)
        extent = {1.0, settings.aspect[0], settings.aspect[1]};
}

double Body::volume() const
{
    switch (shape) {
    case ParticleShape::TwoSpheres:
        return pi / 3.0 * std::pow(extent.y(), 3);
    case ParticleShape::Box:
        return extent.prod();
    case ParticleShape::Cylinder:
        return extent.prod() * (pi / 4.0);
    default:
        return extent.prod() * (pi / 6.0);
    }
}

int Body::materialAt(const Vector3& point) const
{
    Vector3 scaled = 2.0 * point.cwiseQuotient(extent);
    if (shape == ParticleShape::TwoSpheres)
        scaled.x() = (2.0 * std::abs(point.x()) - 1.0) / extent.y() + 1.0;
    double radius = scaled.norm(); // 1 on the surface
    if (shape == ParticleShape::Box)
        radius = scaled.lpNorm<Eigen::Infinity>();
    if (shape == ParticleShape::Cylinder)
        radius = std::max(scaled.head<2>().norm(), std::abs(scaled.z()));
    if (radius > 1.0)
        return 0;
    return radius < core ? 2 : 1;
}

DipoleGrid gridOf(const Body& body, int grid)
{
    DipoleGrid dipoles{.size = (grid * body.extent).array().round().max(1.0).cast<int>(),
                       .materials = body.shape == ParticleShape::CoatedSphere ? 2 : 1,
                       .volume = body.volume() * std::pow(grid, 3)};
    dipoles.materialAt = [body, grid, middle = dipoles.middle()](const Eigen::Vector3i& cell) {
        return body.materialAt((cell.cast<double>() - middle) / grid);
    };
    return dipoles;
}

} // namespace fringelight
