// A pixel is strong if the 3 × 3 around it stand five standard deviations above the background. Strong pixels are then
// flooded from the brightest down, so that spots which touch are parted at the saddle between them.
#include "engine/fit/peaks.h"

#include "engine/base/threads.h"

#include <numeric>

namespace fringelight {
namespace {

/// A sum of n pixels must exceed its background by this. The quanta allow for the tail of Poisson's distribution.
double significantExcess(double sigma, double pixels, double quantum)
{
    return 5.0 * sigma * std::sqrt(pixels) + 4.0 * quantum;
}

/// Of the pixels that are not far above the median.
Eigen::Vector2f tileStatistics(const PanelPixels& pixels, int left, int top, double quantum)
{
    const int right = std::min(left + Backdrop::tileSide, pixels.width);
    const int bottom = std::min(top + Backdrop::tileSide, pixels.height);
    std::vector<float> some;
    for (int s = top; s < bottom; s += 3)
        for (int f = left + s % 2; f < right; f += 4)
            if (pixels.has(f, s))
                some.push_back(pixels.at(f, s));
    if (some.size() < 6)
        return {0.0F, -1.0F};
    const auto median = float(quantile(some, 0.5));
    const auto limit = float(4.5 * (median - quantile(some, 0.16)) + 4.0 * quantum);
    Eigen::Array3f sums = Eigen::Array3f::Zero();
    for (int s = top; s < bottom; s += bottom - top > 16 ? 2 : 1) {
        for (size_t i = size_t(s) * pixels.width + left, end = i + right - left; i < end; ++i) {
            const float excess = pixels.values[i] - median;
            if (pixels.mask[i] == 0 && std::abs(excess) <= limit)
                sums += Eigen::Array3f(1.0F, excess, excess * excess);
        }
    }
    sums /= std::max(sums[0], 1.0F);
    return {median + sums[1], std::sqrt(std::max(sums[2] - sums[1] * sums[1], 0.0F))};
}

struct StrongPixel {
    int f = 0;
    int s = 0;
    float excess = 0.0F;   ///< over the background
    float smoothed = 0.0F; ///< the mean excess of the 3 × 3
    float noise = 0.0F;    ///< of that mean
    bool isAtEdge = false;
};

void addIfStrong(const PanelPixels& pixels, const Backdrop& backdrop, int f, int s, double quantum,
                 std::vector<StrongPixel>& strong)
{
    float sum = 0.0F;
    float count = 0.0F;
    for (int y = s - 1; y <= s + 1; ++y) {
        for (int x = f - 1; x <= f + 1; ++x) {
            if (pixels.has(x, y)) {
                sum += pixels.at(x, y);
                ++count;
            }
        }
    }
    if (const Eigen::Vector2f& tile = backdrop.tileAt(f, s); sum - count * tile[0] < 3.0F * tile[1] * std::sqrt(count))
        return;
    const Eigen::Vector2f ground = backdrop.at(f, s);
    if (const float excess = sum - count * ground[0]; excess > significantExcess(ground[1], count, quantum))
        strong.push_back({f, s, pixels.at(f, s) - ground[0], excess / count,
                          float(std::sqrt(count * ground[1] * ground[1] + quantum * excess) / count), count < 9.0F});
}

/// Row after row.
std::vector<StrongPixel> strongPixels(const PanelPixels& pixels, const Backdrop& backdrop, double quantum)
{
    constexpr int side = Backdrop::tileSide;
    std::vector<std::vector<StrongPixel>> bands((pixels.height + side - 1) / side);
    parallelFor(bands.size(), [&](size_t band) {
        for (int s = int(band) * side; s < std::min(int(band + 1) * side, pixels.height); ++s) {
            for (int left = 0; left < pixels.width; left += side) {
                const Eigen::Vector2f& tile = backdrop.tileAt(left, s);
                const float least = tile[1] < 0.0F ? HUGE_VALF : tile[0] + 2.0F * tile[1] + 0.5F * float(quantum);
                for (int f = left; f < std::min(left + side, pixels.width); ++f)
                    if (pixels.at(f, s) > least && pixels.has(f, s))
                        addIfStrong(pixels, backdrop, f, s, quantum, bands[band]);
            }
        }
    });
    std::vector<StrongPixel> all;
    for (const std::vector<StrongPixel>& band : bands)
        all.insert(all.end(), band.begin(), band.end());
    return all;
}

/// For each strong pixel, the one that is the summit of its spot.
std::vector<size_t> summitsOf(const std::vector<StrongPixel>& strong)
{
    constexpr size_t unreached = SIZE_MAX;
    std::vector<size_t> order(strong.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return strong[i].smoothed; });
    std::vector<size_t> parents(strong.size(), unreached);
    const auto summit = [&](size_t i) {
        while (parents[i] != i)
            i = parents[i] = parents[parents[i]];
        return i;
    };
    const auto place = [](const StrongPixel& pixel) { return std::pair(pixel.s, pixel.f); };
    for (const size_t i : order) {
        throwIfInterrupted();
        const StrongPixel& pixel = strong[i];
        std::vector<size_t> around;
        for (int s = pixel.s - 1; s <= pixel.s + 1; ++s)
            for (size_t j = std::ranges::lower_bound(strong, std::pair(s, pixel.f - 1), {}, place) - strong.begin();
                 j < strong.size() && place(strong[j]) <= std::pair(s, pixel.f + 1); ++j)
                if (parents[j] != unreached)
                    around.push_back(summit(j));
        parents[i] = around.empty() ? i : std::ranges::max(around, {}, [&](size_t j) { return strong[j].smoothed; });
        for (const size_t j : around) // one that hardly rises above this saddle is no spot of its own
            if (strong[j].smoothed - pixel.smoothed < std::max(0.3F * strong[j].smoothed, 2.5F * strong[j].noise))
                parents[j] = parents[i];
    }
    for (size_t i = 0; i < parents.size(); ++i)
        parents[i] = summit(i);
    return parents;
}

/// The median of a circle just outside a spot. It is high on a ring or beside a shadow, which tiles do not follow.
double surroundOf(const PanelPixels& pixels, const Peak& peak)
{
    constexpr int points = 24;
    std::vector<float> values;
    for (int i = 0; i < points; ++i) {
        const Vector2 at =
            peak.position + Eigen::Rotation2Dd(2.0 * pi * i / points) * Vector2(peak.radiusPx + 2.5, 0.0);
        if (pixels.has(int(at.x()), int(at.y())))
            values.push_back(pixels.at(int(at.x()), int(at.y())));
    }
    return quantile(values, 0.5);
}

void addPeaks(const PanelPixels& pixels, const Backdrop& backdrop, size_t panel, double quantum,
              std::vector<Peak>& peaks)
{
    const std::vector<StrongPixel> strong = strongPixels(pixels, backdrop, quantum);
    const std::vector<size_t> summits = summitsOf(strong);
    std::map<size_t, Eigen::Vector4d> sums; // of the excess times f, s and 1, and of the pixels
    for (size_t i = 0; i < strong.size(); ++i) {
        const double excess = std::max(strong[i].excess, 0.0F);
        sums.try_emplace(summits[i], Eigen::Vector4d::Zero()).first->second +=
            Eigen::Vector4d(excess * (strong[i].f + 0.5), excess * (strong[i].s + 0.5), excess, 1.0);
    }
    for (const auto& [summit, sum] : sums) {
        const StrongPixel& top = strong[summit];
        if (top.isAtEdge || !(sum[2] > 0.0))
            continue;
        const Eigen::Vector2f ground = backdrop.at(top.f, top.s);
        const Peak peak{panel, sum.head<2>() / sum[2], sum[2], ground[0], std::sqrt(sum[3] / pi)};
        const double rise = std::max(surroundOf(pixels, peak) - ground[0], 0.0);
        const double sigma = std::sqrt(ground[1] * ground[1] + quantum * rise);
        if (rise < 0.4 * top.smoothed && 9.0 * (top.smoothed - rise) > significantExcess(sigma, 9.0, quantum))
            peaks.push_back(peak);
    }
}

/// One photon, unless the image is in some smaller unit, as a computed one may be.
double quantumOf(const MeasuredImage& image)
{
    constexpr float usualRange = 1000.0F;
    const auto isCount = [](float value) { return value == std::trunc(value); };
    if (std::ranges::any_of(image.photons, [](float value) { return value > usualRange; }) ||
        std::ranges::all_of(image.photons, isCount))
        return 1.0;
    return std::max(std::ranges::max(image.photons), 0.0F) / usualRange;
}

} // namespace

PanelPixels::PanelPixels(const Detector& detector, size_t panel, const std::vector<float>& image,
                         const std::vector<uint8_t>& dead)
    : values(&image[detector.imageStarts()[panel]]), mask(&dead[values - image.data()]),
      width(detector.panels[panel].width), height(detector.panels[panel].height)
{
}

Backdrop::Backdrop(const PanelPixels& pixels, double quantum)
    : m_across((pixels.width + tileSide - 1) / tileSide), m_down((pixels.height + tileSide - 1) / tileSide),
      m_tiles(size_t(m_across) * m_down)
{
    parallelFor(m_down, [&](size_t row) {
        for (int column = 0; column < m_across; ++column)
            m_tiles[row * m_across + column] = tileStatistics(pixels, column * tileSide, int(row) * tileSide, quantum);
    });
}

Eigen::Vector2f Backdrop::at(int f, int s) const
{
    const float x = std::clamp((float(f) + 0.5F) / tileSide - 0.5F, 0.0F, float(m_across - 1));
    const float y = std::clamp((float(s) + 0.5F) / tileSide - 0.5F, 0.0F, float(m_down - 1));
    Eigen::Vector3f sum(0.0F, 0.0F, 1e-9F);
    for (int row = int(y); row <= std::min(int(y) + 1, m_down - 1); ++row)
        for (int column = int(x); column <= std::min(int(x) + 1, m_across - 1); ++column)
            if (const Eigen::Vector2f& tile = m_tiles[size_t(row) * m_across + column]; tile[1] >= 0.0F)
                sum += (1.0F - std::abs(x - float(column))) * (1.0F - std::abs(y - float(row))) * tile.homogeneous();
    return sum.hnormalized();
}

PeakSearch findPeaks(const Detector& detector, const MeasuredImage& image)
{
    const double quantum = quantumOf(image);
    PeakSearch search;
    for (size_t panel = 0; panel < detector.panels.size(); ++panel) {
        const PanelPixels pixels(detector, panel, image.photons, image.mask);
        addPeaks(pixels, search.backdrops.emplace_back(pixels, quantum), panel, quantum, search.peaks);
    }
    std::ranges::stable_sort(search.peaks, std::greater(), &Peak::photons);
    return search;
}

} // namespace fringelight
