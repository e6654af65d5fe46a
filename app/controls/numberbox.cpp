#include "app/controls/numberbox.h"

#include "engine/base/text.h"

#include <QWheelEvent>

namespace fringelight {

NumberBox::NumberBox(const Parameter& parameter, const QString& unit, QWidget* parent)
    : QDoubleSpinBox(parent), m_parameter(parameter)
{
    setDecimals(parameter.field.whole ? 0 : 60); // the box rounds its value to these
    setRange(parameter.limits.low, parameter.limits.high);
    setSuffix(unit.isEmpty() || unit == "°" ? unit : ' ' + unit);
    setButtonSymbols(NoButtons);
    setAlignment(Qt::AlignRight);
    setKeyboardTracking(false);
    setFocusPolicy(Qt::StrongFocus);
}

QString NumberBox::textFromValue(double value) const
{
    return m_parameter.field.whole ? numberText(value) : shortNumber(value, 6);
}

std::optional<double> NumberBox::parse(QString text) const
{
    text = text.trimmed();
    if (const QString unit = suffix().trimmed(); text.endsWith(unit))
        text.chop(unit.size());
    return toNumber(text.replace(',', '.').replace(u'−', '-').remove(' '));
}

double NumberBox::valueFromText(const QString& text) const
{
    // Leaving a box must not round its value to the digits that it shows.
    const std::optional<double> typed = parse(text);
    return !typed || typed == parse(textFromValue(value())) ? value() : *typed;
}

QValidator::State NumberBox::validate(QString& text, int& /*position*/) const
{
    const std::optional<double> typed = parse(text);
    return typed && *typed >= minimum() && *typed <= maximum() ? QValidator::Acceptable : QValidator::Intermediate;
}

void NumberBox::fixup(QString& text) const
{
    if (const std::optional<double> typed = parse(text))
        text = textFromValue(std::clamp(*typed, minimum(), maximum())) + suffix();
}

void NumberBox::stepBy(int steps)
{
    const double span = std::abs(m_parameter.slider.high - m_parameter.slider.low);
    const double size = m_parameter.logarithmic || span == 0.0 ? std::abs(value()) : span;
    const double fromZero = m_parameter.logarithmic ? m_parameter.slider.low : 0.1;
    const double step = size > 0.0 ? std::pow(10.0, std::floor(std::log10(size)) - 2.0) : fromZero;
    setSingleStep(m_parameter.field.whole ? std::max(step, 1.0) : step);
    QDoubleSpinBox::stepBy(steps);
}

QSize NumberBox::sizeHint() const
{
    return {fontMetrics().horizontalAdvance("10000 cells") + 12, fontMetrics().height() + 8};
}

QSize NumberBox::minimumSizeHint() const
{
    return {fontMetrics().horizontalAdvance("0.000") + 8, sizeHint().height()};
}

void NumberBox::wheelEvent(QWheelEvent* event)
{
    if (hasFocus())
        QDoubleSpinBox::wheelEvent(event);
    else
        event->ignore(); // the panel scrolls
}

} // namespace fringelight
