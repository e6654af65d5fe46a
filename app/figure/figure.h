// A figure of one panel or of several, in pixels or as vectors.
#pragma once

#include "app/figure/figurepanel.h"

#include <QImage>

namespace fringelight {

/// The levels that show the simulated and the measured picture on one scale.
Levels commonLevels(const Findings& findings);

/// Of a journal, and so the usual widths of a figure.
constexpr double columnMm = 85.0;
constexpr double doubleColumnMm = 178.0;

enum class Medium { Pixels, Vectors };

/// What a scene's [figure] describes, laid out for one medium. It needs no OpenGL and no display.
class Figure {
public:
    /// The findings must be complete. Throws KeyError if the figure cannot be made.
    Figure(std::vector<Subfigure> subfigures, Medium medium, std::optional<Levels> levels = {});
    Figure(const Figure&) = delete;
    Figure& operator=(const Figure&) = delete;

    /// Whether it is just the pattern, with a pixel for each of the detector's and no size in print.
    bool isBare() const { return m_bare; }
    QSizeF sizeMm() const { return m_size / m_unitsPerMm; }
    QSize sizePx() const { return (m_size * m_density).toSize().expandedTo({1, 1}); }
    const std::vector<FigurePanel>& panels() const { return m_panels; }
    /// For each subfigure, the panel that shows it.
    const std::vector<int>& panelIndices() const { return m_panelIndices; }

    /// Fills `target`, in the painter's own units.
    void paint(QPainter& painter, QSizeF target) const;
    /// With its resolution. For a preview, it is made no larger than `mostSide`.
    QImage image(int mostSide = INT_MAX) const;

private:
    const FigureSettings& settings() const { return m_subfigures.front().scene.look.figure; }
    Levels levelsOf(const Subfigure& subfigure) const;
    void makePanels(const std::optional<Levels>& levels);
    void paint(QPainter& painter, QSizeF target, double density) const;
    QImage rawImage() const;

    std::vector<Subfigure> m_subfigures; ///< to which the panels refer
    std::vector<FigurePanel> m_panels;
    std::vector<int> m_panelIndices;
    QFont m_font;
    bool m_raw;
    bool m_bare;
    double m_unitsPerMm; ///< the painter's units are such that the font has a whole size
    double m_density;    ///< pixels for each unit
    QSizeF m_size;
};

} // namespace fringelight
