// What the panel learns from a resolved experiment.
#pragma once

#include "engine/model/experiment.h"

#include <map>

namespace fringelight {

/// For some keys, a line that says what their values come to: the cell and formula, the size in nanometres.
std::map<QString, QString> captions(const Experiment& experiment);

/// A scene that holds, as keys, what the experiment took from files.
Scene suggestions(const Experiment& experiment);

/// Keeps a scene whole when a file is taken out of it, by giving it the keys that the file stood for.
void keepWhatFilesGave(Scene& scene, const Scene& suggested);

} // namespace fringelight
