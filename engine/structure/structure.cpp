#include "engine/structure/structure.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

#include <QStringList>

#include "engine/radiation/gemmielement.h"

#include <map>

namespace fringelight {
namespace {

constexpr double daltonPerCubicAngstrom = 1.66053907; // in g/cm³

/// A symmetry operation on positions in Å.
Eigen::Affine3d cartesian(const SymmetryOperation& operation, const Cell& cell)
{
    const Matrix3 toAngstrom = cellAxes(cell).transpose();
    return Eigen::Translation3d(toAngstrom * operation.translation) *
           Matrix3(toAngstrom * operation.rotation.cast<double>() * toAngstrom.inverse());
}

} // namespace

std::map<int, double> atomsPerCell(const Structure& structure)
{
    std::map<int, double> counts;
    for (const Atom& atom : structure.atoms)
        counts[atom.element] += atom.occupancy * double(structure.symmetry.operations.size());
    return counts;
}

QString elementSymbol(int element)
{
    return toGemmi(element).name();
}

bool fitsCell(const Symmetry& symmetry, const Cell& cell, double tolerance)
{
    return std::ranges::all_of(symmetry.operations, [&](const SymmetryOperation& operation) {
        return cartesian(operation, cell).linear().isUnitary(tolerance);
    });
}

Atom moved(Atom atom, const Eigen::Affine3d& move)
{
    atom.positionAngstrom = move * atom.positionAngstrom;
    atom.b = move.linear() * atom.b * move.linear().transpose();
    return atom;
}

Vector3 meanPosition(std::span<const Atom> atoms)
{
    Vector3 sum = Vector3::Zero();
    for (const Atom& atom : atoms)
        sum += atom.positionAngstrom;
    return sum / double(atoms.size());
}

Structure inCell(Structure structure, const Cell& cell)
{
    const Cell own = structure.cell.value_or(cell);
    if (!fitsCell(structure.symmetry, cell, 1e-4))
        structure = expanded(structure);
    const Matrix3 strain = cellAxes(cell).transpose() * cellAxes(own).transpose().inverse();
    for (Atom& atom : structure.atoms)
        atom.positionAngstrom = strain * atom.positionAngstrom;
    structure.cell = cell;
    return structure;
}

Structure expanded(const Structure& structure)
{
    if (const size_t count = structure.atoms.size() * structure.symmetry.operations.size(); count > mostAtoms)
        throw KeyError("crystal.structure", QStringLiteral("its cell has %1 atoms, and the limit is %2 with solvent, "
                                                           "another cell or the exact transform; do without those")
                                                .arg(count)
                                                .arg(mostAtoms));
    Structure whole{.cell = structure.cell, .synthetic = structure.synthetic};
    for (const SymmetryOperation& operation : structure.symmetry.operations) {
        const Eigen::Affine3d move = cartesian(operation, cellOf(structure));
        for (const Atom& atom : structure.atoms)
            whole.atoms.push_back(moved(atom, move));
    }
    return whole;
}

int imagesWithin(const Structure& structure, const Atom& atom, double angstrom)
{
    const Matrix3 toAngstrom = cellAxes(cellOf(structure)).transpose();
    const Vector3 x = toAngstrom.inverse() * atom.positionAngstrom;
    return int(std::ranges::count_if(structure.symmetry.operations, [&](const SymmetryOperation& operation) {
        const Eigen::Array3d shift = operation.rotation.cast<double>() * x + operation.translation - x;
        return (toAngstrom * (shift - shift.round()).matrix()).norm() < angstrom;
    }));
}

void reduceSpecialOccupancies(Structure& structure)
{
    for (Atom& atom : structure.atoms)
        atom.occupancy /= imagesWithin(structure, atom, sameSiteAngstrom);
}

QString formula(const Structure& structure)
{
    const std::map<int, double> counts = atomsPerCell(structure);
    std::map<QString, QString> sorted;
    for (const auto& [element, count] : counts) {
        const QString symbol = elementSymbol(element);
        const bool leads = counts.contains(6) && (element == 6 || element == 1);
        const QString amount = count < 100.0 ? QString::number(count, 'g', 3) : QString::number(count, 'f', 0);
        sorted[(leads ? " " : "") + symbol] = symbol + (amount == "1" ? "" : amount);
    }
    QStringList parts;
    for (const auto& entry : sorted)
        parts << entry.second;
    return parts.join(' ');
}

QString summaryOf(const Structure& structure)
{
    if (!structure.cell)
        return counted(structure.atoms.size(), "atom") + " · " + formula(structure);
    const auto& [a, b, c, alpha, beta, gamma] = *structure.cell;
    QString text = structure.symmetry.name +
                   QStringLiteral(" · %1 × %2 × %3 Å").arg(roundedText(a, 4), roundedText(b, 4), roundedText(c, 4));
    if (alpha != 90.0 || beta != 90.0 || gamma != 90.0)
        text +=
            QStringLiteral(" · %1° %2° %3°").arg(roundedText(alpha, 4), roundedText(beta, 4), roundedText(gamma, 4));
    if (!structure.atoms.empty() && !structure.synthetic)
        text += '\n' + formula(structure) + " · " + roundedText(densityGramsPerCm3(structure), 3) + " g/cm³";
    return text;
}

double daltons(const Structure& structure)
{
    double sum = 0.0;
    for (const auto& [element, count] : atomsPerCell(structure))
        sum += count * toGemmi(element).weight();
    return sum;
}

double densityGramsPerCm3(const Structure& structure)
{
    return daltonPerCubicAngstrom * daltons(structure) / cellAxes(cellOf(structure)).determinant();
}

Material materialOf(const Structure& structure)
{
    Material material;
    for (const auto& [element, count] : atomsPerCell(structure))
        material.gramsPerCm3[element] = daltonPerCubicAngstrom * std::max(count, 0.0) * toGemmi(element).weight() /
                                        cellAxes(cellOf(structure)).determinant();
    return material;
}

} // namespace fringelight
