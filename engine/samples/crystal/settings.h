// A crystal as a scene describes it.
#pragma once

#include "engine/scene/parameter.h"
#include "engine/structure/sites.h"

namespace fringelight {

enum class CellTransform { Nearest, Exact, Auto };
enum class CrystalShape { Box, Ellipsoid, HexagonalPrism };

enum class CrystalMethod { Kinematic, Dynamical, SingleScattering };

struct CrystalSettings {
    static const SampleKind& kind();
    QString structure;
    std::vector<AtomSite> atoms;
    QString spaceGroup;
    QString reflections;
    std::optional<double> constantF;
    std::optional<Cell> cell;
    CrystalMethod method = CrystalMethod::Kinematic;
    double thicknessNm = 30.0;
    std::array<int, 3> cells{10, 10, 10};
    std::optional<double> sizeUm;
    CrystalShape shape = CrystalShape::Box;
    std::optional<CellTransform> transform;
    double mosaicDeg = 0.0;
    bool powder = false;
    std::optional<double> resolutionAngstrom;
    bool anomalous = false;
    double solventDensity = 0.0; ///< e/Å³
    double solventB = 46.0;      ///< Å²
    double overallB = 0.0;       ///< Å²
    bool absorption = false;
    QString twinLaw;
    double twinFraction = 0.5;
    std::optional<std::array<double, 3>> secondTurnDeg;
    double secondFraction = 0.2;
    std::optional<std::array<double, 2>> twoThetaRangeDeg; ///< of the diffractogram and the table of reflections
    double lineWidthDeg = 0.1;
    std::optional<Cell> indexedCell; ///< no key, but that of orientation.file; it serves if nothing else gives one

    bool operator==(const CrystalSettings&) const = default;

    bool hasStructure() const { return !structure.isEmpty() || !atoms.empty(); }
    bool hasAtoms() const { return !constantF && reflections.isEmpty(); }
    /// Whether it is a thin sheet without edges, in a beam of electrons.
    bool isSlab() const { return method != CrystalMethod::Kinematic; }
    /// Whether it is a ball of blocks, each of `cells`.
    bool isMosaic() const { return sizeUm && !powder && !isSlab(); }
    /// Whether F could be the cell's continuous transform, which takes atoms and one perfect crystal.
    bool mayBeExact() const { return hasAtoms() && !powder && !isMosaic() && !isSlab(); }
    /// Whether it is so thin that the fringes between its spots show.
    bool isThin() const { return std::ranges::min(cells) <= 20; }
    bool isExact() const
    {
        return mayBeExact() && (transform == CellTransform::Exact || (transform == CellTransform::Auto && isThin()));
    }
};

Table crystalRows();

const Kind& crystalKind();

} // namespace fringelight
