// A slider for one number of a parameter. It stops at round values, and a logarithmic one at 0 too if that is allowed.
#pragma once

#include "engine/scene/parameter.h"

#include <QSlider>

namespace fringelight {

class NumberSlider : public QSlider {
    Q_OBJECT

public:
    explicit NumberSlider(const Parameter& parameter, QWidget* parent = nullptr);

    /// Moves the handle without a signal.
    void showNumber(double number);

    /// Whether the user is moving it, and that number is what its place has been rounded to, such as whole cells.
    bool isSteering(double number) const;

signals:
    void numberChosen(double number);

protected:
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    double numberAt(int position) const;

    const Parameter& m_parameter;
};

} // namespace fringelight
