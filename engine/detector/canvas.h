// Where each pixel of a target is drawn.
#pragma once

#include "engine/detector/detector.h"
#include "engine/detector/plane.h"
#include "engine/scene/look.h"

namespace fringelight {

/// The panels laid out as one picture: as seen from the sample, +y up, at about the size of their own pixels.
/// Panels that surround the sample fit no such view, and are laid out one below the other. A point of it is (x, y) in
/// pixels from its upper left corner.
struct Canvas {
    struct Patch {
        Matrix3 toPanel;            ///< takes (x, y, 1) on the canvas to a multiple of (f, s, 1)
        Vector2 pixels;             ///< of the panel, along fast and slow
        Eigen::AlignedBox2i bounds; ///< the first and the last pixel that it touches
    };

    /// A part of the canvas that one projection serves.
    struct Pane {
        Matrix3 toRay; ///< takes (x, y, 1) to a direction from the sample
        Box2 bounds;

        Vector3 rayAt(const Vector2& point) const { return (toRay * Vector3(point.x(), point.y(), 1.0)).normalized(); }
        /// Where a ray meets the pane's plane, within its bounds or not.
        std::optional<Vector2> pointOf(const Vector3& ray) const;
    };

    explicit Canvas(const Detector& detector);
    /// It has one patch and, having no rays, no panes.
    explicit Canvas(const Plane& plane);

    Canvas flipped(Flip flip) const;

    /// Where a panel's point (f, s) is drawn.
    Vector2 pointOn(size_t panel, const Vector2& position) const;
    /// The (f, s) in a panel's plane that is drawn at a point.
    Vector2 positionOn(size_t panel, const Vector2& point) const;
    /// The panel that is drawn at a point, or else nearest to it.
    size_t panelNear(const Vector2& point) const;
    const Pane& paneNear(const Vector2& point) const { return panes[panes.size() > 1 ? panelNear(point) : 0]; }
    Vector3 rayAt(const Vector2& point) const { return paneNear(point).rayAt(point); }
    /// Where the beam is drawn, if the canvas faces it. That may be beyond its bounds.
    std::optional<Vector2> beam() const;
    Box2 bounds() const { return {Vector2::Zero(), size.cast<double>()}; }
    /// From fractions of the width and the height, as a scene gives places.
    Vector2 pointAt(double right, double down) const { return {right * size.x(), down * size.y()}; }

    PixelSize size = PixelSize::Zero();
    Vector2 sense = Vector2::Ones(); ///< −1 along an axis that is flipped
    std::vector<Patch> patches;      ///< one for each panel
    std::vector<Pane> panes;         ///< one for all panels, unless they are laid out one below the other

private:
    void layOut(const std::vector<Matrix3>& maps, const std::vector<Vector2>& pixels);
};

} // namespace fringelight
