// Any subject as a figure, in pixels or as vectors.
#pragma once

#include "app/figure/pens.h"
#include "engine/studies/study.h"

#include <QImage>

namespace fringelight {

/// Draws any subject but the pattern, for the window and for figures alike.
void paintSubject(QPainter& painter, const QRectF& area, const Subject& subject, const Findings& findings,
                  const Scene& scene, const PenColors& colors);

/// The levels that show the simulated and the measured picture on one scale.
Levels commonLevels(const Findings& findings);

/// Of a journal, and so the usual width of a figure.
constexpr double columnMm = 85.0;

enum class Medium { Pixels, Vectors };

/// What a scene's [figure] describes, laid out for one medium. It needs no OpenGL and no display.
class Figure {
public:
    /// The findings must be complete. Throws KeyError if the figure cannot be made.
    Figure(Findings findings, Scene scene, Medium medium, std::optional<Levels> levels = {});

    /// Whether it is just the pattern, with a pixel for each of the detector's and no size in print.
    bool isBare() const { return m_bare; }
    QSizeF sizeMm() const { return m_size / m_unitsPerMm; }
    QSize sizePx() const { return (m_size * m_density).toSize().expandedTo({1, 1}); }

    /// Fills `target`, in the painter's own units.
    void paint(QPainter& painter, QSizeF target) const;
    /// With its resolution. For a preview, it is made no larger than `mostSide`.
    QImage image(int mostSide = INT_MAX) const;

private:
    void paint(QPainter& painter, QSizeF target, double density) const;
    QImage rawImage() const;

    Findings m_findings;
    Scene m_scene;
    Levels m_levels;
    bool m_raw;
    bool m_bare;
    QFont m_font;
    double m_unitsPerMm; ///< the painter's units are such that the font has a whole size
    double m_density;    ///< pixels for each unit
    QSizeF m_size;
};

} // namespace fringelight
