#include "engine/samples/crystal/shapes.h"

#include "engine/compute/compute.h"

namespace fringelight {
namespace {

/// An ellipsoid is summed exactly if its two shorter axes have at most this many cells between them, such as 16 × 16.
constexpr double mostExactSection = 256;

/// The cells of the box whose centres are inside the ellipsoid, as columns in one quadrant of its section.
std::vector<cl_float4> ellipsoidColumns(int width, int height, int length)
{
    std::vector<cl_float4> columns;
    for (int i = width / 2; i < width; ++i) {
        for (int j = height / 2; j < height; ++j) {
            const Vector2 at(i - (width - 1) / 2.0, j - (height - 1) / 2.0);
            const double room = 1.0 - (2.0 * at).cwiseQuotient(Vector2(width, height)).squaredNorm();
            const double half = length / 2.0 * std::sqrt(std::max(room, 0.0));
            const double cells = length % 2 == 1 ? 2.0 * std::floor(half) + 1.0 : 2.0 * std::floor(half + 0.5);
            if (room >= 0.0 && cells > 0.0)
                columns.push_back(
                    toFloat4({at.x(), at.y(), cells}, (at.x() > 0.0 ? 2.0 : 1.0) * (at.y() > 0.0 ? 2.0 : 1.0)));
        }
    }
    return columns;
}

ShapeData ellipsoid(const std::array<int, 3>& cells)
{
    const auto longest = std::ranges::max_element(cells) - cells.begin();
    const auto thinnest = std::ranges::min_element(cells) - cells.begin();
    const int width = cells[(longest + 1) % 3];
    const int height = cells[(longest + 2) % 3];
    ShapeData data;
    if (double(width) * height <= mostExactSection)
        data.columns = ellipsoidColumns(width, height, cells[longest]);
    data.numbers = toFloat4({double(longest), double(data.columns.size()), double(thinnest)});
    return data;
}

} // namespace

ShapeData shapeData(const CrystalSettings& settings, const Cell& cell)
{
    if (settings.shape == CrystalShape::Ellipsoid)
        return ellipsoid(settings.cells);
    return {.numbers = toFloat4({cell[5] >= 90.0 ? 1.0 : -1.0, 0.0, 0.0})};
}

std::vector<std::string> shapeDefines(CrystalShape shape)
{
    if (shape == CrystalShape::Box)
        return {};
    return {shape == CrystalShape::Ellipsoid ? "ELLIPSOID" : "HEXAGONAL_PRISM"};
}

double pointCost(const CrystalSettings& settings)
{
    const double ofTransform = settings.isExact() ? 20.0 : 0.0;
    if (settings.shape == CrystalShape::Ellipsoid)
        return ofTransform + 2.0 + double(ellipsoid(settings.cells).columns.size()) / 2.0;
    return ofTransform + (settings.shape == CrystalShape::Box ? 1.0 : 6.0);
}

} // namespace fringelight
