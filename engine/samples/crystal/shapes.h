// The host's part of kernels/samples/crystal/shapes.cl.
#pragma once

#include "engine/samples/crystal/settings.h"

#include <CL/opencl.hpp>

namespace fringelight {

struct ShapeData {
    cl_float4 numbers{};
    std::vector<cl_float4> columns;
};

ShapeData shapeData(const CrystalSettings& settings, const Cell& cell);

/// The build options that choose a shape.
std::vector<std::string> shapeDefines(CrystalShape shape);

/// Roughly how many times longer one point takes than that of a box with the nearest F.
double pointCost(const CrystalSettings& settings);

} // namespace fringelight
