// The scenes that come with the program.
#pragma once

#include "engine/scene/scene.h"
#include <QStringList>

namespace fringelight {

/// The first is the one that it opens on.
std::vector<Scene> examples();
std::vector<Scene> lessons();
/// The files of those, in the same order, as Qt's resources.
QStringList exampleFiles();
QStringList lessonFiles();
/// A plain one to begin with.
Scene newScene();
/// The first example of that kind.
Scene exampleOf(const SampleKind& kind);

} // namespace fringelight
