// Molecules that are made from geometry alone.
#include "engine/structure/builtin.h"

namespace fringelight {
namespace {

constexpr double golden = std::numbers::phi;

/// Calls `visit` with the corners of each face of an icosahedron of circumradius 1, whose twofold axes are x, y and z.
template <typename Visit>
void forIcosahedronFaces(Visit visit)
{
    std::array<Vector3, 12> corners;
    for (int i = 0; i < 12; ++i)
        corners[i] = (Vector3::Unit(i % 3) * (i / 3 % 2 == 0 ? 1.0 : -1.0) +
                      Vector3::Unit((i + 1) % 3) * (i < 6 ? golden : -golden))
                         .normalized();
    const auto adjoin = [&](size_t one, size_t other) { return corners[one].dot(corners[other]) > 0.4; };
    for (size_t a = 0; a < corners.size(); ++a)
        for (size_t b = 0; b < a; ++b)
            for (size_t c = 0; c < b; ++c)
                if (adjoin(a, b) && adjoin(b, c) && adjoin(c, a))
                    visit(corners[a], corners[b], corners[c]);
}

} // namespace

/// An icosahedron with its corners cut off, so that bonds are 1.40 Å between hexagons and 1.45 Å around pentagons.
Structure fullerene()
{
    constexpr double edge = 1.40 + 2.0 * 1.45;
    Structure structure;
    forIcosahedronFaces([&](const Vector3& a, const Vector3& b, const Vector3& c) {
        const double scale = edge / (b - a).norm();
        const bool isTurned = a.cross(b).dot(c) < 0.0; // two faces run through each edge in opposite senses
        const std::array around{a, isTurned ? c : b, isTurned ? b : c};
        for (size_t i = 0; i < 3; ++i)
            structure.atoms.push_back(
                {.element = 6,
                 .positionAngstrom = scale * (around[i] + 1.45 / edge * (around[(i + 1) % 3] - around[i]))});
    });
    return structure;
}

/// B-DNA's proportions, upright: six turns of ten rungs, 3.4 Å apart, on two right-handed strands that are three
/// eighths of a turn apart. A strand is a chain of phosphorus, as heavy as a backbone, and a rung is a row of carbons.
Structure doubleHelix()
{
    constexpr int rungs = 60;
    constexpr int carbons = 8;
    Structure structure;
    for (int rung = 0; rung < rungs; ++rung) {
        const auto strand = [&](double turns, double onwards = 0.0) -> Vector3 {
            return Eigen::AngleAxisd(2.0 * pi * ((rung + onwards) / 10.0 + turns), Vector3::UnitY()) *
                   Vector3(9.5, 3.4 * (rung + onwards), 0.0);
        };
        const Matrix3 b = 20.0 * Matrix3::Identity();
        for (const double turns : {0.0, 0.375})
            for (const double onwards : {-0.375, -0.125, 0.125, 0.375})
                structure.atoms.push_back(
                    {.element = 15, .positionAngstrom = strand(turns, onwards), .occupancy = 1.5, .b = b});
        for (int i = 1; i <= carbons; ++i)
            structure.atoms.push_back(
                {.element = 6,
                 .positionAngstrom = strand(0.0) + (strand(0.375) - strand(0.0)) * i / (carbons + 1.0),
                 .b = b});
    }
    return structure;
}

/// A hollow icosahedron 120 Å from corner to corner, of three close-packed layers of carbon.
Structure icosahedralShell()
{
    Structure structure;
    for (const int parts : {18, 19, 20})
        forIcosahedronFaces([&](const Vector3& a, const Vector3& b, const Vector3& c) {
            for (int i = 0; i < parts; ++i)
                for (int j = 0; i + j < parts; ++j)
                    structure.atoms.push_back({.element = 6,
                                               .positionAngstrom = 3.0 * ((i + 1.0 / 3.0) * a + (j + 1.0 / 3.0) * b +
                                                                          (parts - i - j - 2.0 / 3.0) * c),
                                               .b = 30.0 * Matrix3::Identity()});
        });
    return structure;
}

} // namespace fringelight
