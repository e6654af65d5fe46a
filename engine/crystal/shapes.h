// The host's part of kernels/shapes.cl.
#pragma once

#include "engine/compute/compute.h"
#include "engine/scene/scene.h"

namespace fringelight {

struct ShapeData {
    cl_float4 numbers{};
    std::vector<cl_float4> columns;
};

ShapeData shapeData(const CrystalSettings& settings, const Cell& cell);

/// The build options that choose a shape.
QStringList shapeDefines(Shape shape);

/// Roughly how many times longer its lattice factor takes than a box's.
double shapeCost(const CrystalSettings& settings);

} // namespace fringelight
