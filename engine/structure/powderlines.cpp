#include "engine/structure/powderlines.h"

#include "engine/base/error.h"

namespace fringelight {

PowderLines powderLines(const Structure& structure, double qMax, const Radiation& radiation)
{
    constexpr double mostIndices = 4e6;
    constexpr double sameLine = 1e-7; // in Å⁻¹
    if (!structure.cell || structure.atoms.empty())
        throw KeyError("exposure.powder", "this file lacks a cell or atoms; give a crystal's CIF, or builtin:ice");
    if ((2.0 * highestIndices(*structure.cell, qMax)).prod() > mostIndices)
        throw KeyError("exposure.powder", "more than two million of its reflections reach the detector, which is the "
                                          "limit; give a structure with a smaller cell");
    const Matrix3 axes = cellAxes(*structure.cell);
    const Matrix3 toQ = axes.inverse();
    const Amplitudes amplitudes = atomAmplitudes(structure, qMax, {&radiation});
    PowderLines each;
    amplitudes.forEach([&](const Miller& hkl) {
        const double q = (toQ * hkl.cast<double>()).norm();
        if (const double intensity = std::norm(amplitudes.at(hkl)); q > 0.0 && intensity > 0.0)
            each.push_back({q, intensity / (4.0 * pi * std::pow(q * axes.determinant(), 2))});
    });
    std::ranges::sort(each, {}, &PowderLine::q);
    PowderLines lines;
    for (const PowderLine& line : each) {
        if (lines.empty() || line.q > lines.back().q + sameLine)
            lines.push_back({line.q});
        lines.back().strength += line.strength;
    }
    return lines;
}

} // namespace fringelight
