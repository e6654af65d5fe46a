#include "engine/sampling/setup.h"

#include "engine/base/units.h"

namespace fringelight {

Setup Setup::filling(const Target& other) const
{
    Setup variant = *this;
    if (other.isPlane())
        variant.plane = other.plane();
    else
        variant.detector = std::make_shared<Detector>(other.detector());
    return variant;
}

std::pair<double, double> Setup::qRange() const
{
    const auto [least, greatest] = detector->scatteringRange();
    const double tilt = 2.0 * milliradian * beam.widestDivergenceMrad(); // nearly five standard deviations
    return {std::max(least - tilt, 0.0) * spectrum.lowestK(), (greatest + tilt) * spectrum.highestK()};
}

double Setup::tableQMax() const
{
    constexpr double leastQMax = 1e-3; // for a detector that sees only the beam
    return steppedUp(std::max(qRange().second, leastQMax));
}

} // namespace fringelight
