// Orientations that a crystallographer asks for by their indices.
#pragma once

#include "engine/sampling/setup.h"
#include "engine/structure/structure.h"

namespace fringelight {

/// The turn about the lab's axes that puts the direction [uvw] along the beam, with the zone's densest row of
/// reflections level.
Rotation turnToZone(const Setup& setup, const Vector3& uvw);

/// The least turn that makes a reflection diffract at the mean wavelength. Throws InputError if none can.
Eigen::AngleAxisd turnToBragg(const Setup& setup, const Miller& hkl);

struct Alignment {
    Rotation turn;
    bool lands = false; ///< whether the spot is then on the detector
};

/// The same, and then the least spin about the beam that takes the spot onto a panel, if one does.
Alignment alignReflection(const Setup& setup, const Miller& hkl);

/// Indices as they are printed: "1 −1 0".
QString indicesText(const Miller& hkl);
/// From "1 -1 0", "[1,-1,0]" or "1-10". Throws InputError.
Miller parseIndices(const QString& text);

/// Three rows of three numbers.
QString matrixText(const Rotation& rotation);
/// From nine numbers, row by row, or a quaternion's four, among any brackets. Throws InputError.
Rotation parseRotation(const QString& text);

} // namespace fringelight
