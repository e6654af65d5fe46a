#include "engine/io/table.h"

#include <QRegularExpression>

#include <algorithm>

namespace fringelight {
namespace {

/// What a line's fields hold.
struct Tally {
    Tally(const Fields& fields)
    {
        for (const QStringView field : fields) {
            if (isNumeral(field))
                ++numbers;
            else if (!field.isEmpty() && words++ == 0)
                leading = numbers;
        }
        leading = words == 0 ? numbers : leading;
    }

    size_t numbers = 0;
    size_t words = 0;
    size_t leading = 0; ///< numbers before the first word
};

Fields splitRow(QStringView line)
{
    line = withoutComment(line);
    return splitFields(line, separatorOf(line));
}

/// Whether a line can be the first row of a table.
bool isWholeRow(const Tally& tally, const TableForm& form)
{
    return tally.leading >= form.leastColumns || (tally.numbers > 1 && tally.words == 0) ||
           (tally.numbers >= form.leastColumns && tally.numbers >= tally.words);
}

/// Whether a line among rows of that many fields is one of them, though perhaps a damaged one.
bool mayBeRow(const Fields& fields, size_t width)
{
    const Tally tally(fields);
    return tally.leading > 0 || (tally.numbers > 0 && fields.size() == width);
}

bool sumsUp(const Fields& fields)
{
    static const QRegularExpression summary(R"((?i)^(grand\s+|sub)?(total|sum|mean|average))");
    const auto first = std::ranges::find_if_not(fields, &QStringView::isEmpty);
    return first != fields.end() && first->front().isLetter() && first->toString().contains(summary);
}

/// The fields that some row fills.
void findColumns(TableBlock& block)
{
    const qsizetype tabs = block.rows.front().text.count('\t');
    block.tabsAlign =
        std::ranges::any_of(block.rows, [&](const TableLine& row) { return row.text.count('\t') != tabs; });
    std::map<size_t, bool> holdsNumbers;
    for (const TableLine& row : block.rows)
        for (size_t i = 0; const QStringView field : block.fields(row))
            if (++i; !field.isEmpty() && !holdsNumbers[i - 1])
                holdsNumbers[i - 1] = isNumeral(field) || isMissing(field);
    block.columns.clear();
    for (const auto& [field, numeric] : holdsNumbers)
        block.columns.push_back({.field = field, .isFree = numeric || block.rows.size() == 1});
}

size_t namedColumns(const TableBlock& block)
{
    return std::ranges::count_if(block.columns, [](const TableColumn& column) { return column.quantity.has_value(); });
}

} // namespace

Fields TableBlock::fields(const TableLine& row) const
{
    const QStringView text = withoutComment(row.text);
    const QChar separator = separatorOf(text);
    return splitFields(text, separator == '\t' && tabsAlign ? ' ' : separator);
}

const TableColumn* TableBlock::find(int quantity) const
{
    const auto found = std::ranges::find(columns, quantity, &TableColumn::quantity);
    return found != columns.end() ? &*found : nullptr;
}

TextTable::TextTable(InputFile& file, const TableForm& form, qsizetype first, qsizetype end)
    : m_file(file), m_form(form)
{
    constexpr qsizetype mostLinesOfText = 100'000;
    std::vector<TableLine> above; // since the last row
    size_t width = 0;
    qsizetype number = 0;
    for (const QStringView text : QStringView(file.text()).tokenize(u'\n')) {
        if (++number >= end)
            break;
        if (number < first)
            continue;
        if (number % 4096 == 0)
            throwIfInterrupted();
        const Fields fields = splitRow(text);
        const bool setsKey = blocks.empty() && withoutComment(text).contains('=');
        if (!setsKey && !sumsUp(fields) && (isWholeRow(fields, form) || (!blocks.empty() && mayBeRow(fields, width)))) {
            addRow({number, text}, fields, above);
            width = fields.size();
        } else if (!splitFields(text, separatorOf(text)).empty() && std::ssize(above) < mostLinesOfText) {
            above.push_back({number, text});
        }
    }
    if (blocks.empty())
        file.refuse(0, "holds no rows of numbers; write each like " + form.example);
    for (const TableLine& line : above)
        if (!splitRow(line.text).empty())
            passOver(line, "a footer");

    for (TableBlock& block : blocks)
        finish(block);
    constexpr size_t mostTitleRows = 5; // such as a cell or a date above the heading
    if (blocks.size() > 1 && namedColumns(blocks.front()) == 0 && blocks.front().rows.size() <= mostTitleRows) {
        for (const TableLine& row : blocks.front().rows)
            passOver(row, "a title");
        blocks.erase(blocks.begin());
    }
    chooseDecimalMark();
}

/// Text between rows begins a new block, if it is a heading. So does a comment that names other columns.
void TextTable::addRow(const TableLine& row, const Fields& fields, std::vector<TableLine>& above)
{
    constexpr size_t mostBlocks = 10'000;
    if (blocks.empty()) {
        blocks.push_back({.titles = std::exchange(above, {})});
    } else if (!above.empty()) {
        const auto text =
            std::ranges::find_if(above, [](const TableLine& line) { return !splitRow(line.text).empty(); });
        const auto headed = [&](const std::vector<TableLine>& titles, const TableLine& first) {
            TableBlock block{.titles = titles, .rows = {first}};
            findColumns(block);
            const bool guessed = findHeading(block, m_form);
            std::vector<std::optional<int>> quantities;
            if (namedColumns(block) >= m_form.leastColumns && !guessed)
                std::ranges::transform(block.columns, std::back_inserter(quantities), &TableColumn::quantity);
            return quantities;
        };
        const bool isNew = [&] {
            if (Tally(fields).numbers < m_form.leastColumns)
                return false;
            const auto quantities = headed(above, row);
            return !quantities.empty() &&
                   (text != above.end() || quantities != headed(blocks.back().titles, blocks.back().rows.front()));
        }();
        if (isNew && blocks.size() == mostBlocks)
            m_file.refuse(row.number, "the heading comes more than 10 000 times, which is the limit; give it once");
        if (isNew)
            blocks.push_back({.titles = above});
        else if (text != above.end())
            m_file.refuse(text->number, quoted(text->text) +
                                            " is neither a row nor a heading; begin it with #, or write it like " +
                                            m_form.example);
        above.clear();
    }
    blocks.back().rows.push_back(row);
}

/// Settles where the titles end and the rows begin, and names the columns.
void TextTable::finish(TableBlock& block)
{
    const Fields last = splitRow(block.rows.back().text);
    const auto isTitle = [&](const TableLine& row) {
        const QStringView first = splitRow(row.text).front();
        return Tally(last).leading > 0 && !isNumeral(first) && !isMissing(first);
    };
    const auto firstRow = std::ranges::find_if_not(block.rows, isTitle);
    block.titles.insert(block.titles.end(), block.rows.begin(), firstRow);
    block.rows.erase(block.rows.begin(), firstRow);
    findColumns(block);
    if (findHeading(block, m_form)) {
        QStringList names;
        for (const TableColumn& column : block.columns)
            names << (column.heading.isEmpty() ? "…" : column.heading);
        if (block.headingLine > 0)
            m_file.remark(block.headingLine, "the columns are taken as " + names.join(", "));
        else
            m_file.warn(0, "its first column is taken as row numbers; head the columns to say otherwise");
    }

    const QChar separator = separatorOf(withoutComment(block.rows.back().text));
    for (const TableLine& line : block.titles) {
        static const QRegularExpression numberLike(R"(^[-+(]?\.?\d[\d.,]*[-)]?$)");
        const Fields fields = splitFields(withoutComment(line.text), line.text.contains(separator) ? separator : ' ');
        Tally tally(fields);
        tally.numbers = std::max<size_t>(tally.numbers, std::ranges::count_if(fields, [](QStringView field) {
                                             return field.toString().contains(numberLike);
                                         }));
        const bool isCount = fields.size() == 1 && toNumber(fields.front()) == double(block.rows.size());
        if (line.number <= block.headingLine || isCount || line.text.contains('=') ||
            2 * tally.numbers < std::min(last.size(), m_form.leastColumns))
            continue;
        const bool isDamaged = fields.size() == last.size() && (tally.leading > 0 || isMissing(fields.front()));
        if (isDamaged || block.headingLine > 0)
            block.rows.insert(std::ranges::upper_bound(block.rows, line.number, {}, &TableLine::number), line);
        else if (tally.numbers >= tally.words)
            passOver(line, "a title");
    }

    // Where only spaces part the fields, nothing shows which of them a short row lacks.
    const auto isShort = [&](const TableLine& row) {
        const size_t count = block.fields(row).size();
        const bool spaced = block.tabsAlign || separatorOf(withoutComment(row.text)) == ' ';
        return spaced && count >= m_form.leastColumns && count < block.columns.size() &&
               !block.columns[count].heading.isEmpty();
    };
    if (const auto row = std::ranges::find_if(block.rows, isShort); row != block.rows.end())
        m_file.warn(row->number, "this row has fewer values than others, and is taken to lack the last ones");
}

void TextTable::passOver(const TableLine& line, const QString& as) const
{
    m_file.warn(line.number, quoted(line.text) + " is taken as " + as + ", not as a row; begin it with # if it is one");
}

/// A comma is the decimal mark if some number needs it to be, and none needs a point.
void TextTable::chooseDecimalMark()
{
    const TableLine* open = nullptr;
    const TableLine* grouped = nullptr;
    bool needsComma = false;
    for (const TableBlock& block : blocks) {
        for (const TableLine& row : block.rows) {
            if (!row.text.contains(',') && !row.text.contains('.'))
                continue;
            for (const QStringView field : block.fields(row)) {
                if (!field.contains(',') && !field.contains('.'))
                    continue;
                const bool byPoint = toNumber(field, DecimalMark::Point).has_value();
                const bool byComma = toNumber(field, DecimalMark::Comma).has_value();
                if (byPoint && !byComma)
                    return;
                needsComma = needsComma || (byComma && !byPoint);
                if (byPoint && byComma)
                    (field.contains(',') ? open : grouped) = &row;
            }
        }
    }
    if (needsComma) {
        m_mark = DecimalMark::Comma;
        if (grouped != nullptr)
            m_file.warn(grouped->number, "other numbers have decimal commas, so this point is taken to mark thousands");
    } else if (open != nullptr && separatorOf(open->text) == ',') {
        m_file.warn(open->number, "a comma within a number is taken to mark thousands");
    } else {
        m_markIsOpen = open != nullptr;
    }
}

const TableColumn& TextTable::columnFor(TableBlock& block, int quantity, const QString& name) const
{
    if (const TableColumn* named = block.find(quantity))
        return *named;
    const auto next = std::ranges::find_if(block.columns, &TableColumn::isFree);
    if (next == block.columns.end() && block.headingLine > 0)
        m_file.refuse(block.headingLine,
                      "no column is headed as " + name + "; add one, with rows like " + m_form.example);
    if (next == block.columns.end())
        m_file.refuse(block.rows.front().number,
                      "found " + counted(Tally(block.fields(block.rows.front())).numbers, "number") +
                          ", and none for " + name + "; write each row like " + m_form.example);
    next->isFree = false;
    if (!next->heading.isEmpty())
        m_file.warn(block.headingLine, "the column " + quoted(next->heading) + " is taken as " + name);
    return *next;
}

double TextTable::number(const TableLine& row, const Fields& fields, const TableColumn& column) const
{
    if (column.field >= fields.size() || fields[column.field].isEmpty())
        m_file.refuse(row.number, QStringLiteral("column %1 has no value; write each row like ").arg(column.field + 1) +
                                      m_form.example);
    const QStringView field = fields[column.field];
    if (m_markIsOpen && field.contains(',') && isNumeral(field))
        m_file.refuse(row.number, "the comma in " + quoted(field) +
                                      " may mark decimals or thousands; write decimals with a point, and no thousands");
    if (const std::optional<double> value = toNumber(field, m_mark))
        return *value;
    m_file.refuse(row.number,
                  quoted(field) + (isNumeral(field)
                                       ? " has a comma where other numbers have a point; write all with a point"
                                       : " is not a number; remove the row, or write it like " + m_form.example));
}

bool hasHeadings(InputFile& file, const TableForm& form, const std::vector<int>& quantities)
{
    constexpr qsizetype lines = 500;
    InputFile copy = file; // so that nothing is said of it twice
    try {
        const TextTable table(copy, form, 1, lines);
        return std::ranges::all_of(quantities, [&](int each) { return table.blocks.front().find(each) != nullptr; });
    } catch (const InputError&) {
        return false;
    }
}

} // namespace fringelight
