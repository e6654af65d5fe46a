// Text tables of numbers, as people type them and spreadsheets save them.
#pragma once

#include <QStringList>

#include <vector>

namespace fringelight {

/// A line of a table of numbers, counted from 1.
struct NumberRow {
    qsizetype line = 0;
    std::vector<double> numbers;
};

struct NumberTable {
    QStringList headings; ///< the words of the last line above the numbers, in lower case
    qsizetype headingLine = 0;
    std::vector<NumberRow> rows;
};

/// A row's fields. Commas separate only where nothing else does, so that "12,5" is never read as two numbers.
QStringList fieldsOf(QString line);

/// Reads the first columns of a text table as people type it or spreadsheets save it: separated by spaces, tabs,
/// commas or semicolons, with titles above, comments after "#", and blank rows. `example` shows a good row, and so
/// gives the number of columns. Throws InputError with the line.
NumberTable readNumberTable(const QString& text, const QString& path, const QString& example);

} // namespace fringelight
