// The table of reflections, in print.
#pragma once

#include "app/figure/pens.h"
#include "engine/studies/curve.h"

namespace fringelight {

/// The indices in a row of a Curve that is a Table.
Miller indicesInRow(const Curve& table, size_t row);
/// Its columns after the indices: their short headings, and a cell of one, with as many digits as matter.
QStringList tableHeadings();
double tableValue(const Curve& table, size_t row, int column);
QString tableText(const Curve& table, size_t row, int column);

/// In lines of text, for all its rows or the first few dozen.
double tableHeight(const Curve& table);
/// Draws as many rows as the area holds, and says how many more there are.
void paintTable(QPainter& painter, const QRectF& area, const Curve& table, const PenColors& colors);

} // namespace fringelight
