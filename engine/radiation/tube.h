// The spectrum of an X-ray tube, after Ebel, X-Ray Spectrom. 28, 255 (1999). The lines' share against the continuum is
// good to some tens of percent, and that of L lines to a factor of two.
#pragma once

#include "engine/radiation/spectrum.h"

#include <array>
#include <optional>

namespace fringelight {

enum class Anode { Chromium, Cobalt, Copper, Gallium, Molybdenum, Silver, Tungsten };
enum class Filter { Aluminium, Vanadium, Iron, Nickel, Copper, Zirconium, Palladium };

/// An anode's Kα₁ and Kα₂, each as a wavelength in Å and a weight.
std::vector<std::array<double, 2>> kAlphaDoublet(Anode anode);

struct Tube {
    Anode anode = Anode::Copper;
    double kilovolts = 40.0;
    std::optional<Filter> filter;
    double filterUm = 0.0;
};

/// The continuum from 3 keV on, and the K and L lines. Electrons hit the anode squarely, and X-rays leave it at 6° and
/// pass 0.3 mm of beryllium and the filter.
Spectrum tubeSpectrum(const Tube& tube);

} // namespace fringelight
