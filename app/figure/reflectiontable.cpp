#include "app/figure/reflectiontable.h"

#include <numeric>

namespace fringelight {
namespace {

constexpr double rowPitch = 1.12; // in lines
constexpr double headHeight = 1.7;

} // namespace

Miller indicesInRow(const Curve& table, size_t row)
{
    return {int(table.x[row]), int(table.traces[0].y[row]), int(table.traces[1].y[row])};
}

QStringList tableHeadings()
{
    return {"d (Å)", "2θ (°)", "|F|", "phase (°)", "mult.", "I"};
}

double tableValue(const Curve& table, size_t row, int column)
{
    return table.traces[column + 2].y[row];
}

QString tableText(const Curve& table, size_t row, int column)
{
    constexpr std::array decimals{3, 2, 1, 0, 0, 1};
    const double value = tableValue(table, row, column);
    return std::isfinite(value) ? QString::number(value, 'f', decimals[column]).replace('-', u'−') : "–";
}

double tableHeight(const Curve& table)
{
    constexpr size_t mostPrinted = 40;
    return headHeight + rowPitch * double(std::min(table.x.size(), mostPrinted)) + 0.3;
}

void paintTable(QPainter& painter, const QRectF& area, const Curve& table, const PenColors& colors)
{
    const double line = lineHeight(painter);
    const auto layOut = [&](double height) {
        const auto fitting = size_t(std::max((height / line - headHeight - 0.2) / rowPitch, 2.0));
        const size_t rows = table.x.size() <= fitting ? table.x.size() : fitting - 1;
        std::vector<QStringList> columns{{inItalics("hkl")}};
        for (const QString& heading : tableHeadings())
            columns.push_back({withSymbols(heading)});
        for (size_t row = 0; row < rows; ++row) {
            columns[0] << indicesLabel(indicesInRow(table, row));
            for (int column = 1; column < std::ssize(columns); ++column)
                columns[column] << tableText(table, row, column - 1);
        }
        return columns;
    };
    const auto widthOf = [&](const QStringList& column) {
        double widest = 0.0;
        for (const QString& text : column)
            widest = std::max(widest, textSize(painter.font(), text).width());
        return widest + 0.6 * line;
    };
    const auto wholeWidth = [&](const std::vector<QStringList>& columns) {
        return std::transform_reduce(columns.begin(), columns.end(), 0.0, std::plus(), widthOf);
    };
    const double shrink = std::min(area.width() / wholeWidth(layOut(area.height())), 1.0);
    const std::vector<QStringList> columns = layOut(area.height() / shrink);
    const double width = area.width() / shrink;
    const double spare = (width - wholeWidth(columns)) / double(columns.size() - 1);
    const qsizetype rows = columns[0].size() - 1;
    const auto middleOf = [&](qsizetype row) {
        return line * (row == 0 ? 0.8 : headHeight + rowPitch * (double(row) - 0.5));
    };

    painter.save();
    painter.translate(area.topLeft());
    painter.scale(shrink, shrink);
    painter.setPen(penFor(painter, colors.text));
    for (const double y : {0.1, headHeight - 0.15, headHeight + rowPitch * double(rows) + 0.1})
        painter.drawLine(QLineF(0.0, y * line, width, y * line));
    for (double right = -spare; const QStringList& column : columns) {
        right += spare + widthOf(column);
        for (qsizetype row = 0; row <= rows; ++row)
            drawAnchored(painter, {right - 0.3 * line, middleOf(row)}, column[row], {1.0, 0.5});
    }
    if (const qsizetype rest = std::ssize(table.x) - rows; rest > 0)
        drawAnchored(painter, {width - 0.3 * line, middleOf(rows + 1) + 0.15 * line},
                     QStringLiteral("and %1 more").arg(rest), {1.0, 0.5});
    painter.restore();
}

} // namespace fringelight
