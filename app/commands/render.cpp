// `fringelight render`: from a scene to files, with no display.
#include "app/commands/commands.h"

#include "app/commands/supervisor.h"
#include "app/figure/figurefiles.h"
#include "engine/compute/devices.h"
#include "engine/io/scenefile.h"
#include "engine/pipeline/export.h"

namespace fringelight {
namespace {

void runExport(const Scene& scene, const Options& options, Supervisor& supervisor)
{
    std::unique_ptr<Compute> compute;
    Export task(scene, options.outputs, makeFigureFile, options.frames);
    auto tellNotes = [&, told = size_t(0)]() mutable {
        for (const Note& note : std::span(task.notes()).subspan(std::exchange(told, task.notes().size())))
            supervisor.say((note.warning ? "warning: " : "note: ") + note.text);
    };
    try {
        task.prepare(Resolver());
        for (const QString& line : task.understood())
            supervisor.say("read " + line);
        tellNotes();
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

} // namespace

int runRender(const Options& options)
{
    Supervisor supervisor;
    const SceneFile file = loadScene(options.files.front(), options.settings);
    for (const QString& warning : file.changedInputs() + file.idleKeyWarnings())
        supervisor.say("warning: " + warning);
    try {
        runExport(file.scene, options, supervisor);
    } catch (const KeyError& error) {
        throw file.locate(error);
    }
    return 0;
}

} // namespace fringelight
