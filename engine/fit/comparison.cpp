#include "engine/fit/comparison.h"

namespace fringelight {
namespace {

constexpr float anscombeOffset = 0.375F;

struct Moments {
    double photons = 0.0;
    Vector2 center;
    Eigen::Matrix2d spread = Eigen::Matrix2d::Zero();
};

/// Within a soft window of twice the spot's radius, which follows the centroid.
Moments momentsAt(const PanelPixels& pixels, const Peak& peak, double background)
{
    const double radius = 2.0 * peak.radiusPx + 2.0;
    Moments moments{.center = peak.position};
    for (int round = 0; round < 3; ++round) {
        Matrix3 sums = Matrix3::Zero();
        for (int s = int(moments.center.y() - radius); s <= moments.center.y() + radius; ++s) {
            for (int f = int(moments.center.x() - radius); f <= moments.center.x() + radius; ++f) {
                const Vector3 offset = (Vector2(f + 0.5, s + 0.5) - moments.center).homogeneous();
                if (const double window = 1.0 - offset.head<2>().squaredNorm() / (radius * radius);
                    window > 0.0 && pixels.has(f, s))
                    sums += window * (pixels.at(f, s) - background) * offset * offset.transpose();
            }
        }
        const Vector2 shift = sums.col(2).hnormalized();
        if (!(sums(2, 2) > 0.0 && shift.norm() < radius))
            break;
        moments = {sums(2, 2), moments.center + shift,
                   sums.topLeftCorner<2, 2>() / sums(2, 2) - shift * shift.transpose()};
    }
    return moments;
}

/// Of each spot, in the measured image or else in the simulated one.
std::vector<Moments> momentsOf(const Detector& detector, const MeasuredImage& measured, const std::vector<Peak>& peaks,
                               const std::vector<float>* simulated = nullptr)
{
    std::vector<Moments> all;
    all.reserve(peaks.size());
    for (const Peak& peak : peaks)
        all.push_back(
            momentsAt({detector, peak.panel, simulated != nullptr ? *simulated : measured.photons, measured.mask}, peak,
                      simulated != nullptr ? 0.0 : peak.background));
    return all;
}

Vector2 widthsOf(const Moments& moments, const Panel& panel)
{
    const Vector3 place = panel.toLab() * moments.center.homogeneous();
    const Vector3 around = Vector3::UnitZ().cross(place);
    const Vector2 along = Vector2(around.dot(panel.fastMm), around.dot(panel.slowMm)).normalized();
    const Vector2 away(along.y(), -along.x());
    return Vector2(away.dot(moments.spread * away), along.dot(moments.spread * along)).cwiseMax(0.0).cwiseSqrt();
}

} // namespace

Comparison widthsOfSpots(const Setup& setup, const Measurement& measurement, const std::vector<Peak>& peaks)
{
    static constexpr double outlierPx = 0.3; // beyond which a residual counts less than by its square
    return [&image = measurement.image, detector = setup.detector, peaks,
            measured = momentsOf(*setup.detector, measurement.image, peaks)](const std::vector<float>& simulated) {
        const std::vector<Moments> moments = momentsOf(*detector, image, peaks, &simulated);
        Eigen::VectorXf residuals(2 * peaks.size());
        for (Eigen::Index i = 0; i < std::ssize(peaks); ++i) {
            const Panel& panel = detector->panels[peaks[i].panel];
            const Eigen::Array2d miss = widthsOf(moments[i], panel) - widthsOf(measured[i], panel);
            residuals.segment<2>(2 * i) = (miss / (1.0 + miss.abs() / outlierPx).sqrt()).cast<float>();
        }
        return residuals;
    };
}

std::pair<double, double> brightnessRatio(const Setup& setup, const Measurement& measurement,
                                          const std::vector<Peak>& peaks, const std::vector<float>& simulated)
{
    const auto rootsOf = [&](const std::vector<float>* image) {
        Eigen::ArrayXd roots(peaks.size());
        std::ranges::transform(momentsOf(*setup.detector, measurement.image, peaks, image), roots.begin(),
                               [](const Moments& moments) { return std::sqrt(moments.photons); });
        return roots;
    };
    const Eigen::ArrayXd measured = rootsOf(nullptr);
    const Eigen::ArrayXd computed = rootsOf(&simulated);
    const double ratio = measured.sum() / computed.sum();
    return {ratio * ratio, 2.0 * (measured - ratio * computed).matrix().norm() / measured.sum()};
}

std::vector<double> centroidMisses(const Setup& setup, const Measurement& measurement, const std::vector<Peak>& peaks,
                                   const std::vector<float>& simulated)
{
    const std::vector<Moments> measured = momentsOf(*setup.detector, measurement.image, peaks);
    std::vector<double> misses;
    for (size_t i = 0; const Moments& moments : momentsOf(*setup.detector, measurement.image, peaks, &simulated)) {
        if (const double miss = (moments.center - measured[i].center).norm();
            moments.photons > 0.0 && miss < peaks[i].radiusPx)
            misses.push_back(miss);
        ++i;
    }
    return misses;
}

PixelComparison::PixelComparison(const Setup& setup, const Measurement& measurement)
{
    const Detector& detector = *setup.detector;
    const Matrix3 toIndices = setup.latticeInLab();
    std::map<std::array<int, 3>, uint32_t> numbers;
    std::vector<float> background;
    for (size_t panel = 0; panel < detector.panels.size(); ++panel) {
        const PanelPixels pixels(detector, panel, measurement.image.photons, measurement.image.mask);
        for (int s = 0; s < pixels.height; ++s) {
            for (int f = 0; f < pixels.width; ++f) {
                const Miller hkl =
                    (toIndices * setup.qOf(detector.panels[panel].at(f + 0.5, s + 0.5))).array().round().cast<int>();
                if (!pixels.has(f, s) || hkl.isZero()) // around the beam there is more than the crystal
                    continue;
                m_places.push_back(&pixels.values[size_t(s) * pixels.width + f] - measurement.image.photons.data());
                m_reflections.push_back(
                    numbers.try_emplace({hkl[0], hkl[1], hkl[2]}, uint32_t(numbers.size())).first->second);
                background.push_back(std::max(measurement.backdrops[panel].at(f, s)[0], 0.0F));
            }
        }
    }
    m_background = Eigen::ArrayXf::Map(background.data(), std::ssize(background));
    m_roots.resize(m_background.size());
    m_photons.resize(numbers.size());
    for (Eigen::Index i = 0; i < m_roots.size(); ++i) {
        const float photons = std::max(measurement.image.photons[m_places[i]], 0.0F);
        m_roots[i] = std::sqrt(photons + anscombeOffset);
        m_photons[m_reflections[i]] += photons - m_background[i];
    }
}

Eigen::VectorXf PixelComparison::operator()(const std::vector<float>& simulated) const
{
    std::vector<double> scales(m_photons.size(), 1e-300);
    for (size_t i = 0; i < m_places.size(); ++i)
        scales[m_reflections[i]] += simulated[m_places[i]];
    std::ranges::transform(m_photons, scales, scales.begin(),
                           [](double photons, double sum) { return std::max(photons, 0.0) / sum; });
    Eigen::ArrayXf model(m_roots.size());
    for (Eigen::Index i = 0; i < model.size(); ++i)
        model[i] = float(scales[m_reflections[i]] * simulated[m_places[i]]);
    return (model + m_background + anscombeOffset).sqrt() - m_roots;
}

double PixelComparison::explainedShare(const Eigen::VectorXf& residuals) const
{
    constexpr float outstanding = 2.0F; // four standard deviations
    constexpr double leastSignal = 100.0;
    constexpr int leastReflections = 4;
    std::vector<Vector2> sums(m_photons.size(), Vector2::Zero());
    for (Eigen::Index i = 0; i < m_roots.size(); ++i)
        if (const float signal = m_roots[i] - std::sqrt(m_background[i] + anscombeOffset); signal > outstanding)
            sums[m_reflections[i]] += Vector2(residuals[i] * residuals[i], signal * signal);
    std::erase_if(sums, [](const Vector2& sum) { return sum[1] < leastSignal; });
    double lost = 0.0;
    for (const Vector2& sum : sums)
        lost += 1.0 - std::min(sum[0] / sum[1], 1.0);
    return std::ssize(sums) < leastReflections ? 0.0 : lost / double(sums.size());
}

} // namespace fringelight
