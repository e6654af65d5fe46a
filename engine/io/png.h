// PNG files that carry their scene.
#pragma once

#include "engine/scene/scene.h"

class QImage;

namespace fringelight {

/// The image as a PNG for `path` that carries the scene.
QByteArray pngBytes(const QImage& picture, const Scene& scene, const QString& path);
bool isPng(const QString& path);

/// The scene that an exported PNG carries, as TOML. Throws InputError.
QString readPngScene(const QString& path);

} // namespace fringelight
