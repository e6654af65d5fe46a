// From a picture's values to colours: the scales and the colour maps.
#pragma once

#include "engine/detector/picture.h"
#include "engine/sampling/experiment.h"

#include <QImage>

namespace fringelight {

/// The colours of a map from faint to bright. The shader and the exports use this same table.
using ColorTable = std::array<QRgb, 256>;
const ColorTable& colorTable(ColorMap map);

/// The colours of masked pixels, and of where there is no panel.
QRgb maskColor(ColorMap map);
QRgb groundColor(ColorMap map);

/// Takes photons to a place on the colour bar, from 0 to 1. resources/shaders/pattern.frag does the same.
struct Transfer {
    /// With the view's own range if it has one, and else from the levels.
    Transfer(const View& view, const Levels& levels, const Legend& meaning = {});

    Legend legend;
    Scale scale;
    double low;
    double high;
    double knee = 0.0; ///< below it, the logarithmic scale of a signed quantity is linear

    bool operator==(const Transfer&) const = default;

    /// The map that suits these values, where the scene has chosen that one.
    ColorMap suited(ColorMap chosen) const;
    /// Photons as the scale measures them: themselves, their root or their logarithm.
    double measure(double photons) const;
    double position(double photons) const { return (measure(photons) - measure(low)) / (measure(high) - measure(low)); }
};

/// All that turns photons into colours.
struct Coloring {
    ColorMap map;
    Transfer transfer;
    bool veil = false; ///< whether the fainter a pixel is, the more shows through it

    bool operator==(const Coloring&) const = default;

    /// For a picture that lies under this one, and for this one over it.
    Coloring beneath() const { return {ColorMap::Gray, transfer}; }
    Coloring veiled() const { return {map, transfer, true}; }
};

/// A part of the canvas, in `size` pixels. Where that shrinks it, a pixel takes the brightest of those that it covers.
QImage colorize(const Picture& picture, const Coloring& coloring, const Box2& crop, QSize size);
/// Pixel for pixel.
QImage colorize(const Picture& picture, const Coloring& coloring);

} // namespace fringelight
