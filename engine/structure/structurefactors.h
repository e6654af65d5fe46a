// F(hkl) = Σ occupancy · f(s) · exp(−B s²) · exp(2πi hkl·x) over a unit cell, with s = |q|/2. Few atoms are summed
// directly. Many are spread on a grid and transformed (Ten Eyck, Acta Cryst. A33, 486, 1977), which is right to about
// 1e-4.
#pragma once

#include "engine/structure/formfactors.h"
#include "engine/structure/millergrid.h"

#include <complex>
#include <memory>

namespace fringelight {

using Amplitudes = MillerGrid<std::complex<float>>;

/// F of a crystal's reflections.
struct StructureFactors {
    Cell cell{};
    /// Beyond its box the value at the edge holds, which is 0 unless F is constant.
    Amplitudes amplitudes{Miller::Zero(), Miller::Zero()};
    Amplitudes absorptive{Miller::Zero(), Miller::Zero()}; ///< see absorptiveAmplitudes; 0 unless a slab absorbs
    bool phased = true;                                    ///< measured reflections have no phases, and their F is real
    double firstQ = 0.0;                        ///< |q| of the first reflection that the symmetry allows, in Å⁻¹
    double lastQ = HUGE_VAL;                    ///< where the data end
    std::shared_ptr<const Structure> structure; ///< in this cell; it may have no atoms

    ComplexFloat amplitude(const Miller& hkl) const
    {
        return amplitudes.at(hkl.cwiseMax(amplitudes.low).cwiseMin(amplitudes.high));
    }
    float intensity(const Miller& hkl) const { return std::norm(amplitude(hkl)); }
    bool isConstant() const { return amplitudes.values.size() == 1; }
};

enum class Summation { Cheaper, Direct, Fft };

/// The highest h, k and l among reflections with |q| ≤ `qMax`, in Å⁻¹.
Vector3 highestIndices(const Cell& cell, double qMax);

/// F of every reflection with |q| ≤ `qMax`.
Amplitudes atomAmplitudes(const Structure& structure, double qMax, const Scattering& scattering = {},
                          Summation summation = Summation::Cheaper);

/// The same sum of each atom's absorptiveFormFactor, with its isotropic B and that much more.
Amplitudes absorptiveAmplitudes(const Structure& structure, double qMax, double overallB);

/// F, at 1 e/Å³, of the space that the atoms leave to the solvent (Jiang and Brünger, J. Mol. Biol. 243, 100, 1994).
Amplitudes solventAmplitudes(const Structure& structure, double qMax);

} // namespace fringelight
