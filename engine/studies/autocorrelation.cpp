#include "engine/studies/autocorrelation.h"

#include "engine/compute/fft.h"

namespace fringelight {

namespace {

/// Between the four nearest pixels, with 0 for those that have no data.
double interpolated(const Picture& picture, const Vector2& point)
{
    const Vector2 corner(std::floor(point.x() - 0.5) + 0.5, std::floor(point.y() - 0.5) + 0.5);
    const auto at = [&](double right, double down) {
        const float value = picture.at(corner + Vector2(right, down));
        return isData(value) ? double(value) : 0.0;
    };
    const Vector2 share = point - corner;
    return std::lerp(std::lerp(at(0, 0), at(1, 0), share.x()), std::lerp(at(0, 1), at(1, 1), share.x()), share.y());
}

} // namespace

Autocorrelation autocorrelationOf(const Experiment& experiment, const Picture& pattern)
{
    constexpr int leastHalf = 128;     // pixels of the result, to either side
    constexpr int mostRim = 512;       // steps of q, likewise
    constexpr double widestSine = 0.9; // of 2θ
    constexpr double margin = 1.2;     // around the autocorrelation, which ends at the sample's size
    const Canvas& canvas = *experiment.canvas;
    const double k = experiment.spectrum.meanK();
    const double widest =
        std::min(experiment.detector->scatteringRange().second / std::numbers::sqrt2, widestSine); // sin 2θ
    const int rim = std::clamp(int(widest / experiment.detector->widestPixelAngle()), 1, mostRim);
    const double step = widest / rim;

    // The pattern on equal steps of q across the beam, rightwards and downwards, faded towards its rim.
    Volume plane({0, -rim, -rim}, {1, 2 * rim + 1, 2 * rim + 1});
    for (int y = -rim; y <= rim; ++y) {
        for (int x = -rim; x <= rim; ++x) {
            const double radius = std::hypot(x, y) / rim;
            const Vector3 ray(-x * step, -y * step, std::sqrt(std::max(1.0 - std::pow(radius * widest, 2), 0.0)));
            for (const Canvas::Pane& pane : canvas.panes)
                if (const std::optional<Vector2> point = pane.pointOf(ray);
                    radius < 1.0 && point && pane.bounds.contains(*point))
                    plane.row(0, y)[x + rim] =
                        float(interpolated(pattern, *point) / std::max(pattern.info.levels.bright, 1e-30) *
                              std::pow(std::cos(pi / 2.0 * radius), 2));
        }
    }

    const double repeatAngstrom = 1.0 / (k * step);
    const double shown = std::clamp(margin * experiment.sample->sizeAngstrom() / repeatAngstrom, 0.01, 0.5);
    const int period = fastLength(std::max(int(leastHalf / shown), 2 * rim + 1));
    const int half = int(shown * period);
    for (const int axis : {1, 2})
        plane = transformed(std::move(plane), axis, period, -half, 2 * half + 1);

    const PixelSize size(2 * half + 1, 2 * half + 1);
    Autocorrelation result{Picture::ofSize(size, {}, {2e-3, 1.0}), (half + 0.5) * repeatAngstrom / period};
    const float middle = std::max(std::abs(plane.row(0, 0)[half]), 1e-30F);
    for (const ComplexFloat value : plane.values)
        result.picture.values.push_back(std::abs(value) / middle);
    return result;
}

Study autocorrelationStudy()
{
    const auto find = [](const Evidence& evidence) {
        if (evidence.experiment.showsField())
            throw NoFinding(
                "The autocorrelation is that of a detector's counts. Show their intensity (view.quantity).");
        return autocorrelationOf(evidence.experiment, *evidence.findings.picture);
    };
    return {.name = "autocorrelation", .title = "Autocorrelation", .form = StudyForm::Image, .start = inOneStep(find)};
}

} // namespace fringelight
