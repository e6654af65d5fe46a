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

    /// From now on it edits that one of the scene's pins, or else the scene itself.
    void setPin(std::optional<size_t> pin);
    /// Hides the controls whose rows fail the test, too.
    void setFilter(const std::function<bool(const Parameter&)>& filter);

    /// What is offered for keys that the scene lacks.
    const Scene& suggested() const { return m_suggested; }
    void suggest(const Scene& scene);

signals:
    void fileWanted(const fringelight::Parameter& parameter, const QString& builtin);
    void refused(const QString& problem);

private:
    void apply(const std::function<void(Scene&)>& change);

    Document& m_document;
    QMap<QString, Control*> m_controls;
    Scene m_suggested;
    std::optional<size_t> m_pin;
    std::function<bool(const Parameter&)> m_filter;
};

} // namespace fringelight
