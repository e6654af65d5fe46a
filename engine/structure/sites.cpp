#include "engine/structure/sites.h"

#include "engine/base/text.h"
#include "engine/structure/millergrid.h"

namespace fringelight {
namespace {

Vector3 fractionalOf(const Atom& atom, const Matrix3& axes)
{
    return axes.transpose().inverse() * atom.positionAngstrom;
}

/// To the nearest lattice copy, in Å.
double distanceInLattice(const Vector3& one, const Vector3& other, const Matrix3& axes)
{
    const Eigen::Array3d shift = one - other;
    return (axes.transpose() * (shift - shift.round()).matrix()).norm();
}

/// Into [0, 1), with what is all but 1 at 0.
Vector3 wrapped(const Vector3& fractional)
{
    return fractional.array() - (fractional.array() + 1e-6).floor();
}

/// The metric's mean over the group.
Cell symmetrized(const Cell& cell, const Symmetry& symmetry)
{
    const Matrix3 own = cellAxes(cell) * cellAxes(cell).transpose();
    Matrix3 metric = Matrix3::Zero();
    for (const SymmetryOperation& operation : symmetry.operations)
        metric += operation.rotation.cast<double>().transpose() * own * operation.rotation.cast<double>();
    const Vector3 edges = (metric.diagonal() / double(symmetry.operations.size())).cwiseSqrt();
    const auto angle = [&](int i, int j) {
        return std::acos(metric(i, j) / std::sqrt(metric(i, i) * metric(j, j))) / degree;
    };
    return {edges[0], edges[1], edges[2], angle(1, 2), angle(0, 2), angle(0, 1)};
}

} // namespace

Structure structureOfSites(const Cell& cell, const Symmetry& symmetry, const std::vector<AtomSite>& sites)
{
    Structure structure{.cell = cell, .symmetry = symmetry};
    for (const AtomSite& site : sites)
        structure.atoms.push_back({.element = int(site[0]),
                                   .positionAngstrom = cellAxes(cell).transpose() * positionOf(site),
                                   .occupancy = site[4],
                                   .b = site[5] * Matrix3::Identity()});
    reduceSpecialOccupancies(structure);
    return structure;
}

SiteList sitesOf(const Structure& structure)
{
    constexpr size_t mostCompared = 5000;
    if (structure.symmetry.number == 0)
        return sitesOf(expanded(structure));
    const Matrix3 axes = cellAxes(cellOf(structure));
    SiteList list{structure.symmetry};
    const bool mayRepeat = structure.symmetry.operations.size() == 1 && structure.atoms.size() <= mostCompared;
    for (const Atom& atom : structure.atoms) {
        const Vector3 x = fractionalOf(atom, axes);
        const auto isSame = [&](const AtomSite& site) { // as the copies of an atom on a special position are
            return int(site[0]) == atom.element && distanceInLattice(positionOf(site), x, axes) < 0.02;
        };
        const double occupancy = atom.occupancy * imagesWithin(structure, atom, sameSiteAngstrom);
        if (const auto same = mayRepeat ? std::ranges::find_if(list.sites, isSame) : list.sites.end();
            same != list.sites.end())
            (*same)[4] += occupancy;
        else
            list.sites.push_back({double(atom.element), x[0], x[1], x[2], occupancy, atom.b.trace() / 3.0});
    }
    for (AtomSite& site : list.sites) {
        if (mayRepeat)
            Vector3::Map(&site[1]) = wrapped(positionOf(site));
        for (double& number : site)
            number = std::round(1e7 * number) / 1e7 + 0.0;
    }
    return list;
}

Cell constrained(Cell cell, const Symmetry& symmetry, std::optional<size_t> kept)
{
    const size_t index = kept.value_or(0);
    const double wanted = cell[index];
    for (int i = 0; i < 80; ++i) { // what is tied to the kept number comes a third nearer each time, or more
        Cell next = cell;
        next[index] = wanted;
        cell = symmetrized(isPossible(next) ? next : cell, symmetry);
    }
    for (double& number : cell)
        number = roundedTo(number, 8);
    return cell;
}

std::vector<CellAtom> atomsInCell(const Structure& structure)
{
    constexpr double margin = 1e-3;
    const Matrix3 axes = cellAxes(cellOf(structure));
    std::vector<SymmetryOperation> operations = structure.symmetry.operations; // with each site itself first
    std::ranges::stable_partition(operations, [](const SymmetryOperation& each) { return each.rotation.isIdentity(); });
    std::vector<CellAtom> all;
    for (size_t site = 0; site < structure.atoms.size(); ++site) {
        const Vector3 own = fractionalOf(structure.atoms[site], axes);
        std::vector<Vector3> images;
        for (const SymmetryOperation& operation : operations) {
            const Vector3 x = wrapped(operation.rotation.cast<double>() * own + operation.translation);
            if (std::ranges::any_of(images,
                                    [&](const Vector3& seen) { return distanceInLattice(seen, x, axes) < 0.02; }))
                continue;
            images.push_back(x);
            forEachIndex(Miller::Zero(), (x.array() < margin).cast<int>(), [&](const Miller& shift) {
                all.push_back({site, operation.rotation.cast<double>(), x + shift.cast<double>()});
            });
        }
    }
    return all;
}

Vector3 widestHole(const Structure& structure)
{
    const Matrix3 axes = cellAxes(cellOf(structure));
    const std::vector<CellAtom> atoms = atomsInCell(structure);
    std::pair<double, Vector3> widest{-1.0, Vector3::Zero()};
    forEachIndex(Miller::Zero(), Miller::Constant(3), [&](const Miller& quarters) {
        const Vector3 point = quarters.cast<double>() / 4.0;
        double room = HUGE_VAL;
        for (const CellAtom& atom : atoms)
            room = std::min(room, distanceInLattice(point, atom.fractional, axes));
        if (room > widest.first + 1e-6)
            widest = {room, point};
    });
    return widest.second;
}

std::optional<std::pair<size_t, size_t>> clashingSites(const Structure& structure)
{
    const Matrix3 axes = cellAxes(cellOf(structure));
    const auto filling = [&](size_t site) {
        return structure.atoms[site].occupancy * imagesWithin(structure, structure.atoms[site], sameSiteAngstrom);
    };
    for (const CellAtom& image : atomsInCell(structure))
        for (size_t site = 0; site < image.site; ++site)
            if (distanceInLattice(image.fractional, fractionalOf(structure.atoms[site], axes), axes) <
                    sameSiteAngstrom &&
                filling(site) + filling(image.site) > 1.01)
                return {{site, image.site}};
    return std::nullopt;
}

} // namespace fringelight
