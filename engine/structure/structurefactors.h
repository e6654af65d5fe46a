// F(hkl) = Σ occupancy · f(s) · exp(−B s²) · exp(2πi hkl·x) over a unit cell, with s = |q|/2 and the form factors of
// International Tables C (1992), which hold to s = 2 Å⁻¹. Few atoms are summed directly. Many are spread on a grid
// and transformed (Ten Eyck, Acta Cryst. A33, 486, 1977), which is right to about 1e-4.
#pragma once

#include "engine/structure/millergrid.h"

#include <complex>

namespace fringelight {

using Amplitudes = MillerGrid<std::complex<float>>;

enum class Summation { Cheaper, Direct, Fft };

/// The highest h, k and l among reflections with |q| ≤ `reach`, in Å⁻¹.
Vector3 highestIndices(const Cell& cell, double reach);

/// F of every reflection with |q| ≤ `reach`. Given a photon energy, the atoms scatter anomalously, with Cromer and
/// Liberman's f′ and f″, which exist for Z = 3 to 92.
Amplitudes atomAmplitudes(const Structure& structure, double reach, std::optional<double> energyEv = {},
                          Summation summation = Summation::Cheaper);

/// F, at 1 e/Å³, of the space that the atoms leave to the solvent (Jiang and Brünger, J. Mol. Biol. 243, 100, 1994).
Amplitudes solventAmplitudes(const Structure& structure, double reach);

} // namespace fringelight
