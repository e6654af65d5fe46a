// A box that has the focus would keep keys such as Ctrl+E and Ctrl+Z for editing its text. This passes them to the
// menus.
#pragma once

#include <QAbstractSpinBox>
#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>

namespace fringelight {

class ShortcutGuard : public QObject {
public:
    explicit ShortcutGuard(QObject* parent) : QObject(parent) { qApp->installEventFilter(this); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() != QEvent::ShortcutOverride)
            return false;
        auto* box = qobject_cast<QAbstractSpinBox*>(watched);
        auto* line = box != nullptr ? box->findChild<QLineEdit*>() : qobject_cast<QLineEdit*>(watched);
        const auto* key = static_cast<QKeyEvent*>(event);
        if (line == nullptr || !key->modifiers().testFlag(Qt::ControlModifier) || key->key() < Qt::Key_A ||
            key->key() > Qt::Key_Z)
            return false;
        const auto is = [&](QKeySequence::StandardKey standard) { return key->matches(standard); };
        if (is(QKeySequence::Copy) || is(QKeySequence::Cut) || is(QKeySequence::Paste) || is(QKeySequence::SelectAll))
            return false;
        if (box != nullptr) // what has been typed counts, and so can be undone
            box->interpretText();
        else if (line->isModified() && is(QKeySequence::Undo))
            return false;
        event->ignore();
        return true;
    }
};

} // namespace fringelight
