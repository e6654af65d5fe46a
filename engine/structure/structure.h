// The contents of a unit cell, whatever file they came from.
#pragma once

#include "engine/base/error.h"
#include "engine/radiation/material.h"
#include "engine/structure/cell.h"

#include <QString>

#include <QStringList>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace fringelight {

using Miller = Eigen::Vector3i;

/// x → rotation · x + translation, on fractional coordinates.
struct SymmetryOperation {
    Eigen::Matrix3i rotation = Eigen::Matrix3i::Identity();
    Vector3 translation = Vector3::Zero();
};

struct Symmetry {
    QString name = "P 1";
    std::vector<SymmetryOperation> operations{{}};
    int number = 1; ///< in the International Tables; 0 if it is in none of their settings
};

struct Atom {
    int element = 0; ///< its atomic number, or `deuterium`
    Vector3 positionAngstrom = Vector3::Zero();
    double occupancy = 1.0;      ///< of each symmetry image, so reduced on a special position
    Matrix3 b = Matrix3::Zero(); ///< 8π²U in Å², on the sample's axes
};

constexpr size_t mostAtoms = 20'000'000;

Atom moved(Atom atom, const Eigen::Affine3d& move);
Vector3 meanPosition(std::span<const Atom> atoms);

/// An asymmetric unit and the symmetry that fills the cell with it. A .cell file gives one without atoms.
struct Structure {
    std::optional<Cell> cell;
    Symmetry symmetry;
    std::vector<Atom> atoms;
    bool synthetic = false; ///< whether the atoms are made up
    bool sheet = false;     ///< whether it is meant to be one cell thick
    QStringList assemblies; ///< the names of those that its file describes
    Report report;
};

/// Whether each operation keeps the lengths in that cell, to within the tolerance.
bool fitsCell(const Symmetry& symmetry, const Cell& cell, double tolerance = 0.01);

/// The same fractional coordinates in another cell. Symmetry that this cell lacks is spelled out as atoms.
Structure inCell(Structure structure, const Cell& cell);

/// Every atom of the cell, with no symmetry left. Throws KeyError if they are too many.
Structure expanded(const Structure& structure);

/// How many of an atom's symmetry images, itself among them, lie that near to it.
int imagesWithin(const Structure& structure, const Atom& atom, double angstrom);

/// Images that are nearer than this, in Å, are one atom on a special position.
constexpr double sameSiteAngstrom = 0.4;

/// Shares each atom's occupancy among its images on the same site.
void reduceSpecialOccupancies(Structure& structure);

/// By atomic number; for a molecule, all that it has.
std::map<int, double> atomsPerCell(const Structure& structure);

QString elementSymbol(int element);

/// The content of one cell in Hill's order, such as "Cl4 Na4".
QString formula(const Structure& structure);

/// Its group and cell and, on a second line, its formula and density. Without a cell, its atoms and formula.
QString summaryOf(const Structure& structure);

double daltons(const Structure& structure);
double densityGramsPerCm3(const Structure& structure);
/// What the atoms of a crystal amount to, as they weaken a beam.
Material materialOf(const Structure& structure);

/// The cell of a structure that is known to have one.
inline Cell cellOf(const Structure& structure)
{
    return structure.cell.value_or(Cell{1.0, 1.0, 1.0, 90.0, 90.0, 90.0});
}

} // namespace fringelight
