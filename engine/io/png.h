// PNG files that carry their scene.
#pragma once

#include "engine/scene/scene.h"

class QImage;

namespace fringelight {

/// The image as a PNG for `path` that carries the scene.
QByteArray pngBytes(const QImage& picture, const Scene& scene, const QString& path);
bool isPng(const QString& path);
bool pngCarriesScene(const QString& path);

/// Whether a file is a whole PNG that pngBytes has made of that scene for `path`.
bool isPngOf(const QString& file, const Scene& scene, const QString& path);

/// The scene that an exported PNG carries, as TOML. Throws InputError.
QString readPngScene(const QString& path);

} // namespace fringelight
