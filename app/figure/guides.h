// What helps to read a pattern: captions, scale bars, resolution rings, panels and the beam.
#pragma once

#include "app/figure/viewport.h"

namespace fringelight {

/// Names a pane in an upper corner, unless the text is empty.
void paintCaption(QPainter& painter, const Viewport& viewport, const QString& text, const PenColors& colors,
                  OccupiedAreas& occupied);

/// A bar of a round length in a lower corner, where what is seen is `across` units wide.
void paintScaleBar(QPainter& painter, const Viewport& viewport, double across, const QString& unit,
                   const PenColors& colors, OccupiedAreas& occupied);

/// Draws the overlays that do not turn with the sample: rings, panels, the beam, and a slice's scale bar. Their text
/// keeps clear of what is occupied, and occupies more.
void paintGuides(QPainter& painter, const Viewport& viewport, const Overlay& overlay, const PenColors& colors,
                 OccupiedAreas& occupied);

} // namespace fringelight
