#pragma once

#include "app/figure/colorbar.h"

#include <QWidget>

namespace fringelight {

/// The colour bar beside the pattern, on the same ground.
class ColorBarView : public QWidget {
public:
    using QWidget::QWidget;

    void setScale(ColorMap map, const Transfer& transfer)
    {
        if (std::exchange(m_scale, {{map, transfer}}) != std::pair(map, transfer))
            update();
    }

    QSize sizeHint() const override { return {colorBarWidth(fontMetrics()), 200}; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        if (!m_scale)
            return;
        const auto& [map, transfer] = *m_scale;
        QPainter painter(this);
        painter.fillRect(rect(), groundColor(map));
        painter.setPen(qGray(groundColor(map)) < 128 ? QColor(215, 215, 220) : QColor(30, 30, 35));
        paintColorBar(painter, rect(), map, transfer);
    }

private:
    std::optional<std::pair<ColorMap, Transfer>> m_scale;
};

} // namespace fringelight
