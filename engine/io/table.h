// Text tables of numbers, as programs write them, people type them and spreadsheets save them. Columns are found by
// their headings. A line that may be a row is read, refused or reported, and never passed over in silence.
#pragma once

#include "engine/io/fields.h"
#include "engine/io/readers.h"

namespace fringelight {

/// What one kind of table may hold.
struct TableForm {
    /// For each quantity, a pattern for the start of its heading. A later one wins, so the first may be vague. That one
    /// leads a row, and may go unnamed.
    QStringList quantities;
    size_t leastColumns = 2;
    QString example; ///< a row with the usual columns
};

struct TableLine {
    qsizetype number = 0;
    QStringView text;
};

struct TableColumn {
    size_t field = 0; ///< of a row
    QString heading;
    std::optional<int> quantity; ///< that the heading names
    bool isFree = true;          ///< whether it holds numbers for which nothing has been found
};

/// Rows under one heading, or under none.
struct TableBlock {
    std::vector<TableLine> titles; ///< all lines above the rows, comments and heading too
    qsizetype headingLine = 0;
    std::vector<TableColumn> columns; ///< but for those that are empty throughout
    std::vector<TableLine> rows;
    bool tabsAlign = false; ///< whether its tabs are mere white space, since rows have different numbers of them

    Fields fields(const TableLine& row) const;
    /// The first that is headed as that quantity, or null.
    const TableColumn* find(int quantity) const;
};

class TextTable {
public:
    /// Reads the lines from `first` up to `end`. Throws InputError, also if they hold no row.
    TextTable(InputFile& file, const TableForm& form, qsizetype first = 1, qsizetype end = mostFileBytes);

    std::vector<TableBlock> blocks;

    /// The column of that quantity or, if none is headed so, the next free one. The guess is reported.
    const TableColumn& columnFor(TableBlock& block, int quantity, const QString& name) const;
    /// Throws InputError unless the row's fields have a number there.
    double number(const TableLine& row, const Fields& fields, const TableColumn& column) const;
    /// What was understood of its way of writing numbers, to follow other words.
    QString notation() const { return m_mark == DecimalMark::Comma ? " · decimal commas" : ""; }

private:
    void addRow(const TableLine& row, const Fields& fields, std::vector<TableLine>& above);
    void finish(TableBlock& block);
    void passOver(const TableLine& line, const QString& as) const;
    void chooseDecimalMark();

    InputFile& m_file;
    const TableForm& m_form;
    DecimalMark m_mark = DecimalMark::Point;
    bool m_markIsOpen = false; ///< whether all its commas might be either
};

/// Whether the top of a file is a table whose heading names all those quantities.
bool hasHeadings(InputFile& file, const TableForm& form, const std::vector<int>& quantities);

// Of tableheadings.cpp.

/// Names a block's columns from its titles. Returns whether that took a guess.
bool findHeading(TableBlock& block, const TableForm& form);

} // namespace fringelight
