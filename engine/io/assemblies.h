// Biological assemblies: which chains a file says to copy, and where.
#pragma once

#include "engine/structure/structure.h"

#include <QStringList>
#include <gemmi/cifdoc.hpp>

#include <functional>
#include <utility>

namespace fringelight {

struct Assembly {
    struct Part {
        QStringList chains;
        std::vector<Eigen::Affine3d> moves;
    };

    std::vector<Part> parts;
};

/// Those of a file, by name. Each is read only when it is called for, so that a fault in another does no harm.
/// Reading throws InputError.
using Assemblies = std::vector<std::pair<QString, std::function<Assembly()>>>;

QStringList namesOf(const Assemblies& assemblies);

/// From REMARK 350.
Assemblies pdbAssemblies(const QString& text, const QString& path);
/// From _pdbx_struct_assembly_gen. The block must outlive them.
Assemblies cifAssemblies(gemmi::cif::Block& block, const QString& path);

/// The atoms of the assembly of that name. `chains` has each atom's. Throws KeyError and InputError.
std::vector<Atom> assembled(const std::vector<Atom>& atoms, const QStringList& chains, const Assemblies& assemblies,
                            const QString& name);

} // namespace fringelight
