// The keys that a fit refines, as a tick box for each that is usual, and for any other that the scene names.
#pragma once

#include "app/controls/control.h"

#include <QCheckBox>
#include <QGridLayout>

namespace fringelight {

class KeysControl : public Control {
public:
    explicit KeysControl(const Parameter& row);

    void followScene(const std::function<Scene()>& scene) override { m_scene = scene; }
    void refresh() override;

protected:
    void showValue(const Value& value, bool given) override;

private:
    void addBox(const QString& name);

    std::function<Scene()> m_scene;
    QGridLayout* m_grid;
    std::vector<std::pair<QString, QCheckBox*>> m_boxes;
    QStringList m_names;
};

} // namespace fringelight
