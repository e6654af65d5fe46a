// The colour bar beside the pattern, on the same ground.
#pragma once

#include "app/figure/colorbar.h"
#include "app/figure/pens.h"

#include <QTimer>
#include <QWidget>

namespace fringelight {

class ColorBarView : public QWidget {
public:
    ColorBarView()
    {
        m_repaint.setSingleShot(true);
        m_repaint.setInterval(50);
        connect(&m_repaint, &QTimer::timeout, this, qOverload<>(&QWidget::update));
    }

    void setColoring(const Coloring& coloring)
    {
        if (std::exchange(m_coloring, coloring) != coloring && !m_repaint.isActive())
            m_repaint.start();
    }

    QSize sizeHint() const override { return {int(colorBarWidth(font())), 200}; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        if (!m_coloring)
            return;
        QPainter painter(this);
        painter.fillRect(rect(), m_coloring->groundColor());
        painter.setPen(PenColors(m_coloring->groundColor()).text);
        painter.setRenderHint(QPainter::TextAntialiasing);
        const int margin = fontMetrics().height();
        paintColorBar(painter, rect().adjusted(0, margin, 0, -margin), *m_coloring);
    }

private:
    std::optional<Coloring> m_coloring;
    QTimer m_repaint; ///< its ticks creep during a drag, which need not take time from every picture
};

} // namespace fringelight
