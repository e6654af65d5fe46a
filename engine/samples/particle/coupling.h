// How dipoles on a cubic grid respond, and act on each other. Units are Gaussian, and lengths are in cells, so k is
// the phase of the wave across one cell.
#pragma once

#include "engine/samples/particle/settings.h"

#include <complex>

namespace fringelight {

/// G = isotropic · I + radial · uu, for a separation along u.
struct Green {
    std::complex<double> isotropic;
    std::complex<double> radial;
};

Green pointGreen(double k, double r);
/// With all waves shorter than two cells taken out (Piller and Martin, IEEE Trans. Antennas Propag. 46, 1126, 1998).
Green filteredGreen(double k, double r);

/// α of a cell of relative index m. `alignment` is Σ(beam·polarisation)² over the grid's axes.
std::complex<double> polarizabilityOf(std::complex<double> m, double k, Polarizability model, double alignment);

} // namespace fringelight
