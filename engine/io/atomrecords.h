// What the readers of atoms share. What gemmi would read silently as 0 is checked here.
#pragma once

#include "engine/io/assemblies.h"
#include "engine/io/formats.h"

#include <gemmi/model.hpp>

namespace fringelight {

constexpr double uToB = 8.0 * pi * pi;

/// Says where the atom with a given serial number or label is.
using Locator = std::function<QString(const QString& atom)>;

Matrix3 symmetric(double m11, double m22, double m33, double m12, double m13, double m23);

/// Throws InputError unless the atom of that name can scatter.
void checkAtom(const Atom& atom, const QString& name, const Locator& locate);

/// The first model. A crystal gets the copies that its non-crystallographic symmetry leaves to the reader, and a
/// molecule those of its assembly.
std::vector<Atom> atomsOf(const gemmi::Structure& source, const QString& path, const Locator& locate,
                          const Reading& reading, const Assemblies& assemblies);

/// The element of a type such as "SR2+" or "Ow", or of a label such as "Fe1"; 0 if it names none.
int elementOf(const QString& type, bool isLabel);

/// Whether there are form factors for that atomic number.
bool isKnownElement(int element);

} // namespace fringelight
