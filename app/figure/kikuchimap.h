// Kikuchi lines over a pattern, and signposts to the zones around it.
#pragma once

#include "app/figure/viewport.h"
#include "engine/studies/kikuchi.h"

namespace fringelight {

bool showsKikuchi(const Experiment& experiment, const Overlay& overlay);

struct Signpost {
    Zone zone;
    QString text;
    QRectF tag;
    QLineF arrow; ///< towards a zone that is out of sight; else both ends are at its place
};

std::vector<Signpost> signposts(const Viewport& viewport, const QFont& font);

void paintKikuchiMap(QPainter& painter, const Viewport& viewport, const PenColors& colors, OccupiedAreas& occupied);

} // namespace fringelight
