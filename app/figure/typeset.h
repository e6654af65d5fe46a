// Text as a journal sets it: italic symbols, raised exponents, lowered subscripts, and bars over negative indices.
#pragma once

#include "engine/structure/structure.h"

#include <QPainter>

namespace fringelight {

/// Of one of our own titles, such as "|q| = 1/d (Å⁻¹)": marks each letter that stands alone as a symbol, and what
/// follows an underscore as a subscript. Users' text does not go through this.
QString withSymbols(QString text);
QString inItalics(const QString& text);
/// Indices as a crystallographer prints them.
QString indicesLabel(const Miller& hkl);

QSizeF textSize(const QFont& font, const QString& text);
/// Draws a line of text so that `anchor` is at the given fractions of its width and height.
void drawAnchored(QPainter& painter, QPointF anchor, const QString& text, QPointF fractions = {0.5, 0.5});
/// The same, reading upwards.
void drawUpright(QPainter& painter, QPointF anchor, const QString& text, QPointF fractions = {0.5, 0.5});

} // namespace fringelight
