// Tables over the Miller indices h, k and l.
#pragma once

#include "engine/structure/structure.h"

namespace fringelight {

/// The most that a table may have.
constexpr double mostReflections = 1 << 26;

/// Calls `visit(hkl)` for each reflection of a box, its bounds included.
template <typename Visit>
void forEachIndex(const Miller& low, const Miller& high, Visit visit)
{
    for (int h = low[0]; h <= high[0]; ++h)
        for (int k = low[1]; k <= high[1]; ++k)
            for (int l = low[2]; l <= high[2]; ++l)
                visit(Miller(h, k, l));
}

/// A value for each reflection in a box of indices, with l running fastest.
template <typename T>
struct MillerGrid {
    MillerGrid(const Miller& lowest, const Miller& highest) : low(lowest), high(highest), values(size_t(size().prod()))
    {
    }

    Miller low;
    Miller high;
    std::vector<T> values;

    Miller size() const { return high - low + Miller::Ones(); }
    Miller strides() const { return {size()[1] * size()[2], size()[2], 1}; }
    bool contains(const Miller& hkl) const
    {
        return (hkl.array() >= low.array()).all() && (hkl.array() <= high.array()).all();
    }
    T& operator[](const Miller& hkl) { return values[size_t(strides().dot(hkl - low))]; }
    T at(const Miller& hkl) const { return contains(hkl) ? values[size_t(strides().dot(hkl - low))] : T(); }

    /// Calls `visit(hkl)` for each reflection of the box.
    template <typename Visit>
    void forEach(Visit visit) const
    {
        forEachIndex(low, high, visit);
    }
};

} // namespace fringelight
