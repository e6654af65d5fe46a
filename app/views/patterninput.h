// The mouse and the keys on the pattern. Dragging turns the sample, or moves a line or the magnifier where it grips
// one; the middle button or Shift-drag pans; the wheel zooms at the cursor; a click picks a spot.
#pragma once

#include "app/views/patternview.h"

#include "engine/studies/kikuchi.h"
#include <QMouseEvent>

namespace fringelight {

/// Whether the mouse has moved so little since the press that it is no drag.
bool isClick(QPointF pressed, QPointF now);
/// The direction of an arrow key; null for any other.
QPointF arrowOf(int key);

class PatternInput : public QObject {
    Q_OBJECT

public:
    PatternInput(PatternView& view, Document& document, Results& results);

signals:
    /// What is under the cursor; empty when it leaves the pattern.
    void pointedAt(const QString& readout);

protected:
    bool eventFilter(QObject* view, QEvent* event) override;

private:
    enum class Grip { None, Wipe, RulerStart, RulerEnd, CutStart, CutEnd, Cut, Magnifier, Inset };

    Grip gripAt(QPointF point) const;
    void hover(std::optional<QPointF> point);
    void move(const QMouseEvent& event);
    void moveGrip(QPointF shift);
    void wheel(const QWheelEvent& event);
    bool press(const QKeyEvent& event);
    std::optional<Zone> zoneAt(QPointF point) const;
    void pick(QPointF point, bool adds);
    void turn(const Vector3& degrees);
    void turnByDrag(QPointF shift);

    PatternView& m_view;
    Document& m_document;
    Results& m_results;
    Grip m_grip = Grip::None;
    QPointF m_pressed;
    QPointF m_lastMouse;
    std::optional<QPointF> m_hovered;
    std::optional<std::array<int, 3>> m_spotBefore; ///< the first half of a double click must not change it
};

} // namespace fringelight
