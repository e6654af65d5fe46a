// All is done in the root of the counts, whose noise is ½ in each pixel.
#include "engine/fit/discfinder.h"

#include "engine/base/error.h"

#include <Eigen/Cholesky>

namespace fringelight {
namespace {

constexpr int rimPoints = 32;

Vector2 towardsRim(int i)
{
    return {std::cos(2.0 * pi * i / rimPoints), std::sin(2.0 * pi * i / rimPoints)};
}

/// At each place, the median fall across a rim around it. A rim that only touches another disc has none.
Eigen::ArrayXXf rimFalls(const Eigen::ArrayXXf& roots, double radius)
{
    std::vector<std::array<Eigen::Array2i, 2>> pairs;
    pairs.reserve(rimPoints);
    for (int i = 0; i < rimPoints; ++i)
        pairs.push_back({((radius - 1.2) * towardsRim(i)).array().round().cast<int>(),
                         ((radius + 1.2) * towardsRim(i)).array().round().cast<int>()});
    Eigen::ArrayXXf falls = Eigen::ArrayXXf::Zero(roots.rows(), roots.cols());
    const int margin = int(radius) + 3;
    std::vector<float> around;
    for (int s = margin; s < roots.cols() - margin; ++s) {
        throwIfInterrupted();
        for (int f = margin; f < roots.rows() - margin; ++f) {
            around.clear();
            for (const auto& [inner, outer] : pairs)
                if (const float fall = roots(f + inner[0], s + inner[1]) - roots(f + outer[0], s + outer[1]);
                    !std::isnan(fall))
                    around.push_back(fall);
            falls(f, s) = 2 * around.size() > rimPoints ? float(quantile(around, 0.4)) : 0.0F;
        }
    }
    return falls;
}

/// The centre of a circle through the places where the counts fall most steeply, up to `doubt` from the given rim.
Vector2 centerOfRim(const PanelPixels& pixels, const Vector2& center, double radius, double doubt)
{
    std::vector<Vector2> edges(rimPoints, Vector2::Zero()); // each one's offset, and its steepness
    std::vector<double> steepness;
    for (int i = 0; Vector2 & edge : edges) {
        const auto rootAt = [&, way = towardsRim(i++)](double offset) {
            return std::sqrt(std::max(meanAround(pixels, center + (radius + offset) * way, 1.0), 0.0));
        };
        for (int step = 0; step <= 16; ++step) {
            const double offset = doubt * (step / 8.0 - 1.0);
            const double fall = std::max(rootAt(offset - 0.7) - rootAt(offset + 0.7), 0.0);
            edge += std::isnan(fall) ? Vector2(0.0, 0.0) : std::pow(fall, 3) * Vector2(offset, 1.0);
        }
        steepness.push_back(edge.y());
    }
    const double usual = quantile(steepness, 0.5);
    Matrix3 normal = 1e-6 * Matrix3::Identity();
    Vector3 pull = Vector3::Zero();
    for (int i = 0; const Vector2& edge : edges) {
        const Vector3 row = towardsRim(i++).homogeneous();
        const double weight = edge.y() > 0.0 ? std::min(edge.y() / usual, 1.0) : 0.0;
        normal += weight * row * row.transpose();
        pull += weight > 0.0 ? Vector3(weight * edge.x() / edge.y() * row) : Vector3::Zero();
    }
    return center + normal.ldlt().solve(pull).head<2>();
}

} // namespace

double meanAround(const PanelPixels& pixels, const Vector2& point, double half)
{
    const auto overlap = [half](double middle, int pixel) {
        return std::min(middle + half, pixel + 1.0) - std::max<double>(middle - half, pixel);
    };
    Vector2 sums = Vector2::Zero();
    for (auto s = int(std::floor(point.y() - half)); s < point.y() + half; ++s)
        for (auto f = int(std::floor(point.x() - half)); f < point.x() + half; ++f)
            if (pixels.has(f, s))
                sums += overlap(point.x(), f) * overlap(point.y(), s) * Vector2(pixels.at(f, s), 1.0);
    return sums[0] / sums[1];
}

std::vector<Peak> findDiscs(const Detector& detector, const MeasuredImage& image, double cone)
{
    constexpr double binnedRadius = 8.0;
    std::vector<Peak> discs;
    for (size_t panel = 0; panel < detector.panels.size(); ++panel) {
        const PanelPixels pixels(detector, panel, image.photons, image.mask);
        const double radius = discRadiusPx(detector.panels[panel], cone);
        const int binning = std::max(int(radius / binnedRadius), 1);
        const auto placeOf = [&](Eigen::Index f, Eigen::Index s) {
            return Vector2(binning * Vector2(double(f) + 0.5, double(s) + 0.5));
        };
        const Eigen::ArrayXXf roots = Eigen::ArrayXXf::NullaryExpr(
            pixels.width / binning, pixels.height / binning, [&](Eigen::Index f, Eigen::Index s) {
                return float(std::sqrt(std::max(meanAround(pixels, placeOf(f, s), binning / 2.0), 0.0)));
            });
        Eigen::ArrayXXf falls = rimFalls(roots, radius / binning);
        if (falls.size() == 0)
            continue;
        const double least = std::max(std::min(1.0 / binning, 0.08 * falls.maxCoeff()), 0.03 * falls.maxCoeff());
        const auto near = Eigen::Index(radius / binning) / 2 + 1;
        for (Eigen::Index f = 0, s = 0; falls.maxCoeff(&f, &s) > least && discs.size() < 300;) {
            falls.block(f - near, s - near, 2 * near + 1, 2 * near + 1).setZero();
            const Vector2 center = centerOfRim(pixels, centerOfRim(pixels, placeOf(f, s), radius, 2.0 * binning),
                                               radius, std::max(0.7 * binning, 2.0));
            const double mean = meanAround(pixels, center, 0.7 * radius);
            if (mean > 0.0 && (center - placeOf(f, s)).norm() < radius / 2.0)
                discs.push_back({.panel = panel,
                                 .position = center,
                                 .photons = pi * radius * radius * mean,
                                 .radiusPx = std::max(radius / 10.0, 1.0)});
        }
    }
    std::ranges::stable_sort(discs, std::greater(), &Peak::photons);
    return discs;
}

} // namespace fringelight
