#include "app/controls/controlset.h"

#include "app/controls/playbutton.h"
#include "engine/base/error.h"
#include "engine/pipeline/editing.h"
#include "engine/scene/pins.h"

namespace fringelight {

ControlSet::ControlSet(Document& document, QObject* parent) : QObject(parent), m_document(document)
{
    connect(&document, &Document::changed, this, &ControlSet::refresh);
}

Control* ControlSet::make(const Parameter& row)
{
    Control* control = m_controls[row.key] = Control::make(row);
    PlayButton::bindAll(*control, m_document);
    control->followScene([this] { return m_document.scene(); });
    connect(control, &Control::edited, this, [this, &row](const Value& value) {
        apply([&](Scene& scene) {
            row.assign(scene, value);
            completeEdit(scene, row, m_suggested);
        });
    });
    connect(control, &Control::rewritten, this, &ControlSet::apply);
    connect(control, &Control::refused, this, &ControlSet::refused);
    connect(control, &Control::fileWanted, this,
            [this, &row](const QString& builtin) { emit fileWanted(row, builtin); });
    return control;
}

void ControlSet::apply(const std::function<void(Scene&)>& change)
{
    bool isAccepted = false;
    try {
        isAccepted = m_document.edit([&](Scene& scene) {
            if (!m_pin || *m_pin >= scene.pins.size()) {
                change(scene);
                return;
            }
            Scene pin = onPage(scene.pins[*m_pin], scene);
            change(pin);
            scene.pins[*m_pin] = pinOf(pin);
        });
    } catch (const InputError& error) {
        emit refused(withLabels(error.what()));
    }
    if (!isAccepted) // the control shows what has been typed, and the scene is as it was
        refresh();
}

void ControlSet::setPin(std::optional<size_t> pin)
{
    m_pin = pin;
    refresh();
}

void ControlSet::setFilter(const std::function<bool(const Parameter&)>& filter)
{
    m_filter = filter;
    refresh();
}

void ControlSet::refresh()
{
    const Scene& whole = m_document.scene();
    std::optional<Scene> pin;
    if (m_pin && *m_pin < whole.pins.size()) {
        pin = onPage(whole.pins[*m_pin], whole);
        pin->pins = whole.pins; // since it is a panel among them
    }
    const Scene& scene = pin ? *pin : whole;
    for (Control* control : std::as_const(m_controls)) {
        const Parameter& row = control->parameter();
        control->reword(scene);
        const Value value = row.effective(scene);
        control->setValue(value != Value() || row.isFile() ? value : row.field.get(m_suggested),
                          row.field.get(scene) != Value());
        if (const bool shown = row.isOffered(scene) && (!m_filter || m_filter(row)); control->isHidden() == shown)
            control->setVisible(shown);
        if (!control->isHidden())
            control->refresh();
    }
}

void ControlSet::suggest(const Scene& scene)
{
    if (std::exchange(m_suggested, scene) != scene)
        refresh();
}

} // namespace fringelight
