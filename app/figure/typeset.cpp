#include "app/figure/typeset.h"

#include <QRegularExpression>

namespace fringelight {
namespace {

// Each of these characters, which no text has, switches a style on or off.
constexpr QChar italicMark(0xE000);
constexpr QChar subscriptMark(0xE001);
constexpr QChar barMark(0xE002);

struct TextRun {
    QString text;
    bool italic = false;
    bool barred = false;
    int level = 0; ///< 1 if raised, −1 if lowered

    QFont fontFrom(QFont font) const
    {
        constexpr double scriptSize = 0.72;
        font.setItalic(italic);
        if (level != 0 && font.pixelSize() > 0)
            font.setPixelSize(qRound(scriptSize * font.pixelSize()));
        else if (level != 0)
            font.setPointSizeF(scriptSize * font.pointSizeF());
        return font;
    }
};

/// Few fonts have all the raised and lowered digits, so those are made from ordinary ones.
std::vector<TextRun> runsOf(const QString& text)
{
    static const QString raised = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
    static const QString sunk = "₀₁₂₃₄₅₆₇₈₉₋";
    static const QString level = "0123456789−";
    std::vector<TextRun> runs;
    bool lowered = false;
    for (TextRun style; const QChar sign : text) {
        style.italic ^= sign == italicMark;
        style.barred ^= sign == barMark;
        lowered ^= sign == subscriptMark;
        if (sign == barMark) // each index has a bar of its own
            runs.push_back(style);
        if (sign == italicMark || sign == barMark || sign == subscriptMark)
            continue;
        const qsizetype digit = std::max(raised.indexOf(sign), sunk.indexOf(sign));
        style.level = raised.contains(sign) ? 1 : -int(lowered || digit >= 0);
        if (runs.empty() || runs.back().italic != style.italic || runs.back().barred != style.barred ||
            runs.back().level != style.level)
            runs.push_back(style);
        runs.back().text += digit >= 0 ? level[digit] : sign;
    }
    return runs;
}

} // namespace

QString inItalics(const QString& text)
{
    return italicMark + text + italicMark;
}

QString withSymbols(QString text)
{
    static const QRegularExpression subscript(R"(_(\w+))");
    static const QRegularExpression symbol(R"((?<![\p{L}'])([a-dghklqxyzAEFISθλ])(?![\p{L}']))");
    return text.replace(symbol, inItalics("\\1")).replace(subscript, subscriptMark + QString("\\1") + subscriptMark);
}

QString indicesLabel(const Miller& hkl)
{
    QStringList parts;
    for (const int index : hkl)
        parts << (index < 0 ? barMark + QString::number(-index) + barMark : QString::number(index));
    return parts.join(hkl.cwiseAbs().maxCoeff() < 10 ? "" : " ");
}

QSizeF textSize(const QFont& font, const QString& text)
{
    double width = 0.0;
    for (const TextRun& run : runsOf(text))
        width += QFontMetricsF(run.fontFrom(font)).horizontalAdvance(run.text);
    return {width, QFontMetricsF(font).height()};
}

void drawAnchored(QPainter& painter, QPointF anchor, const QString& text, QPointF fractions)
{
    const QFont font = painter.font();
    const QFontMetricsF metrics(font);
    const QSizeF size = textSize(font, text);
    const double line = size.height();
    QPointF at = anchor + QPointF(-fractions.x() * size.width(), metrics.ascent() - fractions.y() * line);
    for (const TextRun& run : runsOf(text)) {
        if (run.text.isEmpty())
            continue;
        painter.setFont(run.fontFrom(font));
        const double width = QFontMetricsF(painter.font()).horizontalAdvance(run.text);
        painter.drawText(at - QPointF(0.0, (run.level > 0 ? 0.3 : 0.15) * run.level * line), run.text);
        if (run.barred)
            painter.fillRect(QRectF(at.x() + 0.07 * line, at.y() - metrics.capHeight() - 0.17 * line,
                                    width - 0.14 * line, 0.065 * line),
                             painter.pen().color());
        at.rx() += width;
    }
    painter.setFont(font);
}

void drawUpright(QPainter& painter, QPointF anchor, const QString& text, QPointF fractions)
{
    painter.save();
    painter.translate(anchor);
    painter.rotate(-90.0);
    drawAnchored(painter, {}, text, fractions);
    painter.restore();
}

} // namespace fringelight
