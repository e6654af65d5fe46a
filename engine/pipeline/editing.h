// What the controls learn from an experiment, and how a scene stays whole while they change one key at a time.
#pragma once

#include "engine/scene/parameter.h"
#include "engine/studies/study.h"

namespace fringelight {

/// Such as the cell and formula, or the size in nanometres.
Captions captionsOf(const Experiment& experiment);

/// A line for each file of the user's that the scene names: what was understood of it.
QStringList filesUnderstood(const Experiment& experiment);

/// A scene that holds, as keys, what the experiment took from files or chose by itself.
Scene suggestions(const Experiment& experiment);

/// Adds what an edit of one key leaves the scene in need of, such as the keys that a removed file stood for.
void completeEdit(Scene& scene, const Parameter& edited, const Scene& suggested);

} // namespace fringelight
