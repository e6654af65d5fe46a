#include "engine/structure/reflections.h"

#include <algorithm>

namespace fringelight {

Reflections merged(Reflections reflections)
{
    const auto precedes = [](const Miller& one, const Miller& other) {
        return std::ranges::lexicographical_compare(one, other);
    };
    for (Reflection& reflection : reflections.list)
        reflections.forEquivalents(Miller(reflection.hkl), [&](const Miller& equivalent) {
            reflection.hkl = std::max(reflection.hkl, equivalent, precedes);
        });
    std::ranges::stable_sort(reflections.list, precedes, &Reflection::hkl);
    std::vector<Reflection> means;
    for (auto first = reflections.list.begin(); first != reflections.list.end();) {
        auto end = first;
        double sum = 0.0;
        for (; end != reflections.list.end() && end->hkl == first->hkl; ++end)
            sum += end->intensity;
        means.push_back({first->hkl, std::max(sum / double(end - first), 0.0)});
        first = end;
    }
    reflections.list = std::move(means);
    return reflections;
}

bool seemsPartial(const Reflections& reflections)
{
    constexpr size_t leastToTell = 8;
    if (reflections.cell || reflections.symmetry.name != Symmetry().name || reflections.list.size() < leastToTell)
        return false;
    for (int octant = 0; octant < 8; ++octant) {
        const Eigen::Array3i signs(1 - (octant & 4) / 2, 1 - (octant & 2), 1 - 2 * (octant & 1));
        const auto isThere = [&](const Reflection& reflection) {
            const Eigen::Array3i turned = signs * reflection.hkl.array();
            return !turned.isZero() && ((turned >= 0).all() || (reflections.friedel && (turned <= 0).all()));
        };
        if (std::ranges::none_of(reflections.list, isThere))
            return true;
    }
    return false;
}

} // namespace fringelight
