// The overlays of all panes as one transparent image.
#pragma once

#include "app/figure/colormap.h"
#include "app/views/liveimage.h"
#include "engine/studies/study.h"

#include <QFont>

namespace fringelight {

class OverlayLayer {
public:
    struct Pane {
        QRectF place; ///< as in a Viewport
        QRectF window;
        Overlay overlay;
        QString caption;
        bool isStale = false; ///< and so dimmed
        std::optional<double> wipe;

        bool operator==(const Pane&) const = default;
    };

    /// All that it depends on, but for the results.
    struct Layout {
        std::vector<Pane> panes;
        QSize size; ///< in logical pixels
        double ratio = 1.0;
        QFont font;
        ViewPlane plane = ViewPlane::Detector;

        bool operator==(const Layout&) const = default;
    };

    /// Null if there is nothing to draw. While the results are `changing` it may lag a little behind them, and
    /// live() tells when it has caught up.
    const QImage& render(const Layout& layout, const std::vector<Findings>& findings, const Coloring& coloring,
                         bool changing);
    const LiveImage& live() const { return m_live; }

private:
    Layout m_layout;
    LiveImage m_live;
};

} // namespace fringelight
