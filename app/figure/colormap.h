// From a picture's values to colours: the scales and the colour maps.
#pragma once

#include "engine/detector/picture.h"
#include "engine/sampling/experiment.h"

#include <QImage>

namespace fringelight {

/// The colours of a map from faint to bright. The shader and the exports use this same table.
using ColorTable = std::array<QRgb, 256>;
const ColorTable& colorTable(ColorMap map);

/// Of where there is no panel.
constexpr QRgb darkGround = qRgb(28, 29, 33);
constexpr QRgb lightGround = qRgb(236, 236, 238);

/// Takes photons to a place on the colour bar, from 0 to 1. resources/shaders/pattern.frag does the same.
struct Transfer {
    /// With the view's own range if it has one, and else from the levels.
    Transfer(const View& view, const Levels& levels, const Legend& meaning = {});

    Legend legend;
    Scale scale;
    double low;
    double high;
    double knee = 0.0; ///< below it, the logarithmic scale of a signed quantity is linear
    bool inverted = false;

    bool operator==(const Transfer&) const = default;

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

    /// The colours that suit the values: the map's own, unless they are signed, cyclic or in true colour.
    ColorTable table() const;
    /// Whether what is faint is light, as on paper.
    bool isLight() const { return !transfer.legend.inColor && (map == ColorMap::Ink) != transfer.inverted; }
    QRgb groundColor() const { return isLight() ? lightGround : darkGround; }
    QRgb maskColor() const { return isLight() ? qRgb(222, 214, 200) : qRgb(52, 58, 64); }

    /// For a picture that lies under this one, and for this one over it.
    Coloring beneath() const { return {ColorMap::Gray, transfer}; }
    Coloring veiled() const { return {map, transfer, true}; }
};

/// A part of the canvas, in `size` pixels. Where that shrinks it, a pixel takes the brightest of those that it covers.
QImage colorize(const Picture& picture, const Coloring& coloring, const Box2& crop, QSize size);
/// Pixel for pixel.
QImage colorize(const Picture& picture, const Coloring& coloring);

} // namespace fringelight
