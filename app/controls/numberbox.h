// A box for one number of a parameter. It takes any magnitude, with a point or a comma, in any unit of its kind, and
// shows no needless digits.
#pragma once

#include "engine/scene/parameter.h"

#include <QDoubleSpinBox>

namespace fringelight {

class NumberBox : public QDoubleSpinBox {
public:
    NumberBox(const Parameter& parameter, const QString& unit, QWidget* parent = nullptr);

    QString textFromValue(double value) const override;
    double valueFromText(const QString& text) const override;
    QValidator::State validate(QString& text, int& position) const override;
    void fixup(QString& text) const override;
    void stepBy(int steps) override;
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void wheelEvent(QWheelEvent* event) override;

private:
    QString unitFor(double value) const;
    std::optional<double> parse(QString text) const;

    const Parameter& m_parameter;
    QString m_unit;
    bool m_changesUnit; ///< as one does that runs from nanometres to millimetres
};

} // namespace fringelight
