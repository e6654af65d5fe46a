// A slider and a box for each number of a parameter, or boxes alone if it has no slider. Linked numbers share one line,
// and keep their proportions.
#pragma once

#include "app/controls/control.h"
#include "app/controls/numberbox.h"
#include "app/controls/numberslider.h"
#include "app/controls/playbutton.h"

#include <QCheckBox>

namespace fringelight {

class NumbersControl : public Control {
    Q_OBJECT

public:
    explicit NumbersControl(const Parameter& parameter);

protected:
    void showValue(const Value& value, bool given) override;

private:
    struct Entry {
        NumberSlider* slider = nullptr;
        PlayButton* play = nullptr;
        NumberBox* box = nullptr;
    };

    QWidget* makeName();
    Entry makeEntry(const QString& suffix, const QString& component, const std::function<void(double)>& set);
    void addSliders();
    void addBoxes();
    void setOne(size_t index, double number);
    void setAll(double largest);

    Numbers m_numbers;
    Numbers m_proportions; ///< kept apart, so that they survive a trip through small whole numbers
    std::vector<Entry> m_entries;
    Entry m_linked;
    QCheckBox* m_switch = nullptr;
};

} // namespace fringelight
