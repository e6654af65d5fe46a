// The parts of a scene that change how its result is shown, and never the result.
#pragma once

#include <QStringList>

#include <array>
#include <optional>

namespace fringelight {

enum class Scale { Linear, SquareRoot, Logarithmic };
/// A scene chooses among the first four. The others are for signed values and for phases.
enum class ColorMap { Ember, Ocean, Gray, Ink, Diverging, DivergingInk, Cyclic };

/// In the order of kernels/sampling/field.cl.
enum class Quantity { Intensity, Magnitude, Real, Imaginary, Phase };
enum class Component { All, X, Y, Z };
enum class ViewPlane { Detector, Slice, Microscope };
enum class Contrast { Intensity, Transmittance, Absorbance };
enum class Flip { None, Horizontal, Vertical, Both };

/// Which image the picture is of. Unlike the rest of the look, it is part of a Request.
struct Aspect {
    ViewPlane plane = ViewPlane::Detector;
    Contrast contrast = Contrast::Intensity; ///< of the microscope's image
    Quantity quantity = Quantity::Intensity;
    Component component = Component::All;
    double timeDeg = 0.0; ///< the moment within one period at which a slice is shown
    bool trueColor = false;
    Flip flip = Flip::None;

    bool operator==(const Aspect&) const = default;
};

struct View {
    Aspect aspect;
    Scale scale = Scale::Logarithmic;
    ColorMap colorMap = ColorMap::Ember;
    bool invert = false;
    std::optional<std::array<double, 2>> rangePhotons;
    double zoom = 1.0;
    std::array<double, 2> center{0.5, 0.5};
    int frame = 0;
    std::array<double, 2> cameraDeg{20.0, 15.0};
    double ewaldZoom = 1.0;
    std::array<int, 3> zone{0, 0, 1}; ///< the reciprocal plane on show has hu + kv + lw = layer
    int layer = 0;

    bool operator==(const View&) const = default;

    /// A fresh one that keeps how the picture is coloured and flipped.
    View colorsAlone() const
    {
        return {.aspect = {.flip = aspect.flip}, .scale = scale, .colorMap = colorMap, .invert = invert};
    }
};

/// What is drawn over the pattern. Places are fractions of the picture's width and height.
struct Overlay {
    bool rings = false;
    bool labels = false;
    bool axes = false;
    bool panels = false;
    bool beamCenter = false;
    bool outline = true;
    bool scaleBar = true;
    bool predicted = false;
    bool kikuchi = false;
    bool kinematic = false;
    std::vector<std::array<double, 3>> beams; ///< to plot against thickness
    std::optional<std::array<int, 3>> spot;
    std::optional<std::array<double, 4>> ruler;
    std::optional<std::array<double, 4>> cut;
    std::optional<std::array<double, 2>> magnifier;
    int magnifiedPx = 16;

    bool operator==(const Overlay&) const = default;
};

enum class MeasuredPlace { Beside, Under, Wipe, Difference, Alone };

struct Measured {
    QString file;
    QString dataset;
    int frame = 0;
    double gain = 1.0;
    MeasuredPlace place = MeasuredPlace::Beside;
    double wipe = 0.5;

    bool operator==(const Measured&) const = default;

    /// Just what decides its pixels.
    Measured source() const { return {file, dataset, frame, gain}; }
};

/// Of a picture, and of the one that it is compared with.
inline QStringList comparedNames(bool isKinematic)
{
    return isKinematic ? QStringList{"dynamical", "kinematic"} : QStringList{"simulated", "measured"};
}

struct FitSettings {
    QString refine; ///< keys, with commas between them

    bool operator==(const FitSettings&) const = default;

    QStringList names() const { return QString(refine).remove(' ').split(',', Qt::SkipEmptyParts); }
};

/// What a view or a figure can show: the name of a study.
using Subject = QString;
inline const Subject patternSubject = "pattern";

enum class Ground { White, Dark };
enum class AxisUnit { None, Pixels, Millimeters, Degrees, Reciprocal };

enum class QConvention { InverseSpacing, FourPi };
enum class PlotScale { Auto, Linear, Logarithmic };
enum class Panels { All, Scene, Pins, Series };
enum class Letters { Lower, Bracketed, Upper, None };

struct FigureSettings {
    Subject subject = patternSubject;
    std::optional<double> widthMm;
    double dpi = 300.0;
    double fontPt = 8.0;
    Ground ground = Ground::White;
    AxisUnit axes = AxisUnit::None;
    bool scaleBar = false;
    bool colorBar = true;
    std::optional<std::array<double, 4>> crop;
    bool raw = false;
    double framesPerS = 25.0;
    QString font;
    QConvention q = QConvention::InverseSpacing;
    std::optional<std::array<double, 2>> xRange;
    std::optional<std::array<double, 2>> yRange;
    PlotScale yScale = PlotScale::Auto;
    bool cursor = false;
    QString caption;
    Panels panels = Panels::All;
    std::optional<int> columns;
    Letters letters = Letters::Lower;
    bool captions = true;
    bool sharedScale = true;
    bool overlayCurves = false;
    double curveOffset = 0.0;

    bool operator==(const FigureSettings&) const = default;
};

struct Lesson {
    QString text;
    QString task;
    QString slider;
    std::optional<std::array<double, 2>> range;
    QString secondSlider;
    std::optional<std::array<double, 2>> secondRange;
    QString toggle;
    Subject view; ///< the one beside the pattern; empty to leave the views as they are
    Subject secondView;

    bool operator==(const Lesson&) const = default;
};

struct Look {
    QString title;
    View view;
    Overlay overlay;
    Measured measured;
    FitSettings fit;
    FigureSettings figure;
    Lesson lesson;

    bool operator==(const Look&) const = default;
};

} // namespace fringelight
