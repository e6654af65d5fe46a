#include "engine/io/fields.h"

#include "engine/base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace fringelight {
namespace {

bool isPadding(QChar letter)
{
    return letter.isSpace() || letter == ',' || letter == ';' || letter == '|';
}

QStringView withoutEndPadding(QStringView line)
{
    while (!line.isEmpty() && isPadding(line.back()))
        line.chop(1);
    return line;
}

QStringView unquoted(QStringView field)
{
    field = field.trimmed();
    const bool isQuoted = field.size() > 1 && field.front() == field.back() && QStringView(u"\"'").contains(field[0]);
    return isQuoted ? field.sliced(1, field.size() - 2).trimmed() : field;
}

/// A spreadsheet quotes a whole row that it has taken for one cell.
QStringView rowOf(QStringView line)
{
    line = withoutEndPadding(line);
    return line.startsWith('"') && line.count('"') == 2 ? unquoted(line) : line;
}

/// The first place from `from` on, outside quotes, that passes the test; the line's length if none does.
template <typename Test>
qsizetype findUnquoted(QStringView line, qsizetype from, Test test)
{
    for (bool inQuotes = false; from < line.size(); ++from) {
        inQuotes = inQuotes != (line[from] == '"');
        if (!inQuotes && test(from))
            break;
    }
    return from;
}

} // namespace

QChar separatorOf(QStringView line)
{
    line = rowOf(line);
    const auto has = [&](auto test) { return findUnquoted(line, 0, test) < line.size(); };
    const auto hasLetter = [&](QChar letter) {
        return line.contains(letter) && has([&](qsizetype i) { return line[i] == letter; });
    };
    for (const QChar letter : {u';', u'|'})
        if (hasLetter(letter))
            return letter;
    if (hasLetter(',')) {
        const QStringView first = splitFields(line, ' ').front();
        const bool standsAlone = first.size() == line.trimmed().size();
        const bool parts = findUnquoted(first, 0, [&](qsizetype i) { return first[i] == ','; }) < first.size();
        if (standsAlone || line.contains(u" ,") || line.contains(u", ") || line.contains(u"\",") ||
            (parts && !isNumeral(first)))
            return ',';
    }
    const auto spacesNumbers = [&](qsizetype i) { return i > 0 && line[i] == ' ' && line[i - 1].isDigit(); };
    return hasLetter('\t') && !has(spacesNumbers) ? '\t' : ' ';
}

Fields splitFields(QStringView line, QChar separator)
{
    constexpr size_t usualFields = 8;
    line = rowOf(line);
    Fields fields;
    fields.reserve(usualFields);
    const auto parts = [&](qsizetype i) { return separator == ' ' ? line[i].isSpace() : line[i] == separator; };
    for (qsizetype start = 0; start < line.size();) {
        const qsizetype end = findUnquoted(line, start, parts);
        if (end > start || separator != ' ')
            fields.push_back(unquoted(line.sliced(start, end - start)));
        start = end + 1;
    }
    while (!fields.empty() && fields.back().isEmpty())
        fields.pop_back();
    return fields;
}

QStringList fieldsOf(QStringView line)
{
    QStringList fields;
    for (const QStringView field : splitFields(line, separatorOf(line)))
        if (!field.isEmpty())
            fields << field.toString();
    return fields;
}

QStringView withoutComment(QStringView line)
{
    static const QRegularExpression start(R"((?i)^\s*"?(%|!|//)|"?#(?!N/?[AV]\b|[A-Z/0]+[!?]|##+\s*([,;|\t]|$)))");
    const auto mayStart = [](QChar letter) { return letter == '#' || letter == '%' || letter == '!' || letter == '/'; };
    if (std::ranges::none_of(line, mayStart))
        return line;
    if (std::ranges::all_of(withoutEndPadding(line).trimmed(), [](QChar letter) { return letter == '#'; }))
        return {};
    const qsizetype at = line.toString().indexOf(start);
    return at < 0 ? line : line.left(at);
}

bool isMissing(QStringView field)
{
    static const QRegularExpression mark(R"((?i)^(#.*|[-+]?(nan|inf)|n/?a|null|none|[-?*–—]*)$)");
    return field.toString().contains(mark);
}

std::optional<double> toNumber(QStringView field, DecimalMark mark)
{
    if (mark == DecimalMark::Point)
        if (const std::optional<double> plain = toNumber(field))
            return plain;
    if (field.isEmpty() || field.front().isLetter())
        return std::nullopt;
    const auto numeral = [](const QString& decimal, const QString& group) {
        return QRegularExpression(
            QStringLiteral(
                R"(^([-+−–]?)([1-9]\d{0,2}(?:[%2'’\h]\d{3})+|\d*)(?:[%1](\d*))?(?:[eEdD]([-+−]?\d+))?(?:\(\d+\))?$)")
                .arg(decimal, group));
    };
    static const std::array numerals{numeral(".", ","), numeral(",", ".")};
    static const QRegularExpression grouping(R"(\D)");
    const QRegularExpressionMatch parts = numerals[size_t(mark)].match(field.toString());
    if (parts.capturedLength(2) + parts.capturedLength(3) == 0)
        return std::nullopt;
    const QString sign = parts.capturedLength(1) > 0 && parts.captured(1) != "+" ? "-" : "";
    const QString exponent = parts.hasCaptured(4) ? 'e' + parts.captured(4).replace(u'−', '-') : "";
    return toNumber(
        QString(sign + '0' + parts.captured(2).remove(grouping) + '.' + parts.captured(3) + '0' + exponent));
}

} // namespace fringelight
