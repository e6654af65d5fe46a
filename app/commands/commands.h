// The commands of the program. Each returns its exit status, or throws InputError or Error.
#pragma once

#include "engine/scene/series.h"

#include <QStringList>

#include <optional>

namespace fringelight {

struct Options {
    QString command; ///< empty for the viewer
    QStringList files;
    QStringList outputs;
    QStringList settings;
    QString device;
    std::optional<FrameRange> frames;
    QString drag; ///< the number that a live benchmark moves, in place of the orientation
    bool live = false;
    bool sharing = true;
    std::optional<QString> answer; ///< to --help or --version, which is all there is to do

    bool needsWindow() const { return !answer && (command.isEmpty() || live); }
};

Options parseOptions(const QStringList& arguments);

/// Also runs `fit`, which renders what it has fitted.
int runRender(const Options& options);
int runBench(const Options& options);
int runLiveBench(const Options& options);
int runDevices(const Options& options);
int runKeys();

/// Writes a line to standard output, where results go.
void print(const QString& text);
/// Writes a line to standard error, where messages go.
void tell(const QString& text);

} // namespace fringelight
