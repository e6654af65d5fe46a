// What opening files does to a scene, for the window and the command line alike.
#pragma once

#include "engine/pipeline/resolver.h"

namespace fringelight {

struct Opened {
    Scene scene;
    QString scenePath; ///< the TOML file, if that is where it came from
    QStringList warnings;
    QStringList understood; ///< a line for each of its files
    QString storedPath;     ///< an export whose own picture is all that there is, since files are missing that it needs
    bool amends = false;    ///< whether it is the same scene with a new part
    QStringList adjusted;   ///< the settings that have been changed to suit the files, by their labels
};

/// Opens files together, each as what its content says it is: a whole scene, or a part of the `current` one. The result
/// is resolved once, so that bad input is refused here and the old scene stays. Throws InputError.
Opened openFiles(const QStringList& paths, const QStringList& settings, const Scene& current, Resolver& resolver);

/// Gives a key a file, as the user has chosen it for that key, and whatever the scene then needs. Throws InputError.
Opened openForKey(const Parameter& row, const QString& path, const Scene& current, Resolver& resolver);

/// The current scene's sample in that experiment. Throws InputError.
Opened openSetUp(const SetUp& setUp, const Scene& current, Resolver& resolver);

} // namespace fringelight
