#pragma once

#include "engine/detector/detector.h"

#include <QRect>

namespace fringelight {

/// The panels laid out as one picture: as seen from the sample, +y up, at about the size of their own pixels.
/// Panels that surround the sample fit no such view, and are laid out one below the other.
struct Canvas {
    struct Patch {
        Matrix3 toPanel; ///< takes (x, y, 1) on the canvas to a multiple of (f, s, 1)
        QRect bounds;
    };

    explicit Canvas(const Detector& detector);

    QSize size;
    std::vector<Patch> patches; ///< one for each panel
};

} // namespace fringelight
