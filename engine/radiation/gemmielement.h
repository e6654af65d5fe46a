// Between our numbers for elements and gemmi's, which differ for deuterium.
#pragma once

#include "engine/radiation/radiation.h"

#include <gemmi/elem.hpp>

namespace fringelight {

inline gemmi::Element toGemmi(int element)
{
    return element == deuterium ? gemmi::Element(gemmi::El::D) : gemmi::Element(element);
}

/// 0 for one that has no form factor.
inline int fromGemmi(const gemmi::Element& element)
{
    if (element == gemmi::El::D)
        return deuterium;
    return element.atomic_number() <= californium ? element.atomic_number() : 0;
}

} // namespace fringelight
