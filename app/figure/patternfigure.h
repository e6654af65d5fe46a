// The pattern on a page: beside or over a measured image, with its overlays and its axes.
#pragma once

#include "app/figure/axes.h"
#include "app/figure/colormap.h"
#include "app/figure/marks.h"
#include "app/figure/viewport.h"
#include "engine/studies/study.h"

namespace fringelight {

class PatternFigure {
public:
    enum class Setting {
        Bare,  ///< with nothing around it, and a unit for each pixel of the canvas
        Alone, ///< as a whole figure
        Panel, ///< among others, whose figure writes its caption
    };

    PatternFigure(const Findings& findings, const Scene& scene, const Levels& levels, Setting setting);

    /// The part of the canvas that it shows.
    const Box2& crop() const { return m_crop; }
    const Coloring& coloring() const { return m_coloring; }
    int panes() const { return m_findings.measured && m_scene.look.measured.place == MeasuredPlace::Beside ? 2 : 1; }
    /// Rightwards and upwards.
    std::pair<Axis, Axis> axes(AxisUnit unit) const;
    /// Of its panes side by side.
    double heightFor(double width, const QFont& font) const;
    /// `density` is how many pixels the pattern gets for each of the painter's units.
    void paint(QPainter& painter, const QRectF& frame, double density, const Axis& right, const Axis& up,
               const PenColors& colors) const;

private:
    Viewport viewportFor(const QRectF& window) const;
    double gap(const QFont& font) const;
    void paintPane(QPainter& painter, const QRectF& window, double density, bool measured) const;
    PaneLabels labelsOf(bool measured) const;
    QString caption(bool measured) const;

    const Findings& m_findings;
    const Scene& m_scene;
    Coloring m_coloring;
    Setting m_setting;
    Box2 m_crop;
};

/// The whole pixels of a canvas that a figure's crop touches.
Box2 croppedPixels(const Canvas& canvas, const FigureSettings& figure);

} // namespace fringelight
