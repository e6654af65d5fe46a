// The colour bar, for the screen and for figures.
#pragma once

#include "app/figure/colormap.h"

#include <QPainter>

namespace fringelight {

/// The width that a colour bar and its labels need in that font; without a transfer, whatever they come to be.
double colorBarWidth(const QFont& font, const std::optional<Transfer>& transfer = {});
/// Draws an upright colour bar as high as the area, with its ticks and its title, in the painter's pen and font.
void paintColorBar(QPainter& painter, const QRectF& area, const Coloring& coloring);

} // namespace fringelight
