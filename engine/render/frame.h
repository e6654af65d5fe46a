#pragma once

#include "engine/model/integration.h"

#include <QSize>

namespace fringelight {

/// What is known of the image that a renderer holds.
struct Frame {
    Request request;
    std::shared_ptr<const Experiment> experiment;
    int binning = 1; ///< a draft has pixels this many times as wide
    Progress progress;
    double deviceMs = 0.0; ///< the device's time so far, drafts included
};

/// Photons in a typical faint pixel and in a bright one, from which the contrast is set.
struct Levels {
    double faint = 0.0;
    double bright = 0.0;

    bool operator==(const Levels&) const = default;
};

// What a picture holds where it has no photons to show.
constexpr float maskedPixel = -1.0F;
constexpr float noPanel = -2.0F;

/// The panels assembled as seen from the sample, row by row from the top, in photons for each detector pixel.
struct PictureInfo {
    QSize size;
    QSizeF extent; ///< the part of it that the detector fills, since shrinking rounds the size up
    QSize canvas;  ///< the size that it has at the detector's own resolution
    Levels levels;
};

struct Picture {
    PictureInfo info;
    std::vector<float> values;
};

} // namespace fringelight
