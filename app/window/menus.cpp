#include "app/window/menus.h"
#include "app/controls/icons.h"
#include "app/window/gallery.h"
#include "app/window/manual.h"
#include "engine/io/examples.h"

#include <QApplication>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>
#include <QToolButton>

namespace fringelight {

namespace {

void openGallery(const MenuContext& context, bool showsLessons)
{
    auto* gallery = new Gallery(showsLessons, &context.window);
    gallery->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(gallery, &Gallery::chosen, &context.fileMenu, &FileMenu::openBuiltin);
    gallery->open();
}

/// Over a dialog it must be that one's own, or it could not be used.
ManualWindow& manualOver(QWidget& window)
{
    QWidget* parent = QApplication::activeModalWidget() != nullptr ? QApplication::activeModalWidget() : &window;
    auto* manual = parent->findChild<ManualWindow*>({}, Qt::FindDirectChildrenOnly);
    return manual != nullptr ? *manual : *new ManualWindow(parent);
}

} // namespace

void explainPointed(QWidget& window)
{
    const QWidget* pointed = QApplication::widgetAt(QCursor::pos());
    manualOver(window).explain(pointed != nullptr ? pointed : QApplication::focusWidget());
}

void stepLesson(const MenuContext& context, int step)
{
    const std::vector<Scene> all = lessons();
    const auto open = std::ranges::find(all, context.document.scene().look.title,
                                        [](const Scene& scene) { return scene.look.title; });
    context.fileMenu.openBuiltin(open == all.end() ? all.front()
                                                   : all[(open - all.begin() + step + all.size()) % all.size()]);
}

void addExamplesMenu(const MenuContext& context)
{
    QMenu& menu = *context.window.menuBar()->addMenu(QObject::tr("&Gallery"));
    addEntry(menu, "lessons", QObject::tr("&Lessons…"), QKeySequence("Ctrl+G"), [&context] {
        openGallery(context, true);
    })->setIconText(QObject::tr("Gallery"));
    addEntry(menu, "examples", QObject::tr("&Examples…"), QKeySequence("Ctrl+Shift+G"),
             [&context] { openGallery(context, false); });
    menu.addSeparator();
    addEntry(menu, "nextLesson", QObject::tr("&Next Lesson"), QKeySequence("Ctrl+PgDown"),
             [&context] { stepLesson(context, 1); });
    addEntry(menu, "previousLesson", QObject::tr("&Previous Lesson"), QKeySequence("Ctrl+PgUp"),
             [&context] { stepLesson(context, -1); });
    menu.addSeparator();
    addEntry(menu, "writeLesson", QObject::tr("&Write a Lesson"), {},
             [&context] { context.window.findChild<QLineEdit*>("search")->setText(QObject::tr("lesson")); });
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
    for (const auto& [name, text, page] : {std::tuple{"manual", QObject::tr("&Manual"), "README.md"},
                                           {"mouseAndKeys", QObject::tr("Mouse and &Keys"), "viewer.md#mouse-and-keys"},
                                           {"troubleshooting", QObject::tr("&Troubleshooting"), "troubleshooting.md"}})
        addEntry(menu, name, text, {}, [&context, url = QUrl(page)] { manualOver(context.window).showPage(url); });
    addEntry(menu, "explain", QObject::tr("What Is Under the &Pointer?"), QKeySequence::HelpContents,
             [&context] { explainPointed(context.window); });
    menu.addSeparator();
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
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->setIconSize(QSize(18, 18));
    using Tools = QList<std::pair<QString, QString>>; // the names of actions, and of their icons
    for (const Tools& group : {Tools{{"lessons", "gallery"}},
                               {{"undo", "undo"}, {"redo", "redo"}, {"random", "random"}},
                               {{"overlay.rings", "rings"}, {"overlay.labels", "labels"}, {"overlay.axes", "axes"}},
                               {{"overlay.cut", "cut"}, {"overlay.magnifier", "magnifier"}, {"pin", "pin"}},
                               {{"present", "present"}, {"exportFigure", "figure"}}}) {
        for (const auto& [name, icon] : group) {
            auto* action = context.window.findChild<QAction*>(name);
            action->setIcon(iconOf(icon));
            action->setIconVisibleInMenu(!action->isCheckable());
            bar->addAction(action);
            if (group.front().first == "undo")
                static_cast<QToolButton*>(bar->widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonIconOnly);
        }
        bar->addSeparator();
    }
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    auto* search = new QLineEdit;
    search->setObjectName("search");
    search->setAccessibleName(QObject::tr("Find a setting"));
    search->setPlaceholderText(QObject::tr("Find a setting"));
    search->setClearButtonEnabled(true);
    search->addAction(iconOf("search"), QLineEdit::LeadingPosition);
    search->setMaximumWidth(14 * search->fontMetrics().height());
    bar->addWidget(search)->setObjectName("tools/search");
    QObject::connect(search, &QLineEdit::textChanged, search, context.searchSettings);
}

} // namespace fringelight
