#pragma once

#include "app/figure/colormap.h"

#include <QPainter>

namespace fringelight {

/// The width that a colour bar and its labels need in that font.
int colorBarWidth(const QFontMetrics& metrics);

/// Draws an upright colour bar with its ticks and its title, in the painter's pen and font.
void paintColorBar(QPainter& painter, const QRectF& area, ColorMap map, const Transfer& transfer);

/// Round numbers of photons at which to label the bar: about `most` of them, or fewer.
std::vector<double> colorBarTicks(const Transfer& transfer, int most);

/// A number as a person would write it: 1500, 0.02, 10⁶, 2.5×10⁻⁸.
QString prettyNumber(double number);

} // namespace fringelight
