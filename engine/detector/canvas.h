// Where each pixel of a target is drawn.
#pragma once

#include "engine/detector/detector.h"
#include "engine/detector/plane.h"

#include <QRect>

namespace fringelight {

/// The panels laid out as one picture: as seen from the sample, +y up, at about the size of their own pixels.
/// Panels that surround the sample fit no such view, and are laid out one below the other.
struct Canvas {
    struct Patch {
        Matrix3 toPanel; ///< takes (x, y, 1) on the canvas to a multiple of (f, s, 1)
        Vector2 pixels;  ///< of the panel, along fast and slow
        QRect bounds;
    };

    /// A part of the canvas that one projection serves.
    struct Pane {
        Matrix3 toRay; ///< takes (x, y, 1) to a direction from the sample
        QRectF bounds;

        Vector3 rayAt(QPointF point) const { return (toRay * Vector3(point.x(), point.y(), 1.0)).normalized(); }
        /// Where a ray meets the pane's plane, within its bounds or not.
        std::optional<QPointF> pointOf(const Vector3& ray) const;
    };

    explicit Canvas(const Detector& detector);
    /// It has one patch and, having no rays, no panes.
    explicit Canvas(const Plane& plane);

    /// Where a panel's point (f, s) is drawn.
    QPointF pointOn(size_t panel, const Vector2& position) const;
    /// The (f, s) in a panel's plane that is drawn at a point.
    Vector2 positionOn(size_t panel, QPointF point) const;
    /// The panel that is drawn at a point, or else nearest to it.
    size_t panelNear(QPointF point) const;
    const Pane& paneNear(QPointF point) const { return panes[panes.size() > 1 ? panelNear(point) : 0]; }
    Vector3 rayAt(QPointF point) const { return paneNear(point).rayAt(point); }
    /// From fractions of the width and the height, as a scene gives places.
    QPointF pointAt(double right, double down) const { return {right * size.width(), down * size.height()}; }

    QSize size;
    std::vector<Patch> patches; ///< one for each panel
    std::vector<Pane> panes;    ///< one for all panels, unless they are laid out one below the other

private:
    void layOut(const std::vector<Matrix3>& maps, const std::vector<Vector2>& pixels);
};

} // namespace fringelight
