// A single molecule with its file read.
#pragma once

#include "engine/base/files.h"
#include "engine/base/memo.h"
#include "engine/samples/kind.h"
#include "engine/samples/molecule/settings.h"
#include "engine/structure/cluster.h"

namespace fringelight {

/// An atom, or in a large molecule the atoms of one small cube, for drawing.
struct Bead {
    Vector3 positionAngstrom;
    double radiusAngstrom = 0.0;
    int element = 0; ///< none for a cube
};

/// One molecule, about the mean of its atoms' positions.
struct MoleculeAtoms {
    Cluster cluster;
    QString formula;
    double daltons = 0.0;
    double radiusAngstrom = 0.0; ///< to the furthest atom
    QStringList assemblies;      ///< that its file offers
    std::vector<Bead> beads;
    std::vector<int> elements;
    Report report;
};

/// Those atoms as they scatter in one beam.
class Molecule : public Specimen {
public:
    std::shared_ptr<const MoleculeAtoms> atoms;
    Cluster cluster; ///< with that beam's Scattering
    MoleculeMethod method = MoleculeMethod::Auto;
    double qMax = 0.0; ///< how far a grid must go
    // Of the whole detector and the whole series, from which "auto" judges what a grid would save.
    double pointsPerFrame = 0.0;
    int frames = 1;

    bool operator==(const Molecule&) const = default;

    double sizeAngstrom() const override;
};

/// The setup must be of one.
inline const Molecule& moleculeOf(const Setup& setup)
{
    return static_cast<const Molecule&>(*setup.sample);
}

class MoleculeSource : public SpecimenSource {
public:
    std::unique_ptr<SpecimenSource> clone() const override { return std::make_unique<MoleculeSource>(*this); }
    void complete(Experiment& experiment) override;

private:
    Memo<std::pair<FileStamp, QString>, std::shared_ptr<const MoleculeAtoms>> m_atoms;
    Interned<Molecule> m_molecules;
};

} // namespace fringelight
