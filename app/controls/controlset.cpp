#include "app/controls/controlset.h"

#include "app/controls/playbutton.h"
#include "engine/base/error.h"
#include "engine/pipeline/editing.h"

namespace fringelight {

ControlSet::ControlSet(Document& document, QObject* parent) : QObject(parent), m_document(document)
{
    connect(&document, &Document::changed, this, &ControlSet::refresh);
}

Control* ControlSet::make(const Parameter& row)
{
    Control* control = m_controls[row.key] = Control::make(row);
    PlayButton::bindAll(*control, m_document);
    connect(control, &Control::edited, this, [this, &row](const Value& value) { apply(row, value); });
    connect(control, &Control::fileWanted, this,
            [this, &row](const QString& builtin) { emit fileWanted(row, builtin); });
    return control;
}

void ControlSet::apply(const Parameter& parameter, const Value& value)
{
    try {
        m_document.edit([&](Scene& scene) {
            parameter.assign(scene, value);
            completeEdit(scene, parameter, m_suggested);
        });
    } catch (const KeyError& error) {
        emit refused(error.what());
        refresh();
    }
}

void ControlSet::refresh()
{
    const Scene& scene = m_document.scene();
    for (Control* control : std::as_const(m_controls)) {
        const Parameter& row = control->parameter();
        const Value value = row.effective(scene);
        control->setValue(value != Value() || row.isFile() ? value : row.field.get(m_suggested),
                          row.field.get(scene) != Value());
        if (control->isHidden() == row.isOffered(scene))
            control->setVisible(row.isOffered(scene));
    }
}

void ControlSet::suggest(const Scene& scene)
{
    if (std::exchange(m_suggested, scene) != scene)
        refresh();
}

} // namespace fringelight
