// Everything that is drawn over a pattern, in its order, for the screen and for figures.
#pragma once

#include "app/figure/colormap.h"
#include "app/figure/viewport.h"
#include "engine/studies/study.h"

namespace fringelight {

/// Where the magnifier's picture is drawn: in the corner that is furthest from what it shows.
QRectF magnifierInset(const Viewport& viewport, const Overlay& overlay);
/// The line of the cut or the ruler, on paper.
QLineF cutLine(const Viewport& viewport, const std::array<double, 4>& ends);

/// What a pane has besides the scene's overlays.
struct PaneLabels {
    QString caption;
    double across = 0.0; ///< if there is to be a scale bar, how wide what is seen is in its unit
    QString unit;
    std::optional<double> wipe; ///< where the measured image begins, as a fraction of the width that is seen
};

void paintOverlays(QPainter& painter, const Viewport& viewport, const Overlay& overlay, const Findings& findings,
                   const Coloring& coloring, const PaneLabels& labels);

} // namespace fringelight
