// Numbers as text and text as numbers, the same in every locale.
#pragma once

#include <QString>

#include <map>
#include <optional>

namespace fringelight {

/// Bytes as text, with "\n" ending each line.
QString toText(const QByteArray& bytes);

/// A finite number as users write it, in any locale of ours.
std::optional<double> toNumber(QStringView text);

/// The same followed by a unit, in any case, times that unit's factor. `units` are in lower case.
std::optional<double> toQuantity(const QString& text, const std::map<QString, double>& units);

/// A number for people to read, as 0.125 or 1e12.
QString shortNumber(double number, int digits);

/// Text from a file, cut short and in quotes, for a message.
QString quoted(QStringView text);

/// Such as "1 atom" or "20 atoms".
QString counted(size_t count, const QString& noun);

double roundedTo(double number, int significantDigits);

/// The shortest text that reads back as the same number.
QString numberText(double number);

inline QString roundedText(double number, int significantDigits)
{
    return numberText(roundedTo(number, significantDigits));
}

/// The text with its %1, %2, … replaced by the numbers, to six digits.
template <typename... Numbers>
QString withNumbers(QString text, Numbers... numbers)
{
    ((text = text.arg(shortNumber(double(numbers), 6))), ...);
    return text;
}

} // namespace fringelight
