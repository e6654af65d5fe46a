// The atoms of a unit cell, as a table that can be edited, with a slider for the number that is chosen.
#pragma once

#include "app/controls/control.h"

#include <QSlider>
#include <QTableWidget>
#include <QToolButton>

namespace fringelight {

class AtomsControl : public Control {
public:
    explicit AtomsControl(const Parameter& row);

protected:
    void showValue(const Value& value, bool given) override;

private:
    QWidget* makeTools();
    void takeCell(const QTableWidgetItem& item);
    void setNumber(int atom, int column, double number);
    void addAtom();
    void showSlider();

    Rows m_atoms;
    QToolButton* m_begin;
    QTableWidget* m_table;
    QWidget* m_tools = nullptr;
    QLabel* m_sliderName;
    QSlider* m_slider;
    QToolButton* m_remove;
};

} // namespace fringelight
