// One line of a text table: where its fields part, and the numbers in them.
#pragma once

#include <QStringList>

#include <optional>
#include <vector>

namespace fringelight {

using Fields = std::vector<QStringView>;

/// What parts a row's fields: ';', '|', '\t', ',', or ' ' for runs of white space. Commas do only where they cannot be
/// decimal commas.
QChar separatorOf(QStringView line);

/// Without their quotes and padding. Empty ones keep their places, except at the end of the line.
Fields splitFields(QStringView line, QChar separator);

/// Those of a row that are not empty.
QStringList fieldsOf(QStringView line);

/// A line up to its comment, which begins with #, or with %, ! or // at the start.
QStringView withoutComment(QStringView line);

/// Whether a field stands for a missing value, as "NaN" and a spreadsheet's "#N/A" do.
bool isMissing(QStringView field);

enum class DecimalMark { Point, Comma };

/// A finite number. The other mark or a space may group its thousands, and its uncertainty may follow in brackets.
std::optional<double> toNumber(QStringView field, DecimalMark mark);

/// Whether it is one with either mark.
inline bool isNumeral(QStringView field)
{
    return toNumber(field, DecimalMark::Point) || toNumber(field, DecimalMark::Comma);
}

} // namespace fringelight
