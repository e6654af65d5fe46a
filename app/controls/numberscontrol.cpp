#include "app/controls/numberscontrol.h"

#include "engine/base/text.h"

#include <QGridLayout>

namespace fringelight {

NumbersControl::NumbersControl(const Parameter& parameter) : Control(parameter)
{
    const auto [left, right] = parameter.slider;
    // What a switch turns on, if nothing suggests a value.
    m_numbers.assign(parameter.field.count, parameter.logarithmic ? roundedTo(std::sqrt(left * right), 1) : left);
    if (left != right)
        addSliders();
    else
        addBoxes();
}

QWidget* NumbersControl::makeName()
{
    if (!parameter().switchable)
        return new QLabel(parameter().label);
    m_switch = named(new QCheckBox(parameter().label), "switch");
    connect(m_switch, &QCheckBox::clicked, this, [this](bool on) { emit edited(on ? Value(m_numbers) : Value()); });
    return m_switch;
}

NumbersControl::Entry NumbersControl::makeEntry(const QString& suffix, const QString& component,
                                                const std::function<void(double)>& set)
{
    const bool slides = parameter().slider.low != parameter().slider.high;
    const QStringList units = parameter().unit.split(", "); // a cell's edges have one, and its angles another
    const QString& unit = units[suffix.toInt() * units.size() / parameter().field.count];
    Entry entry;
    if (slides) {
        entry.slider = named(new NumberSlider(parameter()), "slider" + suffix, component);
        connect(entry.slider, &NumberSlider::numberChosen, this, set);

        entry.play =
            named(new PlayButton(*entry.slider, parameter(), parameter().playSeconds), "play" + suffix, component);
    }
    entry.box = named(new NumberBox(parameter(), unit), "box" + suffix, component);
    connect(entry.box, &NumberBox::valueChanged, this, set);
    return entry;
}

void NumbersControl::addSliders()
{
    const Parameter& row = parameter();
    QCheckBox* apart = nullptr;
    if (row.linkable) {
        m_linked = makeEntry("", "", [this](double number) { setAll(number); });
        apart = named(new QCheckBox(tr("per axis")), "apart", tr("per axis"));
        apart->setToolTip(tr("Set %1 separately").arg(row.components.join(", ")));
        addLine(makeName(), {m_linked.slider, m_linked.play, m_linked.box});
        addLine(apart, {caption()});
    }
    for (int i = 0; i < row.field.count; ++i) {
        const QString component = row.components.value(i);
        const Entry entry = makeEntry(row.field.count > 1 ? QString::number(i) : "", component,
                                      [this, i](double number) { setOne(i, number); });
        m_entries.push_back(entry);
        const QString lead = row.linkable ? "   " : row.label + ' ';
        QWidget* name = row.field.count == 1 ? makeName() : new QLabel(lead + component);
        QWidget* line = addLine(name, {entry.slider, entry.play, entry.box});
        if (apart != nullptr) {
            line->hide();
            connect(apart, &QCheckBox::toggled, line, &QWidget::setVisible);
        }
    }
}

void NumbersControl::addBoxes()
{
    const Parameter& row = parameter();
    const int columns = row.field.count == 4 ? 2 : std::min(row.field.count, 3);
    auto* boxes = new QWidget;
    auto* grid = new QGridLayout(boxes);
    grid->setContentsMargins({});
    grid->setSpacing(3);
    for (int i = 0; i < row.field.count; ++i) {
        const QString component = row.components.value(i);
        NumberBox* box = m_entries
                             .emplace_back(makeEntry(row.field.count > 1 ? QString::number(i) : "", component,
                                                     [this, i](double number) { setOne(i, number); }))
                             .box;
        if (!component.isEmpty())
            box->setToolTip(component + (row.unit.isEmpty() ? "" : " (" + row.unit + ')'));
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        if (component.size() == 1)
            grid->addWidget(new QLabel(component), i / columns, 2 * (i % columns));
        grid->addWidget(box, i / columns, 2 * (i % columns) + 1);
        grid->setColumnStretch(2 * (i % columns) + 1, 1);
    }
    if (row.field.count <= 4) {
        addLine(makeName(), {boxes});
    } else { // so many need the whole width
        addLine(makeName(), {new QLabel(row.unit.isEmpty() ? "" : '(' + row.unit + ')')});
        addLine(nullptr, {boxes});
    }
}

void NumbersControl::setOne(size_t index, double number)
{
    Numbers numbers = m_numbers;
    numbers[index] = number;
    emit edited(numbers);
}

void NumbersControl::setAll(double largest)
{
    if (m_proportions.empty())
        m_proportions = m_numbers;
    m_numbers = m_proportions;
    for (double& number : m_numbers) {
        number = largest * (number / std::ranges::max(m_proportions));
        number = std::max(parameter().field.whole ? std::round(number) : number, parameter().limits.low);
    }
    emit edited(m_numbers);
}

void NumbersControl::showValue(const Value& value, bool given)
{
    if (const auto* numbers = std::get_if<Numbers>(&value); numbers != nullptr && *numbers != m_numbers) {
        m_numbers = *numbers;
        m_proportions.clear();
    }
    if (m_switch != nullptr)
        m_switch->setChecked(given);
    const auto display = [&](const Entry& entry, double number) {
        const bool enabled = m_switch == nullptr || given;
        const QSignalBlocker silent(entry.box);
        if (entry.box->value() != number)
            entry.box->setValue(number);
        entry.box->setEnabled(enabled);
        if (entry.slider != nullptr) {
            if (given || !entry.slider->isSteering(number))
                entry.slider->showNumber(number);
            entry.slider->setEnabled(enabled);
        }
    };
    for (size_t i = 0; i < m_entries.size(); ++i)
        display(m_entries[i], m_numbers[i]);
    if (m_linked.box != nullptr)
        display(m_linked, std::ranges::max(m_numbers));
}

} // namespace fringelight
