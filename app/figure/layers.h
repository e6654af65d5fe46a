// Which pictures a pane shows, when there is a measured image to compare with.
#pragma once

#include "app/figure/colormap.h"

namespace fringelight {

struct PictureLayer {
    enum class Source { Simulated, Measured, Difference };

    Source source = Source::Simulated;
    Coloring coloring;
    double from = 0.0; ///< where it begins, as a fraction of the width that is seen

    QRectF within(const QRectF& seen) const { return seen.adjusted(from * seen.width(), 0.0, 0.0, 0.0); }
};

/// Of the simulation's own pane, from the bottom up.
inline std::vector<PictureLayer> comparedLayers(const Measured& measured, const Coloring& coloring)
{
    using Source = PictureLayer::Source;
    switch (measured.place) {
    case MeasuredPlace::Under:
        return {{Source::Measured, coloring.beneath()}, {Source::Simulated, coloring.veiled()}};
    case MeasuredPlace::Wipe:
        return {{Source::Simulated, coloring}, {Source::Measured, coloring, measured.wipe}};
    case MeasuredPlace::Difference:
        return {{Source::Difference, coloring}};
    case MeasuredPlace::Alone:
        return {{Source::Measured, coloring}};
    default:
        return {{Source::Simulated, coloring}};
    }
}

/// What the colour bar is then of.
inline Legend comparedLegend(const Measured& measured, const Legend& own, bool isKinematic)
{
    const QStringList names = comparedNames(isKinematic);
    return measured.place == MeasuredPlace::Difference
               ? Legend{names[1] + " − " + names[0] + " (" + own.unit + ')', own.unit, Legend::Range::Signed}
               : own;
}

} // namespace fringelight
