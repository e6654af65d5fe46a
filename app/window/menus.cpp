#include "app/window/menus.h"
#include "engine/io/examples.h"

#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>
#include <QToolButton>

namespace fringelight {

void addExamplesMenu(const MenuContext& context)
{
    QMenu* menu = context.window.menuBar()->addMenu(QObject::tr("E&xamples"));
    menu->setObjectName("examples");
    QMenu* gallery = menu->addMenu(QObject::tr("&Gallery"));
    menu->addSection(QObject::tr("Lessons"));
    for (const auto& [list, scenes] : {std::pair{gallery, examples()}, {menu, lessons()}})
        for (const Scene& scene : scenes)
            list->addAction(scene.look.title, list, [&context, scene] {
                if (context.fileMenu.mayDiscard())
                    context.document.replace(scene, {});
            });
}

void addSetUpMenu(const MenuContext& context, FileJobs& files)
{
    QMenu& menu = *context.window.menuBar()->addMenu(QObject::tr("&Set-up"));
    menu.setObjectName("setUps");
    int count = 0;
    for (const Kind* kind : kinds())
        for (const SetUp& setUp : kind->setUps())
            addEntry(menu, "setUp/" + setUp.name, setUp.title, QStringLiteral("Alt+%1").arg(++count),
                     [&files, setUp] { files.setUp(setUp); });
}

void addHelpMenu(const MenuContext& context)
{
    QMenu& menu = *context.window.menuBar()->addMenu(QObject::tr("&Help"));
    addEntry(menu, "mouseAndKeys", QObject::tr("&Mouse and Keys"), QKeySequence::HelpContents, [&context] {
        QMessageBox::information(
            &context.window, QObject::tr("Mouse and Keys"),
            QObject::tr("<table cellspacing=8>"
                        "<tr><td>Turn the sample<td>drag in the pattern or a 3-D view, or the arrow keys"
                        "<tr><td>Spin it about the beam<td>right-drag, Ctrl-drag, or Page Up and Down"
                        "<tr><td>Pick a spot<td>click on it, in the pattern or on the Ewald sphere"
                        "<tr><td>Zoom<td>the wheel, or Ctrl with + and −"
                        "<tr><td>Pan<td>middle-drag, Shift-drag, or Shift with the arrow keys"
                        "<tr><td>See the whole detector<td>double-click, or Ctrl+0"
                        "<tr><td>Move the cut or the magnifier<td>drag it, or Ctrl with the arrow keys"
                        "<tr><td>Walk around a 3-D view<td>right-drag or Shift-drag; double-click to return"
                        "<tr><td>Move a slice<td>drag it in the 3-D view; Ctrl-drag tilts it"
                        "<tr><td>Play a slider<td>its triangle, or Space"
                        "<tr><td>Open a file<td>drop it on the window</table>"));
    });
    addEntry(menu, "about", QObject::tr("&About Fringelight"), {}, [&context] {
        QMessageBox::about(
            &context.window, QObject::tr("About Fringelight"),
            QObject::tr("<h3>Fringelight %1</h3><p>Diffraction patterns, live and right at every crystal size.</p>"
                        "<p>Free software, under the GNU General Public License, version 3 or later.</p>")
                .arg(FRINGELIGHT_VERSION));
    });
}

void addTools(const MenuContext& context)
{
    QToolBar* bar = context.window.addToolBar(QObject::tr("Tools"));
    bar->setObjectName("tools");
    bar->setMovable(false);
    bar->toggleViewAction()->setVisible(false);
    bar->setToolButtonStyle(Qt::ToolButtonTextOnly);
    auto* lessons = new QToolButton;
    lessons->setText(QObject::tr("Lessons  "));
    lessons->setMenu(context.window.findChild<QMenu*>("examples"));
    lessons->setPopupMode(QToolButton::InstantPopup);
    bar->addWidget(lessons);
    for (const QStringList& group : QList<QStringList>{
             {"undo", "redo", "random"},
             {"overlay.rings", "overlay.labels", "overlay.axes", "overlay.panels", "overlay.beam_center"},
             {"overlay.cut", "overlay.magnifier", "pin"},
             {"present", "exportFigure"}}) {
        bar->addSeparator();
        for (const QString& name : group)
            bar->addAction(context.window.findChild<QAction*>(name));
    }
}

} // namespace fringelight
