// A single molecule as a scene describes it.
#pragma once

#include "engine/scene/parameter.h"

namespace fringelight {

enum class MoleculeMethod { Auto, Direct, Grid };

struct MoleculeSettings {
    static const SampleKind& kind();
    QString structure;
    QString assembly;
    MoleculeMethod method = MoleculeMethod::Auto;
    double solventDensity = 0.0; ///< e/Å³
    bool anomalous = false;

    bool operator==(const MoleculeSettings&) const = default;
};

Table moleculeRows();

const Kind& moleculeKind();

} // namespace fringelight
