#include "app/figure/figurepanel.h"

#include "app/figure/colorbar.h"
#include "app/figure/reflectiontable.h"

namespace fringelight {
namespace {

/// Up to three make a row, and more a square, as far as that leaves them room.
int usualColumns(int panels, double widthInLines)
{
    constexpr double leastLines = 10.0;
    return std::min(panels <= 3 ? panels : int(std::ceil(std::sqrt(panels))),
                    std::max(int(widthInLines / leastLines), 1));
}

class PanelGrid {
public:
    PanelGrid(std::vector<FigurePanel>& panels, double width, const QFont& font, const FigureSettings& settings)
        : m_panels(panels), m_font(font), m_line(QFontMetricsF(font).height()), m_settings(settings),
          m_count(int(panels.size())),
          m_columns(std::min(settings.columns.value_or(usualColumns(m_count, width / m_line)), m_count))
    {
    }

    double layOut(double width)
    {
        shareAxes();
        std::vector<QMarginsF> ofColumn(m_columns);
        for (int i = 0; i < m_count; ++i)
            ofColumn[i % m_columns] = ofColumn[i % m_columns] | marginsOf(i);
        const double gap = 0.6 * m_line;
        double frameWidth = width - (m_columns - 1) * gap - 2.0 * edge();
        for (const QMarginsF& margins : ofColumn)
            frameWidth -= margins.left() + margins.right();
        frameWidth /= m_columns;
        if (frameWidth < 3.0 * m_line)
            throw KeyError("figure.font_pt",
                           QStringLiteral("the text leaves no room for the picture; give a smaller size, ") +
                               (m_columns > 1 ? "fewer figure.columns, " : "") + "or a greater figure.width_mm");
        double top = edge();
        for (int first = 0; first < m_count; first += m_columns)
            top = layOutRow(first, top, ofColumn, frameWidth, gap) + gap;
        joinBars();
        return top - gap + edge();
    }

private:
    /// So that the outermost lines are whole.
    double edge() const
    {
        return m_panels.front().pattern && !m_panels.front().right.valueAt && m_count == 1 ? 0.0 : 0.08 * m_line;
    }

    const FigurePanel* besideOf(int i) const
    {
        return i + 1 < m_count && (i + 1) % m_columns != 0 ? &m_panels[i + 1] : nullptr;
    }

    static bool shareColors(const FigurePanel& one, const FigurePanel& other)
    {
        return one.pattern && other.pattern && one.pattern->coloring() == other.pattern->coloring();
    }

    bool hasBar(int i) const
    {
        return m_panels[i].pattern && m_settings.colorBar &&
               (besideOf(i) == nullptr || !shareColors(m_panels[i], *besideOf(i)));
    }

    void shareAxes()
    {
        for (int i = 0; i < m_count; ++i) {
            FigurePanel& panel = m_panels[i];
            panel.up.bare = i % m_columns != 0 && !hasBar(i - 1) && panel.up.matches(m_panels[i - 1].up);
            panel.right.bare = i + m_columns < m_count && panel.right.matches(m_panels[i + m_columns].right);
        }
    }

    QMarginsF marginsOf(int i) const
    {
        const FigurePanel& panel = m_panels[i];
        const QMarginsF margins = axesMargins(m_font, panel.right, panel.up);
        if (!hasBar(i) || !panel.pattern)
            return margins;
        return margins |
               QMarginsF(0.0, 0.45 * m_line, colorBarWidth(m_font, panel.pattern->coloring().transfer), 0.45 * m_line);
    }

    /// What a panel that is no pattern would like, margins included.
    double usualHeight(const FigurePanel& panel, double cellWidth) const
    {
        const Subject& subject = panel.source->scene.look.figure.subject;
        const auto* curve = panel.source->findings.get<Curve>(subject);
        if (curve != nullptr && curve->form == Curve::Form::Table)
            return std::min(tableHeight(*curve) * m_line, m_count > 1 ? cellWidth : HUGE_VAL);
        const bool isWide = panel.plot || subject == sampleSubject || subject == constructionSubject;
        return (isWide ? 0.7 : 0.92) * cellWidth;
    }

    /// Returns where it ends.
    double layOutRow(int first, double top, const std::vector<QMarginsF>& ofColumn, double frameWidth, double gap)
    {
        const std::span row = std::span(m_panels).subspan(first, std::min(m_columns, m_count - first));
        const auto cellWidth = [&](size_t column) {
            return ofColumn[column].left() + frameWidth + ofColumn[column].right();
        };
        const bool isHeaded = std::ranges::any_of(
            row, [](const FigurePanel& panel) { return !(panel.letter + panel.caption).isEmpty(); });
        QMarginsF margins;
        for (int i = 0; i < std::ssize(row); ++i)
            margins = margins | marginsOf(first + i);
        if (isHeaded) { // which leaves room enough for the topmost label of an axis
            top += headingLines * m_line;
            margins.setTop(0.0);
        }
        double height = 0.0;
        double otherHeight = 3.0 * m_line;
        for (size_t i = 0; i < row.size(); ++i) {
            if (const std::optional<PatternFigure>& pattern = row[i].pattern)
                height = std::max(height, std::min(pattern->heightFor(frameWidth, m_font), 2.0 * cellWidth(i)));
            else
                otherHeight =
                    std::max(otherHeight, usualHeight(row[i], cellWidth(i)) - margins.top() - margins.bottom());
        }
        if (std::ranges::any_of(row, [](const FigurePanel& panel) { return !panel.pattern; }) &&
            height < 0.6 * otherHeight)
            height = otherHeight;

        double left = edge();
        for (int i = 0; i < std::ssize(row); left += cellWidth(i++) + gap) {
            FigurePanel& panel = row[i];
            panel.cell = {left, top, cellWidth(i), margins.top() + height + margins.bottom()};
            panel.frame = {left + ofColumn[i].left(), top + margins.top(), frameWidth, height};
            if (panel.plot)
                panel.frame.setRight(panel.cell.right() - marginsOf(first + i).right());
            if (!panel.pattern)
                continue;
            const QSizeF own(frameWidth, panel.pattern->heightFor(frameWidth, m_font));
            panel.frame.setSize(own.scaled(panel.frame.size(), Qt::KeepAspectRatio));
            if (hasBar(first + i))
                panel.bar = {panel.frame.topRight(), QSizeF(ofColumn[i].right(), panel.frame.height())};
        }
        return top + margins.top() + height + margins.bottom();
    }

    /// Like bars that stand one above the other become one.
    void joinBars()
    {
        for (int i = m_count - 1; i >= m_columns; --i) {
            FigurePanel& above = m_panels[i - m_columns];
            if (!m_panels[i].bar.isEmpty() && !above.bar.isEmpty() && shareColors(m_panels[i], above))
                above.bar.setBottom(std::exchange(m_panels[i].bar, {}).bottom());
        }
    }

    std::vector<FigurePanel>& m_panels;
    QFont m_font;
    double m_line;
    const FigureSettings& m_settings;
    int m_count;
    int m_columns;
};

} // namespace

double layOutPanels(std::vector<FigurePanel>& panels, double width, const QFont& font, const FigureSettings& settings)
{
    return PanelGrid(panels, width, font, settings).layOut(width);
}

} // namespace fringelight
