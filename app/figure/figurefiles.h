// The files that show a figure: pictures, tables and movies.
#pragma once

#include "engine/pipeline/export.h"

namespace fringelight {

/// The FigureMaker of the program. The name's ending chooses PNG, SVG, PDF, CSV or a movie. A run of "#" in the name
/// of a picture of a series stands for the frame's number, and asks for all frames. Throws InputError and Error.
std::unique_ptr<FigureFile> makeFigureFile(const QString& path, const Scene& scene);

} // namespace fringelight
