// Reflections that symmetry makes equal, as a table of reflections or a powder's lines lists them.
#pragma once

#include "engine/structure/structurefactors.h"

namespace fringelight {

struct Family {
    Miller hkl;     ///< the member that is usually named
    double q = 0.0; ///< 1/d, in Å⁻¹
    std::complex<double> f;
    int multiplicity = 0;
};

class Families {
public:
    /// Those with some intensity, out to `qMax`. Members are equal by the turns and mirrors of the lattice that leave
    /// every |F| as it is, so it does not matter in which group a structure was described.
    Families(const StructureFactors& factors, double qMax);

    /// From the widest spacing to the finest.
    const std::vector<Family>& list() const { return m_list; }
    /// The place in it of a reflection's family; none if that is absent or too far out.
    std::optional<size_t> indexOf(const Miller& hkl) const;

private:
    std::vector<Miller> membersOf(const Miller& hkl) const;

    std::vector<Eigen::Matrix3i> m_symmetry;
    std::vector<Family> m_list;
};

} // namespace fringelight
