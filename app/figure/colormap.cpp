// The maps are paths through Oklab (Ottosson, 2020), where distance is perceived difference. All but the cyclic one
// rise steadily in lightness, and each is cut into steps of equal length.
#include "app/figure/colormap.h"

#include <bit>
#include <cfloat>

namespace fringelight {
namespace {

/// Lightness, chroma, and hue in degrees.
using Knot = Vector3;

QRgb toRgb(const Vector3& oklab)
{
    const Matrix3 toCones{
        {1.0, 0.3963377774, 0.2158037573}, {1.0, -0.1055613458, -0.0638541728}, {1.0, -0.0894841775, -1.2914855480}};
    const Matrix3 toLinear{{4.0767416621, -3.3077115913, 0.2309699292},
                           {-1.2684380046, 2.6097574011, -0.3413193965},
                           {-0.0041960863, -0.7034186147, 1.7076147010}};
    const Vector3 linear = toLinear * (toCones * oklab).array().cube().matrix();
    const auto encode = [](double light) {
        light = std::clamp(light, 0.0, 1.0);
        return int(
            std::lround(255.0 * (light < 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1.0 / 2.4) - 0.055)));
    };
    return qRgb(encode(linear[0]), encode(linear[1]), encode(linear[2]));
}

/// The Bézier curve of the knots, which has no corners to show as false contours.
Vector3 pointOn(std::vector<Knot> knots, double t)
{
    for (; knots.size() > 1; knots.pop_back())
        for (size_t i = 0; i + 1 < knots.size(); ++i)
            knots[i] += t * (knots[i + 1] - knots[i]);
    const Knot& point = knots.front();
    return {point[0], point[1] * std::cos(point[2] * degree), point[1] * std::sin(point[2] * degree)};
}

ColorTable tableAlong(const std::vector<Knot>& knots)
{
    constexpr size_t steps = 2048;
    std::vector<Vector3> path{pointOn(knots, 0.0)};
    std::vector<double> lengths{0.0};
    for (size_t i = 1; i <= steps; ++i) {
        path.push_back(pointOn(knots, double(i) / steps));
        lengths.push_back(lengths.back() + (path[i] - path[i - 1]).norm());
    }
    ColorTable table{};
    for (size_t i = 0; i < table.size(); ++i) {
        const auto at = std::ranges::lower_bound(lengths, lengths.back() * (double(i) / 255.0));
        table[i] = toRgb(path[at - lengths.begin()]);
    }
    return table;
}

/// Two paths that lead away from zero, in the middle.
ColorTable tableAbout(const std::vector<Knot>& negative, const std::vector<Knot>& positive)
{
    const std::array sides{tableAlong(negative), tableAlong(positive)};
    ColorTable table{};
    for (int i = 0; i < 256; ++i)
        table[i] = sides[i / 128][std::abs(2 * i - 255)];
    return table;
}

} // namespace

const ColorTable& colorTable(ColorMap map)
{
    static const std::array<ColorTable, 7> tables{
        tableAlong({{0.1, 0.02, -90},
                    {0.3, 0.2, -85},
                    {0.5, 0.17, -10},
                    {0.7, 0.22, 55},
                    {0.88, 0.19, 85},
                    {0.99, 0.03, 105}}),
        tableAlong({{0.1, 0.02, 275},
                    {0.3, 0.17, 275},
                    {0.5, 0.06, 225},
                    {0.7, 0.12, 190},
                    {0.88, 0.19, 145},
                    {0.99, 0.03, 110}}),
        tableAlong({{0.1, 0.0, 0}, {1.0, 0.0, 0}}),
        tableAlong({{1.0, 0.0, 230}, {0.7, 0.12, 240}, {0.4, 0.14, 265}, {0.14, 0.03, 275}}),
        tableAbout({{0.14, 0.0, 265}, {0.55, 0.24, 260}, {0.9, 0.09, 205}},
                   {{0.14, 0.0, 25}, {0.55, 0.24, 35}, {0.9, 0.13, 95}}),
        tableAbout({{0.99, 0.0, 240}, {0.65, 0.16, 250}, {0.35, 0.15, 265}},
                   {{0.99, 0.0, 55}, {0.65, 0.2, 40}, {0.35, 0.14, 20}}),
        tableAlong({{0.72, 0.125, -150}, {0.72, 0.125, 210}})};
    return tables[size_t(map)];
}

Transfer::Transfer(const View& view, const Levels& levels, const Legend& meaning)
    : legend(meaning), scale(view.scale), inverted(view.invert)
{
    const bool logarithmic = scale == Scale::Logarithmic;
    high = levels.bright > 0.0 ? levels.bright : 1.0;
    low = logarithmic ? std::min(levels.faint / 2.0, high / 10.0) : 0.0;
    if (legend.inColor && !logarithmic) // as a photograph does, it lets the brightest light burn out
        high /= 8.0;
    if (view.rangePhotons) {
        low = (*view.rangePhotons)[0];
        high = (*view.rangePhotons)[1];
    }
    if (logarithmic && low <= 0.0)
        low = high * 1e-6;
    if (legend.range == Legend::Range::Cyclic) {
        scale = Scale::Linear;
        high = 180.0;
    }
    if (legend.range != Legend::Range::Positive) {
        knee = scale == Scale::Logarithmic ? std::min(4.0 * low, high) : 0.0;
        low = -high;
    }
}

ColorTable Coloring::table() const
{
    const Legend& legend = transfer.legend;
    if (legend.inColor)
        return colorTable(ColorMap::Gray);
    if (legend.range == Legend::Range::Signed)
        return colorTable(isLight() ? ColorMap::DivergingInk : ColorMap::Diverging);
    ColorTable colors = colorTable(legend.range == Legend::Range::Cyclic ? ColorMap::Cyclic : map);
    if (transfer.inverted)
        std::ranges::reverse(colors);
    return colors;
}

double Transfer::measure(double photons) const
{
    if (scale == Scale::Logarithmic)
        return knee > 0.0 ? std::asinh(photons / knee) : std::log2(std::max<double>(photons, FLT_MIN));
    return scale == Scale::SquareRoot ? std::copysign(std::sqrt(std::abs(photons)), photons) : photons;
}

QImage colorize(const Picture& picture, const Coloring& coloring, const Box2& crop, QSize size)
{
    const double perCanvas = picture.info.extent.x() / picture.info.canvas.x();
    const QSizeF stride(perCanvas * crop.sizes().x() / size.width(), perCanvas * crop.sizes().y() / size.height());
    if (std::max(stride.width(), stride.height()) > 2.0)
        return colorize(picture.halved(), coloring, crop, size);
    // Along each side, a pixel covers the centres of two of the picture's at most.
    const auto covered = [](double start, double step, int at, int length) {
        const double middle = start + (at + 0.5) * step;
        const double beyond = std::max(step / 2.0 - 0.5, 0.0);
        return std::pair(std::clamp(int(middle - beyond), 0, length - 1),
                         std::clamp(int(middle + beyond), 0, length - 1));
    };
    const ColorTable colors = coloring.table();
    const auto colorOf = [&](float photons) -> QRgb {
        if (!isData(photons) && coloring.veil)
            return 0;
        if (!isData(photons))
            return photons == maskedPixel ? coloring.maskColor() : coloring.groundColor();
        const auto index = QRgb(std::lround(255.0 * std::clamp(coloring.transfer.position(photons), 0.0, 1.0)));
        if (coloring.transfer.legend.inColor) {
            const auto channel = [&](unsigned shift) {
                return int(index * (std::bit_cast<uint32_t>(photons) >> shift & 31U) / 31);
            };
            return qRgb(channel(10), channel(5), channel(0));
        }
        return coloring.veil ? (colors[index] & RGB_MASK) | index << 24U : colors[index];
    };
    QImage image(size, coloring.veil ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    if (image.isNull())
        throw std::bad_alloc();
    const int width = picture.info.size.x();
    for (int y = 0; y < size.height(); ++y) {
        const auto [top, bottom] = covered(perCanvas * crop.min().y(), stride.height(), y, picture.info.size.y());
        const float* upper = &picture.values[size_t(top) * width];
        const float* lower = &picture.values[size_t(bottom) * width];
        auto* row = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < size.width(); ++x) {
            const auto [left, right] = covered(perCanvas * crop.min().x(), stride.width(), x, width);
            row[x] = colorOf(stronger(stronger(upper[left], upper[right]), stronger(lower[left], lower[right])));
        }
    }
    return image;
}

QImage colorize(const Picture& picture, const Coloring& coloring)
{
    return colorize(picture, coloring, {Vector2::Zero(), picture.info.canvas.cast<double>()},
                    {picture.info.size.x(), picture.info.size.y()});
}

} // namespace fringelight
