#include "engine/structure/cluster.h"

#include <Eigen/Eigenvalues>

#include <utility>

namespace fringelight {
namespace {

/// The images of an atom on a special position become one atom again.
std::vector<Atom> withoutTwins(const std::vector<Atom>& atoms)
{
    std::vector<Atom> distinct;
    std::map<std::pair<std::array<double, 3>, std::array<double, 10>>, size_t> places;
    for (const Atom& atom : atoms) {
        std::array<double, 3> place{};
        std::array<double, 10> sort{double(atom.element)};
        Vector3::Map(place.data()) = (1e4 * atom.positionAngstrom).array().round();
        Matrix3::Map(&sort[1]) = (1e3 * atom.b).array().round();
        const auto [entry, isNew] = places.try_emplace({place, sort}, distinct.size());
        if (isNew)
            distinct.push_back(atom);
        else
            distinct[entry->second].occupancy += atom.occupancy;
    }
    return distinct;
}

} // namespace

Cluster::Cluster(std::vector<Atom> all) : sharpestB(HUGE_VAL)
{
    for (const Atom& atom : all) {
        box.extend(atom.positionAngstrom);
        const Vector3 b =
            Eigen::SelfAdjointEigenSolver<Matrix3>().computeDirect(atom.b, Eigen::EigenvaluesOnly).eigenvalues();
        sharpestB = std::min(sharpestB, b[0]);
        widestB = std::max(widestB, b[2]);
    }
    atoms = std::make_shared<std::vector<Atom>>(std::move(all));
}

Cluster cellContents(const Structure& structure)
{
    const Matrix3 toAngstrom = cellAxes(cellOf(structure)).transpose();
    std::vector<Atom> atoms = expanded(structure).atoms;
    const size_t count = structure.atoms.size();
    for (size_t first = 0; first < atoms.size(); first += count) {
        const std::span copy(&atoms[first], count);
        const Vector3 cells =
            (toAngstrom.inverse() * meanPosition(copy)).array() + 1e-9; // a mean on a face stays there
        for (Atom& atom : copy)
            atom.positionAngstrom -= toAngstrom * cells.array().floor().matrix();
    }
    return Cluster(atoms.size() < 50'000 ? withoutTwins(atoms) : std::move(atoms));
}

} // namespace fringelight
