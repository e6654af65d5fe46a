// Reflections as text: a plain list of h k l F, and CrystFEL's list of h k l I.
#include "engine/base/error.h"
#include "engine/io/numbertable.h"
#include "engine/io/readers.h"
#include "engine/structure/symmetry.h"

#include <QRegularExpression>

namespace fringelight {
namespace {

using Pattern = QRegularExpression;
constexpr auto anyLineAnyCase = Pattern::MultilineOption | Pattern::CaseInsensitiveOption;

Miller indicesOf(const NumberRow& row, const QString& path)
{
    return checkedIndices(Vector3(row.numbers.data()), [&] { return place(path, row.line); });
}

/// Columns are taken in the order h k l F, so headings that say otherwise would be a silent misread.
void checkHeadings(const NumberTable& table, const QString& path)
{
    const QStringList& names = table.headings;
    if (!names.contains("h") || !names.contains("k") || !names.contains("l"))
        return;
    if (names.mid(0, 3) != QStringList{"h", "k", "l"} ||
        !names.value(3).contains(Pattern(R"(^\|?(f|amp)(?!.*(2|²|sq)))")))
        throw InputError(place(path, table.headingLine),
                         "the columns are " + names.join(' ') +
                             "; a plain list begins with h k l F, where F is an amplitude");
}

} // namespace

Reflections readPlainList(InputFile& file)
{
    const QString& text = file.text();
    const QString& path = file.path();
    const NumberTable table = readNumberTable(text, path, "1 0 -2 12.5");
    checkHeadings(table, path);
    Reflections reflections;
    for (const NumberRow& row : table.rows) {
        if (std::abs(row.numbers[3]) > 1e9)
            throw InputError(place(path, row.line), "F is above 1e9; give it in electrons");
        reflections.list.push_back({indicesOf(row, path), row.numbers[3] * row.numbers[3]});
    }
    return reflections;
}

Reflections readCrystfelList(InputFile& file)
{
    const QString& text = file.text();
    const QString& path = file.path();
    const QRegularExpressionMatch header = Pattern(R"(^\s*Symmetry\s*:\s*(\S+))", anyLineAnyCase).match(text);
    if (!header.hasMatch())
        throw InputError(place(path, 2), "the point group is missing; add a line such as Symmetry: 4/mmm");
    const qsizetype end = text.indexOf(Pattern(R"(^\s*End\s+of\s+reflections)", anyLineAnyCase));
    if (end < 0)
        throw InputError(path, "is cut short, with no line \"End of reflections\"; copy it again");
    const qsizetype headerLines = text.left(header.capturedEnd()).count('\n');
    Reflections reflections{.symmetry = pointGroup(header.captured(1), place(path, headerLines + 1))};
    const QString body = QString(headerLines, '\n') + text.left(end).mid(header.capturedEnd());
    for (const NumberRow& row : readNumberTable(body, path, "1 0 -2 156.3").rows)
        reflections.list.push_back({indicesOf(row, path), std::max(row.numbers[3], 0.0)});
    return reflections;
}

} // namespace fringelight
