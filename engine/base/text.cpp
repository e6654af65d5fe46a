#include "engine/base/text.h"

#include <QLocale>
#include <QRegularExpression>
#include <QTextStream>

#include <cmath>
#include <map>

namespace fringelight {

QString toText(const QByteArray& bytes)
{
    return QTextStream(bytes).readAll().replace("\r\n", "\n").replace('\r', '\n');
}

std::optional<double> toNumber(QStringView text)
{
    bool read = false;
    const double number = text.toDouble(&read);
    return read && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::optional<double> toQuantity(const QString& text, const std::map<QString, double>& units)
{
    static const QRegularExpression quantity(R"(^(\S*?)\s*([a-zå]*)$)");
    const QRegularExpressionMatch parts = quantity.match(text.toLower());
    const std::optional<double> number = toNumber(parts.captured(1));
    return number && units.contains(parts.captured(2)) ? std::optional(*number * units.at(parts.captured(2)))
                                                       : std::nullopt;
}

QString shortNumber(double number, int digits)
{
    return QString::number(number, 'g', digits).replace("e+", "e");
}

QString quoted(QStringView text)
{
    constexpr qsizetype longest = 60;
    return '"' + text.left(longest).toString().simplified() + (text.size() > longest ? "…\"" : "\"");
}

QString counted(size_t count, const QString& noun)
{
    return QString::number(count) + ' ' + noun + (count == 1 ? "" : "s");
}

double roundedTo(double number, int significantDigits)
{
    return QString::number(number, 'g', significantDigits).toDouble();
}

QString numberText(double number)
{
    constexpr double largestWhole = 1e16; // TOML's integers end at 2⁶³
    if (std::abs(number) >= largestWhole)
        return QString::number(number, 'e', QLocale::FloatingPointShortest);
    return QString::number(number, number == std::round(number) ? 'f' : 'g', QLocale::FloatingPointShortest);
}

} // namespace fringelight
