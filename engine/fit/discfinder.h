// Finds the discs of a convergent-beam pattern by their rims, whatever fringes they hold.
#pragma once

#include "engine/fit/peaks.h"

namespace fringelight {

/// The radius of a beam's disc on a panel, for a cone of that tangent.
inline double discRadiusPx(const Panel& panel, double cone)
{
    return cone * std::abs(panel.fastMm.cross(panel.slowMm).normalized().dot(panel.cornerMm)) / panel.fastMm.norm();
}

/// Their centres, the strongest first.
std::vector<Peak> findDiscs(const Detector& detector, const MeasuredImage& image, double cone);

/// The mean of the pixels within `half` of a point, along both axes. NaN if all are masked.
double meanAround(const PanelPixels& pixels, const Vector2& point, double half);

} // namespace fringelight
