// Atoms with no symmetry and no lattice: a molecule, or the contents of one cell.
#pragma once

#include "engine/structure/formfactors.h"

#include <memory>

namespace fringelight {

/// Copies share the atoms.
struct Cluster {
    Cluster() = default;
    explicit Cluster(std::vector<Atom> all);

    std::shared_ptr<const std::vector<Atom>> atoms;
    Eigen::AlignedBox3d box;
    double sharpestB = 0.0; ///< in any direction, in Å²
    double widestB = 0.0;
    Scattering scattering;

    bool operator==(const Cluster& other) const { return atoms == other.atoms && scattering == other.scattering; }
};

inline bool isRound(const Atom& atom)
{
    return atom.b.isApprox(atom.b(0, 0) * Matrix3::Identity(), 1e-9);
}

/// Each symmetry copy, moved whole until the mean of its positions is in the cell.
Cluster cellContents(const Structure& structure);

} // namespace fringelight
