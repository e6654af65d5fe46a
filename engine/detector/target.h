// What an image is of: a detector's panels, or a plane of points in space. A magnified region is a small one of either.
#pragma once

#include "engine/detector/canvas.h"

#include <variant>

namespace fringelight {

class Target {
public:
    Target() = default;
    explicit Target(Detector detector) : m_shape(std::move(detector)) {}
    explicit Target(const Plane& plane) : m_shape(plane) {}

    bool operator==(const Target&) const = default;

    bool isPlane() const { return std::holds_alternative<Plane>(m_shape); }
    /// It must be one.
    const Detector& detector() const { return std::get<Detector>(m_shape); }
    const Plane& plane() const { return std::get<Plane>(m_shape); }

    /// Of its image.
    size_t length() const { return isPlane() ? alignedLength(plane().pixelCount()) : detector().imageStarts().back(); }
    std::vector<uint8_t> mask() const
    {
        return std::visit([](const auto& shape) { return shape.mask(); }, m_shape);
    }
    Target binned(int factor) const
    {
        return std::visit([=](const auto& shape) { return Target(shape.binned(factor)); }, m_shape);
    }
    Canvas canvas() const
    {
        return std::visit([](const auto& shape) { return Canvas(shape); }, m_shape);
    }

private:
    std::variant<Detector, Plane> m_shape;
};

} // namespace fringelight
