#include "engine/studies/profiles.h"

namespace fringelight {
namespace {

/// A curve with a trace for the simulated picture, and one for the measured if there is one.
Curve curveOfPictures(const Evidence& evidence, Curve curve,
                      const std::function<std::vector<double>(const Picture&)>& read)
{
    const Findings& findings = evidence.findings;
    curve.logarithmic = evidence.experiment.legend.range == Legend::Range::Positive;
    curve.traces.push_back({findings.measured ? comparedNames(findings.isKinematic)[0] : "", read(*findings.picture)});
    if (findings.measured)
        curve.traces.push_back({comparedNames(findings.isKinematic)[1], read(*findings.measured)});
    return curve;
}

Curve lineCut(const Evidence& evidence)
{
    if (!evidence.overlay.cut)
        throw NoFinding("There is no line to plot. Switch on Line cut (overlay.cut).");
    const Experiment& experiment = evidence.experiment;
    const std::array<double, 4>& ends = *evidence.overlay.cut;
    const Vector2 start = experiment.canvas->pointAt(ends[0], ends[1]);
    const Vector2 span = experiment.canvas->pointAt(ends[2], ends[3]) - start;
    const int steps = std::max(int(std::lround(std::max(std::abs(span.x()), std::abs(span.y())))), 1);
    const double length = experiment.fillsPlane()
                              ? (experiment.fromMiddleUm(start + span) - experiment.fromMiddleUm(start)).norm()
                              : std::hypot(span.x(), span.y());
    Curve curve{.xTitle = experiment.fillsPlane() ? "along the line (µm)" : "along the line (pixels)",
                .yTitle = experiment.legend.title};
    for (int i = 0; i <= steps; ++i)
        curve.x.push_back(length * i / steps);
    if (experiment.scene.offers().sines && !span.isZero()) {
        const auto sinesAt = [&](double share) {
            return Vector2(experiment.canvas->rayAt(start + share * span).head<2>());
        };
        curve.xTitle = "sin θ along the line";
        for (int i = 0; i <= steps; ++i)
            curve.x[i] = sinesAt(double(i) / steps).dot((sinesAt(1.0) - sinesAt(0.0)).normalized());
    }
    return curveOfPictures(evidence, curve, [&](const Picture& picture) {
        std::vector<double> values;
        for (int i = 0; i <= steps; ++i) {
            const float value = picture.at(start + span * i / steps);
            values.push_back(isData(value) ? value : NAN);
        }
        return values;
    });
}

/// Calls `visit(point, radius)` for each pixel of the canvas. The radius is 2 sin θ, or on a plane in µm.
template <typename Visit>
void forEachRadius(const Experiment& experiment, Visit visit)
{
    const auto overPixels = [&](const Box2& bounds, auto radiusAt) {
        for (int y = int(bounds.min().y()); y < bounds.max().y(); ++y)
            for (int x = int(bounds.min().x()); x < bounds.max().x(); ++x)
                visit(Vector2(x + 0.5, y + 0.5), radiusAt(Vector2(x + 0.5, y + 0.5)));
    };
    if (experiment.fillsPlane())
        overPixels(experiment.canvas->bounds(),
                   [&](const Vector2& point) { return experiment.fromMiddleUm(point).norm(); });
    for (const Canvas::Pane& pane : experiment.canvas->panes)
        overPixels(pane.bounds, [&](const Vector2& point) { return (pane.rayAt(point) - Vector3::UnitZ()).norm(); });
}

Curve radialAverage(const Evidence& evidence)
{
    constexpr int mostRings = 4096;
    const Experiment& experiment = evidence.experiment;
    const PixelSize size = experiment.canvas->size;
    const std::pair range = experiment.fillsPlane()
                                ? std::pair(0.0, experiment.plane.fromMiddleUm(Vector2::Zero()).norm())
                                : experiment.detector->scatteringRange();
    const int rings = std::clamp(int(0.5 * std::hypot(size.x(), size.y())), 1, mostRings);
    const double step = std::max(range.second - range.first, 1e-12) / rings;
    const LengthUnit unit = experiment.radiation().lengthUnit;
    const double xPerRadius = experiment.fillsPlane() ? 1.0 : unit.angstrom * experiment.spectrum.meanK();
    Curve curve{.xTitle = experiment.fillsPlane() ? "from the middle (µm)"
                                                  : QStringLiteral("|q| = 1/d (%1⁻¹)").arg(unit.name),
                .yTitle = "mean " + experiment.legend.title};
    for (int i = 0; i < rings; ++i)
        curve.x.push_back(xPerRadius * (range.first + (i + 0.5) * step));
    if (experiment.scene.offers().sines) {
        curve.xTitle = "sin θ";
        for (double& x : curve.x)
            x = std::sin(2.0 * std::asin(std::min(x / xPerRadius / 2.0, 1.0)));
    }
    return curveOfPictures(evidence, curve, [&](const Picture& picture) {
        Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(rings);
        Eigen::ArrayXd counts = sums;
        forEachRadius(experiment, [&](const Vector2& point, double radius) {
            if (const float value = picture.at(point); isData(value)) {
                const int ring = int(std::clamp((radius - range.first) / step, 0.0, rings - 1.0));
                sums[ring] += value;
                ++counts[ring];
            }
        });
        sums /= counts;
        return std::vector(sums.begin(), sums.end());
    });
}

} // namespace

Study cutStudy()
{
    return {.name = cutSubject,
            .title = "Line cut",
            .start = inOneStep(lineCut),
            .readsMeasured = true,
            .dependsOn = [](const Overlay& overlay) { return Overlay{.cut = overlay.cut}; }};
}

Study radialStudy()
{
    return {.name = radialSubject, .title = "Radial average", .start = inOneStep(radialAverage), .readsMeasured = true};
}

} // namespace fringelight
