// A pad on which a mask is drawn with the mouse.
#pragma once

#include "app/controls/control.h"
#include "engine/structure/mask.h"

namespace fringelight {

class DrawingControl : public Control {
public:
    explicit DrawingControl(const Parameter& row);

protected:
    void showValue(const Value& value, bool given) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QRectF paper() const;
    void stroke(QPointF to, bool opens);

    Mask m_mask;
    QWidget* m_pad;
    QWidget* m_beginning;
    QWidget* m_tools;
    QPointF m_lastPoint;
};

} // namespace fringelight
