#include "app/figure/ewalddrawing.h"

#include "app/figure/orthographicview.h"
#include "engine/structure/structurefactors.h"

#include "engine/studies/spots.h"

namespace fringelight {
namespace {

constexpr double mostDots = 500.0;

/// The whole sphere is shown if the detector sees a good part of it, and else the cap that it sees.
OrthographicView ewaldView(const Experiment& experiment, const View& view, const QRectF& area)
{
    const double k = experiment.spectrum.highestK();
    const double qMax = experiment.qRange().second;
    const double radius = (qMax > 0.6 * k ? 1.3 * k : 1.1 * qMax) / view.ewaldZoom;
    const double behind = radius > k ? 0.8 * k : 0.2 * radius;
    return {view, area, -behind * Vector3::UnitZ(), radius};
}

/// The point of the sphere that scatters through 2θ, at an azimuth from +y.
Vector3 onSphere(double k, double twoTheta, double azimuth)
{
    return k * Vector3(std::sin(twoTheta) * std::sin(azimuth), std::sin(twoTheta) * std::cos(azimuth),
                       std::cos(twoTheta) - 1.0);
}

/// A great circle through the origin, as far as `qMax` from there on either side.
std::vector<Vector3> meridian(double k, double qMax, double azimuth)
{
    constexpr int steps = 36;
    const double widest = 2.0 * std::asin(std::min(qMax / (2.0 * k), 1.0));
    std::vector<Vector3> points;
    for (int i = -steps; i <= steps; ++i)
        points.push_back(onSphere(k, widest * i / steps, azimuth));
    return points;
}

void addShell(OrthographicView& space, const Experiment& experiment, double qMax, const PenColors& colors)
{
    const Spectrum& spectrum = experiment.spectrum;
    const double k = spectrum.meanK();
    if (qMax >= 2.0 * k)
        space.addDot(-k * Vector3::UnitZ(), k * space.scale(), faded(colors.warm, 0.07), faded(colors.warm, 0.3));
    const double seen = 2.0 * std::asin(std::min(experiment.detector->scatteringRange().second / 2.0, 1.0));
    for (const double twoTheta : {seen / 2.0, seen})
        space.addLine(
            circlePoints(k * (std::cos(twoTheta) - 1.0) * Vector3::UnitZ(), Vector3::UnitZ(), k * std::sin(twoTheta)),
            faded(colors.warm, 0.35));
    space.addLine(meridian(k, qMax, pi / 2.0), faded(colors.warm, 0.35));

    // The shell is shown where the upright plane through the beam cuts it.
    std::vector<Vector3> crescent = meridian(spectrum.highestK(), qMax, 0.0);
    const std::vector<Vector3> inner = meridian(spectrum.lowestK(), qMax, 0.0);
    space.addLine(crescent, colors.warm);
    space.addLine(inner, colors.warm);
    crescent.insert(crescent.end(), inner.rbegin(), inner.rend());
    space.addFace(crescent, faded(colors.warm, 0.3));

    const Vector3 tail = -std::min(k, qMax) * Vector3::UnitZ();
    space.addArrow(tail, Vector3::Zero(), colors.warm, 2.0);
    space.addText(0.55 * tail, "beam", colors.warm, {0.0, 0.9});
}

/// All points if they are few; else those in the upright plane through the beam, and of those the inner ones.
void addLattice(OrthographicView& space, const Experiment& experiment, double qMax, double line,
                const PenColors& colors)
{
    const Matrix3 toQ = experiment.latticeInLab().inverse();
    const double spacing = std::cbrt(std::abs(toQ.determinant()));
    qMax = std::min({qMax, detectedQMax(experiment), 20.0 * spacing});
    const double depth = std::max(mostDots * std::pow(spacing, 3) / (2.0 * pi * qMax * qMax), spacing / 2.0);
    const double radius = std::clamp(0.06 * spacing * space.scale(), 0.05 * line, 0.13 * line);
    const Miller highest = highestIndices(experiment.structureFactors().cell, qMax).cwiseMin(60.0).cast<int>();
    forEachIndex(-highest, highest, [&](const Miller& hkl) {
        const Vector3 q = toQ * hkl.cast<double>();
        if (std::abs(q.x()) <= depth && q.norm() <= qMax && space.holds(q) &&
            experiment.structureFactors().intensity(hkl) > 0.0)
            space.addDot(q, radius, faded(colors.cool, 0.55 + 0.35 * space.towardsEye().dot(q) / qMax));
    });
}

/// The strongest of the excited reflections.
std::vector<Excitation> litReflections(const Findings& findings)
{
    const auto* excited = findings.get<Excitations>(excitedSubject);
    if (excited == nullptr)
        return {};
    std::vector<Excitation> lit(std::min(excited->size(), size_t(300)));
    std::ranges::partial_sort_copy(*excited, lit, std::greater(), &Excitation::strength, &Excitation::strength);
    return lit;
}

void addPicked(OrthographicView& space, const Experiment& experiment, const Miller& hkl, double radius, double line,
               const PenColors& colors)
{
    const Spectrum& spectrum = experiment.spectrum;
    const Vector3 q = experiment.latticeInLab().inverse() * hkl.cast<double>();
    const double k = std::clamp(braggK(q), spectrum.lowestK(), spectrum.highestK());
    const Vector3 center = -k * Vector3::UnitZ();
    const Vector3 ray = (q - center).normalized();
    space.addArrow(center + std::max(k - 0.9 * radius, 0.0) * ray, center + k * ray, colors.pick, 2.0);
    space.addLine({Vector3::Zero(), q}, colors.pick);
    space.addDot(q, 0.36 * line, Qt::transparent, colors.pick);
    space.addText(q, indicesLabel(hkl), colors.pick, {0.6, q.y() < 0.0 ? 1.0 : -1.0});
}

} // namespace

Handles paintEwald(QPainter& painter, const QRectF& area, const Findings& findings, const Scene& scene,
                   const PenColors& colors)
{
    const Experiment& experiment = *findings.frame.experiment;
    const double line = lineHeight(painter);
    OrthographicView space = ewaldView(experiment, scene.look.view, area);
    const double radius = std::min(area.width(), area.height()) / (2.0 * space.scale());
    addShell(space, experiment,
             radius > experiment.spectrum.lowestK() ? 2.0 * experiment.spectrum.highestK() : 0.9 * radius, colors);
    Handles handles;
    space.addDot(Vector3::Zero(), 0.16 * line, colors.text);
    if (experiment.scene.offers().spots()) {
        addLattice(space, experiment, 1.3 * radius, line, colors);
        const std::vector<Excitation> lit = litReflections(findings);
        for (const Excitation& each : lit) {
            if (const Vector3 q = experiment.latticeInLab().inverse() * each.hkl.cast<double>(); space.holds(q)) {
                space.addDot(q, (lit.size() > 100 ? 0.1 : 0.19) * line, colors.warm);
                handles.push_back({space.project(q), line, each.hkl});
            }
        }
        if (scene.look.overlay.spot)
            addPicked(space, experiment, Miller(scene.look.overlay.spot->data()), radius, line, colors);
    }
    space.paint(painter);
    return handles;
}

} // namespace fringelight
