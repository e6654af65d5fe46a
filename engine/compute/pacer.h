// How much work goes into one launch.
#pragma once

#include "engine/compute/compute.h"

namespace fringelight {

/// Cuts one kind of work into launches so short that a newer scene never waits long and no watchdog bites. It learns
/// the device's speed from their events. `cost` is the work in an item, in any unit that stays the same.
class Pacer {
public:
    /// How long so many items would take; infinite before the first launch.
    double expectedMs(size_t items, double cost) const { return m_msPerCost * cost * double(items); }

    /// Runs `launch(first, end)` on the next stretch of items, and returns where that ended.
    template <typename Launch>
    size_t advance(Compute& compute, size_t first, size_t end, double cost, Launch launch)
    {
        const auto affordable = size_t(std::min(compute.launchMs() / (m_msPerCost * cost), 1e12));
        const size_t count = std::min(end - first, std::max(affordable / compute.wave(), size_t(1)) * compute.wave());
        compute.finish();
        launch(first, first + count);
        const double msPerCost = compute.finish() / (cost * double(count));
        // A launch that leaves the device half idle says little. Cheap stretches, such as masked ones, mislead too.
        if (std::isinf(m_msPerCost))
            m_msPerCost = std::max(msPerCost, 1e-12);
        else if (count >= compute.wave() || msPerCost < m_msPerCost)
            m_msPerCost = std::max(msPerCost, m_msPerCost / 3.0);
        return first + count;
    }

private:
    double m_msPerCost = HUGE_VAL;
};

} // namespace fringelight
