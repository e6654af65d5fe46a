// `fringelight render`: from a scene to files, with no display.
#include "app/commands/commands.h"

#include "app/figure/figurefiles.h"
#include "engine/compute/devices.h"
#include "engine/io/scenefile.h"
#include "engine/pipeline/export.h"

#include <QElapsedTimer>

#include <csignal>
#include <iostream>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace fringelight {
namespace {

volatile std::sig_atomic_t stopRequested = 0;

/// Lets Ctrl-C and a scheduler's SIGTERM end the run in order, so that no temporary file is left.
void catchStopSignals()
{
    for (const int signal : {SIGINT, SIGTERM})
        std::signal(signal, [](int) { stopRequested = 1; });
    interruptionTest() = [] { return stopRequested != 0; };
}

/// Shows long work: as a bar that is redrawn in a terminal, and as a line now and then in a log.
class ProgressMeter {
public:
    ProgressMeter() { m_clock.start(); }
    ~ProgressMeter()
    {
        if (m_drawn)
            std::cerr << "\r\033[K";
    }

    void update(const Export& task)
    {
        if (m_clock.elapsed() < m_nextMs)
            return;
        const bool terminal = isatty(fileno(stderr)) != 0;
        m_nextMs = m_clock.elapsed() + (terminal ? 200 : 5000);
        constexpr int width = 30;
        const int filled = int(task.fraction() * width);
        QString line = '[' + QString(filled, '#') + QString(width - filled, '.') +
                       QStringLiteral("] %1%").arg(int(100.0 * task.fraction()));
        if (!task.progress().activity.isEmpty())
            line += ", " + task.progress().activity;
        if (const std::optional<double> error = task.progress().error)
            line += QStringLiteral(", error %1%").arg(100.0 * *error, 0, 'g', 2);
        std::cerr << (terminal ? '\r' + line + "\033[K" : line + '\n').toStdString();
        m_drawn = terminal;
    }

private:
    QElapsedTimer m_clock;
    qint64 m_nextMs = 2000;
    bool m_drawn = false;
};

} // namespace

int runRender(const Options& options)
{
    const SceneFile file = loadScene(options.files.front(), options.settings);
    for (const QString& change : file.changedInputs())
        tell("warning: " + change);
    try {
        catchStopSignals();
        std::unique_ptr<Compute> compute;
        Export task(file.scene, options.outputs, makeFigureFile, options.frames);
        task.prepare(Resolver());
        compute = openDevice(options.device);
        catchStopSignals(); // a driver's compiler may have put its own handlers in place
        for (ProgressMeter meter; !task.step(*compute); throwIfInterrupted())
            meter.update(task);
        for (const Note& note : task.notes())
            tell((note.warning ? "warning: " : "note: ") + note.text);
    } catch (const KeyError& error) {
        throw file.locate(error);
    } catch (const Interrupted&) {
        throw Error("stopped; nothing was written");
    }
    return 0;
}

} // namespace fringelight
