// Masks from pictures and from drawings in text. White, and #, let light through.
#pragma once

#include "engine/structure/mask.h"

namespace fringelight {

/// Whether it is a picture of a usual format, and no export of ours.
bool isPlainPicture(const QString& path);

/// Whether few of a picture's pixels are black or white, as in a scan of film and not in a drawing. Throws InputError.
bool isHalftone(const QString& path);

/// Throws InputError.
Mask readMask(const QString& path);

/// From rows of # and full stops. Throws KeyError.
Mask maskOfDrawing(const QString& rows);
QString drawingText(const Mask& mask);

} // namespace fringelight
