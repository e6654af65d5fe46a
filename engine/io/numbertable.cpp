#include "engine/io/numbertable.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

#include <QRegularExpression>

#include <algorithm>
#include <utility>

namespace fringelight {
namespace {

/// Unlike a row, a heading has no decimal commas, and may have spaces within a field, as in "k,n,wavelength (nm)".
QStringList headingsOf(const QString& line)
{
    static const QRegularExpression gaps(R"([\s,;|#"]+)");
    return line.toLower().replace(u'−', '-').split(gaps, Qt::SkipEmptyParts);
}

} // namespace

QStringList fieldsOf(QString line)
{
    static const QRegularExpression tight(R"(\s*([;|])\s*)");
    static const QRegularExpression spaces(R"(\s+)");
    static const QRegularExpression commas(R"(\s*,\s*)");
    static const QRegularExpression spaceAlone(R"([^\s,]\s+[^\s,])");
    static const QRegularExpression padding(R"(^[\s,;|]+|[\s,;|]+$)");
    line.remove('"').replace(u'−', '-').remove(padding);
    if (line.isEmpty())
        return {};
    if (line.contains(tight))
        return line.split(tight);
    return line.split(line.contains(spaceAlone) ? spaces : commas);
}

NumberTable readNumberTable(const QString& text, const QString& path, const QString& example)
{
    const qsizetype columns = example.count(' ') + 1;
    NumberTable table;
    qsizetype number = 0;
    for (const QStringView line : text.tokenize(u'\n')) {
        ++number;
        const qsizetype comment = line.indexOf('#');
        const QStringList fields = fieldsOf(line.left(comment < 0 ? line.size() : comment).toString());
        if (fields.isEmpty())
            continue;
        const auto isNumber = [](const QString& field) {
            return toNumber(QString(field).replace(',', '.')).has_value();
        };
        const QStringList leading = fields.mid(0, columns);
        static const QRegularExpression damagedRow(R"(^[-+\d.]+[,;|\t].*[,;|\t]\s*[-+\d.]+\s*$)");
        if (table.rows.empty() && !line.contains(damagedRow) &&
            2 * std::ranges::count_if(leading, isNumber) < columns + (isNumber(fields[0]) ? 0 : 1)) {
            table.headings = headingsOf(line.toString());
            table.headingLine = number;
            continue;
        }
        NumberRow row{.line = number};
        for (const QString& field : leading) {
            const std::optional<double> value = toNumber(field);
            if (!value)
                throw InputError(place(path, number), quoted(field) +
                                                          (isNumber(field) ? " has a comma; write decimals with a point"
                                                                           : " is not a number; write each row") +
                                                          ", like " + example);
            row.numbers.push_back(*value);
        }
        if (leading.size() < columns)
            throw InputError(place(path, number), QStringLiteral("found %1 number(s); write %2 in each row, like %3")
                                                      .arg(leading.size())
                                                      .arg(columns)
                                                      .arg(example));
        table.rows.push_back(std::move(row));
    }
    if (table.rows.empty())
        throw InputError(path, "holds no rows of numbers; write each like " + example);
    return table;
}

} // namespace fringelight
