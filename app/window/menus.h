// The menus that need no state of their own, and the tool bar.
#pragma once

#include "app/views/sidedocks.h"
#include "app/window/filemenu.h"

#include <QMenu>

namespace fringelight {

/// What menus act on. It must last as long as they do.
struct MenuContext {
    QMainWindow& window;
    Document& document;
    Results& results;
    PinnedResults& pinned;
    EngineLink& link;
    PatternView& pattern;
    SideDocks& sideDocks;
    FileMenu& fileMenu;
    /// For a moment, in the status line.
    std::function<void(const QString&)> say;
    /// Above the pattern, until the next complaint; an empty one clears it.
    std::function<void(const QString&)> complain;
    std::function<void(bool)> setPresenting;
    std::function<void(int)> selectDevice;
    std::function<void(const QString&)> searchSettings;
};

/// Adds a named action. In a main menu, its shortcut works while the menu bar is hidden too.
template <typename Act>
QAction* addEntry(QMenu& menu, const QString& name, const QString& text, const QKeySequence& keys, const Act& act)
{
    QAction* action = menu.addAction(text, keys, &menu, act);
    action->setObjectName(name);
    if (qobject_cast<QMenu*>(menu.parentWidget()) == nullptr)
        menu.parentWidget()->window()->addAction(action);
    return action;
}

void addEditMenu(const MenuContext& context);
void addViewMenu(const MenuContext& context);
void addExamplesMenu(const MenuContext& context);
/// Opens the lesson so many places after the open one.
void stepLesson(const MenuContext& context, int step);
void addSetUpMenu(const MenuContext& context, FileJobs& files);
/// Opens the manual at what is under the pointer.
void explainPointed(QWidget& window);
void addHelpMenu(const MenuContext& context);
/// From the menus' actions.
void addTools(const MenuContext& context);

} // namespace fringelight
