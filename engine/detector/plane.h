// A rectangle of points in space, such as a slice through a near field or a microscope's field of view.
#pragma once

#include "engine/base/algebra.h"

namespace fringelight {

/// The point (f, s), in pixels, is at corner + f·fast + s·slow in the lab. It is drawn with fast rightwards and slow
/// downwards.
struct Plane {
    /// From its centre and its two whole edges.
    static Plane about(const Vector3& centerUm, const Vector3& fastEdgeUm, const Vector3& slowEdgeUm, int width,
                       int height);

    int width = 0;
    int height = 0;
    Vector3 cornerUm = Vector3::Zero();
    Vector3 fastUm = Vector3::Zero();
    Vector3 slowUm = Vector3::Zero();
    /// Points r with visible·(r, 1) ≤ 0 are masked, as those within a substrate are.
    Eigen::Vector4d visible = Eigen::Vector4d::UnitW();

    bool operator==(const Plane&) const = default;

    Vector3 at(const Vector2& point) const { return cornerUm + point.x() * fastUm + point.y() * slowUm; }
    Vector2 pitchUm() const { return {fastUm.norm(), slowUm.norm()}; }
    /// How far a point (f, s) is from the middle along either edge.
    Vector2 fromMiddleUm(const Vector2& point) const
    {
        return (point - Vector2(width, height) / 2.0).cwiseProduct(pitchUm());
    }
    size_t pixelCount() const { return size_t(width) * size_t(height); }

    /// For each entry of an image, 1 if it shows nothing.
    std::vector<uint8_t> mask() const;
    /// The part between two points (f, s), in other pixels.
    Plane part(const Vector2& from, const Vector2& to, int newWidth, int newHeight) const;
    /// The same area, in pixels `factor` times as wide.
    Plane binned(int factor) const;
};

} // namespace fringelight
