// The Edit menu.
#include "app/figure/figure.h"
#include "app/window/menus.h"
#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/pipeline/methods.h"
#include "engine/studies/alignment.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>
#include <QMenuBar>
#include <QRandomGenerator>

namespace fringelight {
namespace {

/// Runs `copy` until it returns that all was there to copy, and reports its outcome.
void copyWhenComputed(const MenuContext& context, const QString& done, const std::function<bool()>& copy)
{
    auto* waiter = new QObject(&context.results);
    const auto attempt = [&context, waiter, done, copy] {
        try {
            if (waiter->property("done").toBool() || !copy())
                return;
            context.say(done);
        } catch (const std::exception& error) {
            context.complain(withLabels(describe(error)));
        }
        waiter->setProperty("done", true);
        context.results.setSubject(waiter, {});
        context.pinned.wantFigure(false);
        waiter->deleteLater();
    };
    context.results.setSubject(waiter, context.document.scene().look.figure.subject);
    context.pinned.wantFigure(true);
    QObject::connect(&context.results, &Results::found, waiter, attempt);
    QObject::connect(&context.pinned, &PinnedResults::changed, waiter, attempt, Qt::QueuedConnection);
    attempt();
}

void addOrientationEntries(QMenu& menu, const MenuContext& context)
{
    Document& document = context.document;
    addEntry(menu, "random", QObject::tr("Ran&dom Orientation"), QKeySequence("Ctrl+D"), [&document] {
        document.edit([](Scene& scene) {
            scene.physics.placeSample(Random(QRandomGenerator::global()->generate64()).rotation());
        });
    })->setIconText(QObject::tr("Random turn"));
    addEntry(menu, "fitImage", QObject::tr("F&it to the Measured Image"), QKeySequence("Ctrl+T"),
             [] {}); // the window connects it
    addEntry(menu, "resetTurns", QObject::tr("Reset &Turns"), QKeySequence("Ctrl+R"),
             [&document] { document.edit([](Scene& scene) { scene.physics.orientation.turnDeg = {}; }); });
    addEntry(menu, "copyMatrix", QObject::tr("Copy &Orientation Matrix"), {}, [&context] {
        const Experiment* experiment = context.results.experiment();
        const Scene& scene = context.document.scene(); // a frame has its own, and indices must have been worked out
        const Orientation& given = scene.physics.orientation;
        const bool drawn = experiment != nullptr && (scene.series.frames > 1 || given.zoneAxis || given.diffracting);
        QGuiApplication::clipboard()->setText(matrixText((drawn ? experiment->scene : scene).physics.sampleRotation()));
        context.say(QObject::tr("Copied the rotation from the sample's frame to the lab's"));
    });
    addEntry(menu, "pasteMatrix", QObject::tr("&Paste Orientation Matrix"), QKeySequence::Paste, [&context] {
        try {
            const Rotation rotation = parseRotation(QGuiApplication::clipboard()->text());
            context.document.edit([&](Scene& scene) { scene.physics.placeSample(rotation); });
            context.complain({});
        } catch (const InputError& error) {
            context.complain(error.what());
        }
    });
}

} // namespace

void addEditMenu(const MenuContext& context)
{
    Document& document = context.document;
    QMenu& menu = *context.window.menuBar()->addMenu(QObject::tr("&Edit"));
    QAction* undo = addEntry(menu, "undo", QObject::tr("&Undo"), QKeySequence::Undo, [&document] { document.undo(); });
    QAction* redo = addEntry(menu, "redo", QObject::tr("&Redo"), {}, [&document] { document.redo(); });
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    QObject::connect(&document, &Document::changed, &menu, [&document, undo, redo] {
        undo->setEnabled(document.canUndo());
        redo->setEnabled(document.canRedo());
    });
    menu.addSeparator();
    addOrientationEntries(menu, context);
    menu.addSeparator();
    QAction* figure = addEntry(menu, "copyFigure", QObject::tr("Copy &Figure"), QKeySequence::Copy, [&context] {
        copyWhenComputed(context, QObject::tr("Copied the figure"), [&context] {
            const std::optional<std::vector<Subfigure>> subfigures = context.pinned.figure();
            if (subfigures)
                QGuiApplication::clipboard()->setImage(Figure(*subfigures, Medium::Pixels).image());
            return subfigures.has_value();
        });
    });
    QObject::connect(&context.fileMenu, &FileMenu::copyFigureWanted, figure, &QAction::trigger);
    addEntry(menu, "copyMethods", QObject::tr("Copy &Methods"), QKeySequence("Ctrl+Shift+C"), [&context] {
        copyWhenComputed(context, QObject::tr("Copied a paragraph of methods"), [&context] {
            if (context.results.isCurrent())
                QGuiApplication::clipboard()->setText(methodsText(context.results.findings().frame));
            return context.results.isCurrent();
        });
    });
    menu.addSeparator();
    addEntry(menu, "find", QObject::tr("Find a &Setting"), QKeySequence::Find, [&context] {
        auto* search = context.window.findChild<QLineEdit*>("search");
        search->setFocus();
        search->selectAll();
    });
}

} // namespace fringelight
