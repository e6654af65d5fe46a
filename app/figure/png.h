#pragma once

#include "engine/render/frame.h"

namespace fringelight {

/// A PNG for `path` that has a pixel for each of the detector's, and carries its scene.
QByteArray makePng(const Picture& picture, const Scene& scene, const QString& path);

bool isPng(const QString& path);

/// The scene that an exported PNG carries, as TOML. Throws InputError.
QString readPngScene(const QString& path);

} // namespace fringelight
