// Controls that edit a document and follow it. Each is hidden while its key does not apply.
#pragma once

#include "app/controls/control.h"
#include "app/document/document.h"

namespace fringelight {

class ControlSet : public QObject {
    Q_OBJECT

public:
    ControlSet(Document& document, QObject* parent);

    /// The caller gives it a place, and then calls refresh().
    Control* make(const Parameter& row);
    Control* control(const QString& key) const { return m_controls.value(key); }
    void refresh();

    /// What is offered for keys that the scene lacks.
    const Scene& suggested() const { return m_suggested; }
    void suggest(const Scene& scene);

signals:
    void fileWanted(const fringelight::Parameter& parameter, const QString& builtin);
    void refused(const QString& problem);

private:
    void apply(const Parameter& parameter, const Value& value);

    Document& m_document;
    QMap<QString, Control*> m_controls;
    Scene m_suggested;
};

} // namespace fringelight
