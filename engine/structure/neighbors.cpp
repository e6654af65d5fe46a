#include "engine/structure/neighbors.h"

#include "engine/structure/millergrid.h"

#include <unordered_map>

namespace fringelight {

std::vector<Neighbor> nearestNeighbors(const Structure& structure, double angstrom)
{
    constexpr size_t mostImages = 300'000;
    constexpr size_t mostInBin = 50;     // so that atoms on one heap take no long time
    constexpr double fullSite = 1.1;     // rounded occupancies may add up to a little more than 1
    constexpr double mostBins = 1 << 20; // along an axis
    constexpr double vastAngstrom = 1e5; // a cell that stands for none
    const std::vector<Atom>& atoms = structure.atoms;
    std::vector<Neighbor> neighbors(atoms.size());
    if (atoms.size() * structure.symmetry.operations.size() > mostImages)
        return neighbors;

    const Matrix3 toAngstrom =
        structure.cell ? Matrix3(cellAxes(*structure.cell).transpose()) : Matrix3(vastAngstrom * Matrix3::Identity());
    const Matrix3 toFractions = toAngstrom.inverse();
    const Eigen::Array3d bins =
        (1.0 / (angstrom * toFractions.rowwise().norm().array())).floor().max(1.0).min(mostBins);
    const auto binOf = [&](const Vector3& fractions, const Miller& step) {
        const Eigen::Array3d place = (fractions.array() * bins).floor() + step.cast<double>().array();
        const Eigen::Array3d wrapped = place - bins * (place / bins).floor();
        return int64_t(wrapped[0]) << 42 | int64_t(wrapped[1]) << 21 | int64_t(wrapped[2]);
    };
    std::unordered_map<int64_t, std::vector<std::pair<size_t, Vector3>>> images;
    for (size_t i = 0; i < atoms.size(); ++i) {
        for (const SymmetryOperation& operation : structure.symmetry.operations) {
            const Vector3 x =
                operation.rotation.cast<double>() * toFractions * atoms[i].positionAngstrom + operation.translation;
            auto& bin = images[binOf(x, Miller::Zero())];
            if (bin.size() < mostInBin && (bin.empty() || bin.back().first != i || !bin.back().second.isApprox(x)))
                bin.emplace_back(i, x);
        }
    }
    for (size_t i = 0; i < atoms.size(); ++i) {
        const Vector3 x = toFractions * atoms[i].positionAngstrom;
        forEachIndex(-Miller::Ones(), Miller::Ones(), [&](const Miller& step) {
            const auto bin = images.find(binOf(x, step));
            if (bin == images.end())
                return;
            for (const auto& [other, y] : bin->second) {
                const Eigen::Array3d shift = y - x;
                const double distance = (toAngstrom * (shift - shift.round()).matrix()).norm();
                if (other != i && atoms[i].occupancy + atoms[other].occupancy > fullSite &&
                    distance < std::min(angstrom, neighbors[i].angstrom))
                    neighbors[i] = {other, distance};
            }
        });
    }
    return neighbors;
}

} // namespace fringelight
