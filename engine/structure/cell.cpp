#include "engine/structure/cell.h"

namespace fringelight {

bool isPossible(const Cell& cell)
{
    const auto isAngle = [](double angle) { return angle > 0.0 && angle < 180.0; };
    return std::all_of(cell.begin(), cell.begin() + 3, [](double edge) { return edge >= 0.1 && edge <= 1e5; }) &&
           std::all_of(cell.begin() + 3, cell.end(), isAngle) && cellAxes(cell)(2, 2) > 1e-4 * cell[2];
}

Matrix3 cellAxes(const Cell& cell)
{
    const auto cosine = [](double angleDeg) { return std::sin((90.0 - angleDeg) * degree); }; // exactly 0 at 90°
    const auto [a, b, c, alpha, beta, gamma] = cell;
    const double sinGamma = std::sin(gamma * degree);
    const double cx = cosine(beta);
    const double cy = (cosine(alpha) - cosine(beta) * cosine(gamma)) / sinGamma;
    return Matrix3{{a, 0.0, 0.0},
                   {b * cosine(gamma), b * sinGamma, 0.0},
                   {c * cx, c * cy, c * std::sqrt(1.0 - cx * cx - cy * cy)}};
}

Cell cellOfAxes(const Matrix3& axes)
{
    const auto angle = [&](int i, int j) {
        return std::atan2(axes.row(i).cross(axes.row(j)).norm(), axes.row(i).dot(axes.row(j))) / degree;
    };
    return {axes.row(0).norm(), axes.row(1).norm(), axes.row(2).norm(), angle(1, 2), angle(0, 2), angle(0, 1)};
}

} // namespace fringelight
