// Sliders for n and k of each material in a list.
#pragma once

#include "app/controls/control.h"

#include <QCheckBox>
#include <list>

namespace fringelight {

class IndexControl : public Control {
public:
    explicit IndexControl(const Parameter& row);

protected:
    void showValue(const Value& value, bool given) override;

private:
    struct Part {
        Parameter row;
        Control* control = nullptr;
    };

    void addPart(size_t material, size_t component);

    Rows m_rows;
    QCheckBox* m_switch = nullptr;
    std::list<Part> m_parts; ///< n and k of one material after another
};

} // namespace fringelight
