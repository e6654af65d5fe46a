// From what a file calls an atom to its element, as an atomic number; 0 if it names none.
#pragma once

#include <QString>

#include <vector>

namespace fringelight {

/// Whether there are form factors for it.
bool isKnownElement(int element);

/// Of a symbol or type, such as "Fe", "SR2+" or "Ow".
int elementOfType(const QString& type);

struct Species {
    int element = 0;
    double share = 1.0; ///< of the site
};

/// Of a site that elements share, as in "0.7W + 0.3Mo" or "Fe0.5Co0.5"; empty for any other type.
std::vector<Species> mixtureOfType(const QString& type);

/// What a label such as "Fe1" or "HO1" may mean: one element, or the heavier and the lighter of two.
std::vector<int> elementsOfLabel(const QString& label);

/// Of an atom in a PDB file that has no column of elements. `name` is its four columns, in their own case. `aligned`
/// says whether the file keeps the PDB's rule, by which only two-letter symbols begin in the first of them.
int elementOfPdbName(const QString& name, const QString& residue, bool aligned);

/// Whether a name is that of a massless site in a force field, such as a water's MW or a lone pair.
bool isVirtualSite(const QString& name);

double covalentRadiusAngstrom(int element);

} // namespace fringelight
