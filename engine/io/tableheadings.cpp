// Which line above a table's rows is its heading, and which name belongs to which column.
#include "engine/io/table.h"

#include <QRegularExpression>

#include <ranges>
#include <set>

namespace fringelight {
namespace {

class HeadingReader {
public:
    HeadingReader(const TableBlock& block, const TableForm& form)
        : m_block(block), m_form(form), m_separator(separatorOf(block.rows.back().text))
    {
        for (const QString& pattern : form.quantities)
            m_patterns.emplace_back("(?i)^[\\s|<]*(?:" + pattern + ")(?![a-z])");
    }

    /// A name for each column.
    struct Names {
        QStringList names;
        bool guessed = false;
    };

    std::optional<int> quantityOf(const QString& name) const
    {
        for (int i = int(m_patterns.size()) - 1; i >= 0; --i)
            if (QString(name).replace("′′", "″").contains(m_patterns[i]))
                return i;
        return std::nullopt;
    }

    /// How many different quantities they name.
    size_t knownAmong(const QStringList& names) const
    {
        std::set<std::optional<int>> known{std::nullopt};
        for (const QString& name : names)
            known.insert(quantityOf(name));
        return known.size() - 1;
    }

    /// Tries each way of parting a line, until one gives as many names as there are columns.
    Names namesIn(QStringView line) const
    {
        static const QRegularExpression lead(R"((?i)^\s*("?#L\s|#+|%+|!+|//)?(\s*(columns?|fields|format)\s*[:=])?)");
        const QString text = line.toString().remove(lead);
        if (m_separator != ' ' && !m_block.tabsAlign && text.contains(m_separator))
            if (const QStringList names = byField(text); knownAmong(names) > 0 || !names.contains(QString()))
                return {shifted(names)};
        const QStringList words = wordsOf(text);
        const qsizetype columns = std::ssize(m_block.columns);
        // A title may have as many parts by chance, so one known name will do only in its usual place.
        for (const QStringList& names : {partedBy(text, "[\\t,;]"), partedBy(text, "\\s{2,}"), words})
            if (names.size() == columns && (knownAmong(names) > 1 || quantityOf(names.front()) == 0))
                return {names};
        if (knownAmong(words.mid(0, columns)) >= m_form.leastColumns && quantityOf(words.front()) &&
            knownAmong(words.mid(columns)) + knownAmong(words.mid(0, 2)) >= 2 &&
            (words.size() < columns || isTerse(words)))
            return {shifted(words)};
        QStringList known = words;
        known.removeIf([&](const QString& word) { return !quantityOf(word); });
        known = shifted(known);
        if (known.size() == columns && knownAmong(known) > 1 && quantityOf(known.front()).value_or(0) == 0)
            return {known, true};
        return {};
    }

    /// From lines such as "# Column 2: flux".
    QStringList listedNames() const
    {
        static const QRegularExpression entry(R"((?i)^\W*col(?:umn)?\.?\s*(\d{1,2})\W+(.+))");
        QStringList names(std::ssize(m_block.columns));
        for (const TableLine& line : m_block.titles)
            if (const auto parts = entry.match(line.text.toString()); parts.hasMatch())
                if (const int column = parts.captured(1).toInt() - 1; column >= 0 && column < names.size())
                    names[column] = parts.captured(2);
        return names;
    }

    /// Of a line that is parted as the rows are.
    QStringList byField(const QString& text) const
    {
        Fields fields = splitFields(text, m_separator);
        if (fields.size() > m_block.columns.back().field + 1 && fields.front().isEmpty())
            fields.erase(fields.begin());
        const bool inStep = fields.size() > m_block.columns.size() || (!fields.empty() && fields.front().isEmpty());
        QStringList names;
        for (const TableColumn& column : m_block.columns)
            if (const size_t field = inStep ? column.field : names.size(); field < fields.size())
                names << fields[field].toString();
        return names;
    }

    /// Whether the first column counts the rows.
    bool hasRowNumbers() const
    {
        const auto first = [&](size_t row) {
            const Fields fields = m_block.fields(m_block.rows[row]);
            const size_t field = m_block.columns.front().field;
            return field < fields.size() ? toNumber(fields[field]).value_or(NAN) : NAN;
        };
        const size_t count = m_block.rows.size();
        const QStringView top = m_block.rows.front().text.trimmed();
        if (top.startsWith('"') && top.count('"') == 2 && !top.endsWith('"')) // as R writes the names of its rows
            return true;
        return count > 2 && (first(0) == 0.0 || first(0) == 1.0) &&
               std::ranges::all_of(std::views::iota(size_t(1), count),
                                   [&](size_t row) { return first(row) == first(0) + double(row); });
    }

private:
    static QStringList partedBy(const QString& text, const QString& gap)
    {
        QStringList names = text.trimmed().split(QRegularExpression("\\s*" + gap + "\\s*"), Qt::SkipEmptyParts);
        return names.replaceInStrings("\"", "");
    }

    /// A unit stays with the word before it.
    static QStringList wordsOf(QString text)
    {
        static const QRegularExpression word(
            R"x("[^"]*"|[^\s,;"(\[]+(\s*[(\[][^)\]]*[)\]]\S*?(?=[\s,;]|$)|\s+(/|in\s)\s*[^\s,;]+)*|[(\[][^)\]]*[)\]])x");
        text.replace(QRegularExpression(R"((?i)(?<!\S)hkl(?!\S))"), "h k l");
        QStringList words;
        for (const QRegularExpressionMatch& match : word.globalMatch(text))
            words << match.captured().remove('"');
        return words;
    }

    /// Whether surplus words are the names of columns that the rows lack, rather than those of a sentence.
    bool isTerse(const QStringList& words) const
    {
        return knownAmong(words.mid(0, std::ssize(m_block.columns))) == m_block.columns.size();
    }

    /// The first column has no name if it is one short, and either numbers the rows or is the quantity that leads.
    QStringList shifted(QStringList names) const
    {
        const bool namesLead = std::ranges::any_of(names, [&](const QString& name) { return quantityOf(name) == 0; });
        if (names.size() + 1 == std::ssize(m_block.columns) &&
            (namesLead ? hasRowNumbers() : !names.isEmpty() && quantityOf(names.front())))
            names.prepend({});
        return names;
    }

    const TableBlock& m_block;
    const TableForm& m_form;
    QChar m_separator;
    std::vector<QRegularExpression> m_patterns;
};

bool isComment(const TableLine& line)
{
    return withoutComment(line.text).trimmed().isEmpty();
}

bool isMostlyWords(const TableLine& line)
{
    const QStringList fields = fieldsOf(line.text);
    return 4 * std::ranges::count_if(fields, isNumeral) < fields.size();
}

/// Spreadsheets and plotting programs give units a row of their own, below the names.
void addUnits(TableBlock& block, const HeadingReader& reader)
{
    const auto below = std::ranges::upper_bound(block.titles, block.headingLine, {}, &TableLine::number);
    if (below == block.titles.end())
        return;
    QStringList units = reader.byField(below->text.toString().remove('#'));
    for (qsizetype i = 0; i < units.size() && std::ranges::none_of(units, isNumeral); ++i)
        block.columns[i].heading = (block.columns[i].heading + ' ' + units[i]).trimmed();
}

} // namespace

bool findHeading(TableBlock& block, const TableForm& form)
{
    constexpr size_t mostLines = 100;
    constexpr qsizetype longest = 4000;
    constexpr size_t mostInLine = 30; // of a list whose first index counts up, as h does along a*
    const HeadingReader reader(block, form);
    // The best names most columns that we need; then it is no guess, and no comment; then it is nearest to the rows.
    HeadingReader::Names best;
    std::tuple<size_t, bool, bool> bestMerit;
    const auto consider = [&](const HeadingReader::Names& found, qsizetype line, bool commented) {
        const std::tuple merit{std::min(reader.knownAmong(found.names), form.leastColumns), !found.guessed, !commented};
        if (found.names.isEmpty() || merit <= bestMerit || (commented && std::get<0>(merit) == 0))
            return;
        best = found;
        bestMerit = merit;
        block.headingLine = line;
    };
    for (const TableLine& line : block.titles | std::views::reverse | std::views::take(mostLines))
        if (line.text.size() < longest && isMostlyWords(line))
            consider(reader.namesIn(line.text), line.number, isComment(line));
    if (!block.titles.empty())
        consider({reader.listedNames()}, block.titles.back().number, true);

    for (qsizetype i = 0; TableColumn & column : block.columns) {
        column.heading = best.names.value(i++).simplified();
        column.quantity = reader.quantityOf(column.heading);
        column.isFree = column.isFree && !column.quantity;
    }
    if (block.headingLine > 0)
        addUnits(block, reader);

    TableColumn& first = block.columns.front();
    const auto repeatsFirst = [&](const TableColumn& other) { return other.quantity == first.quantity; };
    const bool isSpare =
        block.headingLine == 0
            ? std::ssize(block.columns) > form.example.count(' ') + 1 &&
                  (form.leastColumns == 2 || block.rows.size() > mostInLine)
            : (block.columns.size() > form.leastColumns || block.find(0) != nullptr) &&
                  (!first.quantity || (first.quantity != 0 && std::ranges::count_if(block.columns, repeatsFirst) > 1));
    if (isSpare && reader.hasRowNumbers()) {
        first = {.field = first.field, .heading = "row numbers", .isFree = false};
        return best.guessed || block.headingLine == 0;
    }
    return best.guessed;
}

} // namespace fringelight
