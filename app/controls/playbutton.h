// A button that moves a slider to and fro, until it is pressed again or the slider is taken in hand.
#pragma once

#include "app/controls/numberslider.h"
#include "app/document/document.h"

#include <QElapsedTimer>
#include <QTimer>
#include <QToolButton>

namespace fringelight {

class PlayButton : public QToolButton {
    Q_OBJECT

public:
    /// One way takes that many seconds. A slider that spans a whole turn goes round and round instead.
    PlayButton(NumberSlider& slider, const Parameter& row, double seconds);

    /// Makes each play of the buttons within a widget one step to undo, and stops them when the scene is another.
    static void bindAll(QWidget& root, Document& document);

protected:
    void paintEvent(QPaintEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    bool eventFilter(QObject* slider, QEvent* event) override;

private:
    NumberSlider& m_slider;
    QTimer m_tick;
    QElapsedTimer m_clock;
    double m_start = 0.0; ///< as a share of the way
};

} // namespace fringelight
