// The Edit menu.
#include "app/figure/figure.h"
#include "app/window/menus.h"
#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/pipeline/methods.h"
#include "engine/studies/alignment.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenuBar>
#include <QRandomGenerator>

namespace fringelight {
namespace {

/// Runs `copy` once the findings are those of the open scene, and reports its outcome.
void copyWhenCurrent(const MenuContext& context, const Subject& subject, const QString& done,
                     const std::function<void()>& copy)
{
    auto* waiter = new QObject(&context.results);
    const auto attempt = [&context, waiter, done, copy] {
        if (!context.results.isCurrent())
            return;
        try {
            copy();
            context.say(done);
        } catch (const std::exception& error) {
            context.complain(describe(error));
        }
        context.results.disconnect(waiter);
        context.results.setSubject(waiter, {});
        waiter->deleteLater();
    };
    QObject::connect(&context.results, &Results::found, waiter, attempt);
    context.results.setSubject(waiter, subject);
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
    addEntry(menu, "resetTurns", QObject::tr("Reset &Turns"), QKeySequence("Ctrl+R"),
             [&document] { document.edit([](Scene& scene) { scene.physics.orientation.turnDeg = {}; }); });
    addEntry(menu, "copyMatrix", QObject::tr("Copy &Orientation Matrix"), {}, [&context] {
        const Experiment* experiment = context.results.experiment();
        const bool drawn = experiment != nullptr && context.document.scene().series.frames > 1; // a frame has its own
        QGuiApplication::clipboard()->setText(
            matrixText((drawn ? experiment->scene : context.document.scene()).physics.sampleRotation()));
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
        copyWhenCurrent(context, context.document.scene().look.figure.subject, QObject::tr("Copied the figure"),
                        [&context] {
                            QGuiApplication::clipboard()->setImage(
                                Figure(context.results.findings(), context.document.scene(), Medium::Pixels).image());
                        });
    });
    QObject::connect(&context.fileMenu, &FileMenu::copyFigureWanted, figure, &QAction::trigger);
    addEntry(menu, "copyMethods", QObject::tr("Copy &Methods"), QKeySequence("Ctrl+Shift+C"), [&context] {
        copyWhenCurrent(context, patternSubject, QObject::tr("Copied a paragraph of methods"), [&context] {
            QGuiApplication::clipboard()->setText(methodsText(context.results.findings().frame));
        });
    });
}

} // namespace fringelight
