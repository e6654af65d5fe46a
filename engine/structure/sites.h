// A crystal structure as a textbook lists it: a space group, and for each site its element and fractional position.
#pragma once

#include "engine/structure/structure.h"

namespace fringelight {

/// Atomic number, x, y, z, occupancy, and the isotropic B in Å².
using AtomSite = std::array<double, 6>;

inline Vector3 positionOf(const AtomSite& site)
{
    return {site[1], site[2], site[3]};
}

Structure structureOfSites(const Cell& cell, const Symmetry& symmetry, const std::vector<AtomSite>& sites);

struct SiteList {
    Symmetry symmetry;
    std::vector<AtomSite> sites;
};

/// Anisotropic displacements become their isotropic equivalents. A group in no usual setting becomes P 1.
SiteList sitesOf(const Structure& structure);

/// The cell nearest to that one which has the symmetry. Its number `kept` stays as it is, if it is free.
Cell constrained(Cell cell, const Symmetry& symmetry, std::optional<size_t> kept = {});

/// An atom of a whole cell.
struct CellAtom {
    size_t site = 0;  ///< among the structure's atoms
    Matrix3 rotation; ///< of the operation that has made it
    Vector3 fractional;
};

/// Each once, but those on the cell's faces on every face that they belong to.
std::vector<CellAtom> atomsInCell(const Structure& structure);

/// Of the points with coordinates in quarters, the first that is farthest from all atoms.
Vector3 widestHole(const Structure& structure);

/// Two of the structure's atoms that overfill one site between them, if there are such.
std::optional<std::pair<size_t, size_t>> clashingSites(const Structure& structure);

} // namespace fringelight
