// Where the indices of Bragg spots are written.
#pragma once

#include "app/figure/viewport.h"
#include "engine/studies/spots.h"

namespace fringelight {

struct SpotLabel {
    Miller hkl;
    QPointF spot;        ///< on paper
    double radius = 0.0; ///< of the ring around it
    QRectF tag;
    bool picked = false;
};

/// Finds room for the picked reflection's label and, if the overlay has labels, for as many of the strongest spots as
/// leave the pattern readable. No tag touches another, a strong spot or what is occupied.
std::vector<SpotLabel> placeLabels(const Viewport& viewport, const std::vector<Excitation>& excited,
                                   const Overlay& overlay, const QFont& font, OccupiedAreas occupied);

} // namespace fringelight
