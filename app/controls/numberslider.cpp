#include "app/controls/numberslider.h"

#include "engine/base/text.h"

#include <QStyle>
#include <QWheelEvent>

namespace fringelight {
namespace {

constexpr int positions = 3600;

} // namespace

NumberSlider::NumberSlider(const Parameter& parameter, QWidget* parent)
    : QSlider(Qt::Horizontal, parent), m_parameter(parameter)
{
    setRange(0, positions);
    setSingleStep(10);
    setPageStep(positions / 20);
    setFocusPolicy(Qt::StrongFocus);
    connect(this, &QSlider::valueChanged, this, [this](int position) { emit numberChosen(numberAt(position)); });
    // A key press always changes the number, even where many positions share one.
    connect(this, &QSlider::actionTriggered, this, [this](int action) {
        const int step = int(action == SliderSingleStepAdd) - int(action == SliderSingleStepSub);
        int position = sliderPosition();
        while (step != 0 && position > 0 && position < positions && numberAt(position) == numberAt(value()))
            position += step;
        setSliderPosition(position);
    });
}

double NumberSlider::numberAt(int position) const
{
    const auto [left, right] = m_parameter.slider;
    const double share = double(position) / positions;
    if (!m_parameter.logarithmic) {
        const double perUnit =
            m_parameter.field.whole ? 1.0 : std::pow(10.0, 3.0 - std::floor(std::log10(std::abs(right - left))));
        return std::round(std::lerp(left, right, share) * perUnit) / perUnit;
    }
    if (position == 0 && m_parameter.limits.low == 0.0)
        return 0.0;
    const double number = roundedTo(left * std::pow(right / left, share), 3);
    return m_parameter.field.whole ? std::round(number) : number;
}

void NumberSlider::showNumber(double number)
{
    if (numberAt(value()) == number)
        return;
    const auto [left, right] = m_parameter.slider;
    const double share = m_parameter.logarithmic ? std::log(std::max(number, 1e-300) / left) / std::log(right / left)
                                                 : (number - left) / (right - left);
    const QSignalBlocker silent(this);
    setValue(int(std::lround(std::clamp(share, 0.0, 1.0) * positions)));
}

bool NumberSlider::isSteering(double number) const
{
    return isSliderDown() || (hasFocus() && std::abs(std::log2(number / numberAt(value()))) < 1.0);
}

void NumberSlider::wheelEvent(QWheelEvent* event)
{
    if (hasFocus())
        QSlider::wheelEvent(event);
    else
        event->ignore(); // the panel scrolls
}

/// A click beside the handle brings it there, and starts a drag.
void NumberSlider::mousePressEvent(QMouseEvent* event)
{
    const int handle = style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
    const int along = event->position().toPoint().x() - handle / 2;
    if (std::abs(along - QStyle::sliderPositionFromValue(0, positions, value(), width() - handle)) > handle / 2)
        setValue(QStyle::sliderValueFromPosition(0, positions, along, width() - handle));
    QSlider::mousePressEvent(event);
}

} // namespace fringelight
