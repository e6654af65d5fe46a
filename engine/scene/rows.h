// The parts of the parameter table that all kinds of sample share. A new parameter is its member in the scene, its row
// here or in its sample's folder, and its use.
#pragma once

#include "engine/scene/parameter.h"

namespace fringelight {

Table titleRows();
Table orientationRows();
Table beamRows();
Table samplingRows();
Table detectorRows();
Table flightPathRows();
Table exposureRows();
Table seriesRows();
Table lookRows();
/// For figures and lessons that can show these subjects.
Table figureRows(const QStringList& subjects, const QStringList& titles);

/// Whether all of a value's numbers are 0.
inline bool isZero(const Value& value)
{
    return std::ranges::all_of(std::get<Numbers>(value), [](double x) { return std::abs(x) < 1e-100; });
}

/// Whether its radiation sees atoms.
inline bool isAtomic(const Scene& scene)
{
    return !scene.isOptical();
}

} // namespace fringelight
