// PoCL keeps compiled kernels in a cache of its own, and trusts them. One that a full disk or a crash has cut short
// ends the process with SIGBUS as soon as it is loaded.
#pragma once

#include <QByteArray>

namespace fringelight {

/// Removes the files that are cut short, so that PoCL makes them again: those of the program with that binary or, if it
/// is empty, of all programs.
void mendPoclCache(const QByteArray& binary = {});

} // namespace fringelight
