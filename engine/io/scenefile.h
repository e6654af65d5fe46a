// Scenes as TOML. Paths in the text are relative to the file that holds it.
#pragma once

#include "engine/base/error.h"
#include "engine/scene/parameter.h"

#include <map>

namespace fringelight {

constexpr int sceneVersion = 1;

/// A scene, and where its parts came from.
struct SceneFile {
    Scene scene;
    QString path;
    std::map<QString, QString> places;    ///< for each key or heading, "file:line" or the option that set it
    std::map<QString, QString> checksums; ///< for each key that names a file, its SHA-256 when the scene was exported
    QStringList knownIdle;                ///< keys whose line says that they have no effect, as a saved scene's does

    /// The same error, led by the place where its key was written.
    InputError locate(const KeyError& error) const;
    /// A sentence for each input whose content is not what it was at the export.
    QStringList changedInputs() const;
    /// A sentence for each thing that keys of the user's lack to have an effect.
    QStringList idleKeyWarnings() const;
    /// The files that it needs and that are not there.
    QStringList missingInputs() const;
};

/// Reads the text held by the file at `path`, then applies `settings`, each "KEY=VALUE". Throws InputError.
SceneFile parseScene(const QString& text, const QString& path, const QStringList& settings = {});

/// The scene in a TOML file, or in an HDF5 or PNG that we exported, with `settings` applied. Throws InputError.
SceneFile loadScene(const QString& path, const QStringList& settings = {});

/// Applies settings, each "KEY=VALUE", whose paths are relative to the working folder. Throws InputError.
void applySettings(SceneFile& file, const QStringList& settings);

enum class Checksums { Omit, Store };

/// The text to be held by the file at `path`.
QString sceneText(const Scene& scene, const QString& path, Checksums checksums = Checksums::Omit);

/// A value as it is written in TOML.
QString valueText(const Parameter& row, const Value& value);

} // namespace fringelight
