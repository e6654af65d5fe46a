// The panels of a figure, and where each goes on the page.
#pragma once

#include "app/figure/patternfigure.h"
#include "app/figure/plot.h"
#include "engine/pipeline/subfigures.h"

namespace fringelight {

/// A pattern, a plot or, if it is neither, a drawing that fills its cell.
struct FigurePanel {
    const Subfigure* source = nullptr;
    std::optional<PatternFigure> pattern;
    std::optional<Plot> plot;
    QString letter;
    QString caption;
    Axis right;
    Axis up;

    // These come from layOutPanels.
    QRectF cell;  ///< below its letter and caption
    QRectF frame; ///< within its axes
    QRectF bar;   ///< its colour bar with the labels, which may serve its neighbours too; empty if it has none
};

/// Of a letter and a caption, in lines.
constexpr double headingLines = 1.3;

/// Places the panels on a grid in which their frames line up, and returns the page's height. Like axes are lettered
/// once. Throws KeyError if there is no room.
double layOutPanels(std::vector<FigurePanel>& panels, double width, const QFont& font, const FigureSettings& settings);

} // namespace fringelight
