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

    void setScale(ColorMap map, const Transfer& transfer)
    {
        if (std::exchange(m_scale, {{map, transfer}}) != std::pair(map, transfer) && !m_repaint.isActive())
            m_repaint.start();
    }

    QSize sizeHint() const override { return {int(colorBarWidth(font())), 200}; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        if (!m_scale)
            return;
        const auto& [map, transfer] = *m_scale;
        QPainter painter(this);
        painter.fillRect(rect(), groundColor(map));
        painter.setPen(PenColors(groundColor(map)).text);
        const int margin = fontMetrics().height();
        paintColorBar(painter, rect().adjusted(0, margin, 0, -margin), map, transfer);
    }

private:
    std::optional<std::pair<ColorMap, Transfer>> m_scale;
    QTimer m_repaint; ///< its ticks creep during a drag, which need not take time from every picture
};

} // namespace fringelight
