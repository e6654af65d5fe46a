// `fringelight render` and `fit`: from a scene to files, with no display.
#include "app/commands/commands.h"

#include "app/commands/supervisor.h"
#include "app/figure/figurefiles.h"
#include "engine/compute/devices.h"
#include "engine/fit/fit.h"
#include "engine/io/scenefile.h"
#include "engine/pipeline/export.h"

namespace fringelight {
namespace {

/// Opens the device unless it is open.
void runExport(const Scene& scene, const Resolver& resolver, std::unique_ptr<Compute>& compute, const Options& options,
               Supervisor& supervisor)
{
    Export task(scene, options.outputs, makeFigureFile, options.frames);
    auto tellNotes = [&, told = size_t(0)]() mutable {
        for (const Note& note : std::span(task.notes()).subspan(std::exchange(told, task.notes().size())))
            supervisor.say((note.warning ? "warning: " : "note: ") + note.text);
    };
    try {
        task.prepare(resolver);
        for (const QString& line : task.understood())
            supervisor.say("read " + line);
        tellNotes();
        if (!compute)
            compute = openDevice(options.device);
        for (; !task.step(*compute); throwIfInterrupted()) {
            supervisor.report(task.fraction(), task.progress());
            tellNotes();
        }
    } catch (const Interrupted&) {
        const QString kept = task.stop();
        throw Error("stopped; " +
                    (kept.isEmpty() ? "nothing was written" : kept + "; the same command goes on from there"));
    }
}

void runFit(const Scene& scene, std::unique_ptr<Compute>& compute, const Options& options, Supervisor& supervisor)
{
    static_cast<void>(Export(scene, options.outputs, makeFigureFile)); // it refuses bad names before the work
    try {
        Fit fit(scene, Resolver());
        compute = openDevice(options.device);
        do {
            supervisor.report(0.0, {.activity = fit.activity()});
            throwIfInterrupted();
        } while (!fit.step(*compute));
        supervisor.report(0.0, {.activity = "preparing"});
        for (const QString& warning : fit.result().warnings)
            supervisor.say("warning: " + warning);
        print(fitJson(fit.scene(), fit.result()));
        runExport(fit.scene(), fit.resolver(), compute, options, supervisor);
    } catch (const Interrupted&) {
        throw Error("stopped; nothing was written");
    }
}

} // namespace

int runRender(const Options& options)
{
    Supervisor supervisor;
    const SceneFile file = loadScene(options.files.front(), options.settings);
    for (const QString& warning : file.changedInputs() + file.idleKeyWarnings())
        supervisor.say("warning: " + warning);
    std::unique_ptr<Compute> compute;
    try {
        if (options.command == "fit")
            runFit(file.scene, compute, options, supervisor);
        else
            runExport(file.scene, Resolver(), compute, options, supervisor);
    } catch (const KeyError& error) {
        throw file.locate(error);
    }
    return 0;
}

} // namespace fringelight
