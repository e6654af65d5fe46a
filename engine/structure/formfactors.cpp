#include "engine/structure/formfactors.h"

#include <gemmi/elem.hpp>

namespace fringelight {
namespace {

/// In Å³. Those of H, C, N, O, P and S are Fraser, MacRae and Suzuki's (J. Appl. Cryst. 11, 693, 1978).
double displacedVolume(int element)
{
    static const std::map<int, double> observed{{1, 5.15}, {6, 16.44}, {7, 2.49}, {8, 9.13}, {15, 5.73}, {16, 19.86}};
    const auto found = observed.find(element);
    return found != observed.end() ? found->second : 4.0 / 3.0 * pi * std::pow(gemmi::Element(element).covalent_r(), 3);
}

/// The solvent that an atom displaces is a Gaussian of the atom's volume.
FormFactor formFactorOf(int element, const Scattering& scattering)
{
    FormFactor f = scattering.radiation->formFactor(element, scattering.anomalousEv);
    const double volume = displacedVolume(element);
    f.a.back() = -scattering.solventDensity * volume;
    f.b.back() = 4.0 * pi * std::cbrt(volume * volume);
    return f;
}

} // namespace

FormFactors formFactors(const std::vector<Atom>& atoms, const Scattering& scattering)
{
    FormFactors factors;
    for (const Atom& atom : atoms)
        if (!factors.contains(atom.element))
            factors[atom.element] = formFactorOf(atom.element, scattering);
    return factors;
}

bool absorbs(const FormFactors& factors)
{
    return std::ranges::any_of(factors, [](const auto& entry) { return entry.second.a[4].imag() != 0.0; });
}

} // namespace fringelight
