// A crystal as a scene describes it.
#pragma once

#include "engine/scene/parameter.h"
#include "engine/structure/cell.h"

namespace fringelight {

enum class CellTransform { Nearest, Exact };
enum class CrystalShape { Box, Ellipsoid, HexagonalPrism };

struct CrystalSettings {
    static const SampleKind& kind();
    QString structure;
    QString reflections;
    std::optional<double> constantF;
    std::optional<Cell> cell;
    std::array<int, 3> cells{10, 10, 10};
    std::optional<double> sizeUm;
    CrystalShape shape = CrystalShape::Box;
    CellTransform transform = CellTransform::Nearest;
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

    bool operator==(const CrystalSettings&) const = default;

    bool hasAtoms() const { return !constantF && reflections.isEmpty(); }
    /// Whether it is a ball of blocks, each of `cells`.
    bool isMosaic() const { return sizeUm && !powder; }
    /// Whether F is the cell's continuous transform, which takes atoms and one perfect crystal.
    bool isExact() const { return transform == CellTransform::Exact && hasAtoms() && !powder && !isMosaic(); }
};

Table crystalRows();

const Kind& crystalKind();

} // namespace fringelight
