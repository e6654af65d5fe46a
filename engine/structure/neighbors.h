// Which atoms lie near each other, symmetry and the lattice included.
#pragma once

#include "engine/structure/structure.h"

namespace fringelight {

struct Neighbor {
    size_t atom = 0;
    double angstrom = HUGE_VAL; ///< stays so if there is none
};

/// For each atom, the nearest image of another within that distance. Two whose occupancies add up to 1 or less take
/// turns, and are no neighbours. It finds none in a cell of more than 300 000 atoms.
std::vector<Neighbor> nearestNeighbors(const Structure& structure, double angstrom);

} // namespace fringelight
