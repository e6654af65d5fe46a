#include "engine/detector/plane.h"

#include "engine/detector/detector.h"

namespace fringelight {

Plane Plane::about(const Vector3& centerUm, const Vector3& fastEdgeUm, const Vector3& slowEdgeUm, int width, int height)
{
    return {width, height, centerUm - (fastEdgeUm + slowEdgeUm) / 2.0, fastEdgeUm / width, slowEdgeUm / height};
}

std::vector<uint8_t> Plane::mask() const
{
    std::vector<uint8_t> masked(alignedLength(pixelCount()), 1);
    const double perPixel = visible.head<3>().dot(fastUm);
    auto entry = masked.begin();
    for (int s = 0; s < height; ++s) {
        const double first = visible.dot(at({0.5, s + 0.5}).homogeneous());
        for (int f = 0; f < width; ++f)
            *entry++ = uint8_t(first + f * perPixel <= 0.0);
    }
    return masked;
}

Plane Plane::part(const Vector2& from, const Vector2& to, int newWidth, int newHeight) const
{
    const Vector2 stretch = (to - from).cwiseQuotient(Vector2(newWidth, newHeight));
    return {newWidth, newHeight, at(from), stretch.x() * fastUm, stretch.y() * slowUm, visible};
}

Plane Plane::binned(int factor) const
{
    return part(Vector2::Zero(), Vector2(width, height), (width + factor - 1) / factor, (height + factor - 1) / factor);
}

} // namespace fringelight
