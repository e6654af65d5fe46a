#include "app/figure/labels.h"

#include "engine/studies/alignment.h"

namespace fringelight {
namespace {

/// Where a reflection's spot would be if it were in diffraction.
std::vector<Spot> pickedSpots(const Experiment& experiment, const std::vector<Excitation>& excited, const Miller& hkl)
{
    const auto found = std::ranges::find(excited, hkl, &Excitation::hkl);
    const Vector3 ray =
        experiment.latticeInLab().inverse() * hkl.cast<double>() + experiment.spectrum.meanK() * Vector3::UnitZ();
    return landedSpots(*experiment.detector, {found != excited.end() ? *found : Excitation{hkl, ray}});
}

/// A thin crystal's reflections are rods, and those along the beam pass through the direct beam's own spot.
bool hidesInBeam(const Experiment& experiment, const Miller& hkl)
{
    const Vector3 q = experiment.latticeInLab().inverse() * hkl.cast<double>();
    const double halfwayToNeighbor = experiment.latticeInLab().inverse().colwise().norm().minCoeff() / 2.0;
    return !hkl.isZero() && q.z() > -experiment.spectrum.lowestK() &&
           q.head<2>().norm() < std::min(peakAxes(experiment).topRows<2>().norm(), halfwayToNeighbor);
}

} // namespace

std::vector<SpotLabel> placeLabels(const Viewport& viewport, const std::vector<Excitation>& excited,
                                   const Overlay& overlay, const QFont& font, OccupiedAreas occupied)
{
    const Experiment& experiment = viewport.experiment;
    const QRectF seen = viewport.seen();
    const double line = QFontMetricsF(font).height();
    const auto most = size_t(std::min(seen.width() * seen.height() / (18.0 * line * line), 200.0));
    const double perRadian = viewport.scale() / experiment.detector->widestPixelAngle();
    const auto markOf = [&](const Spot& spot) { // about as wide as its central peak
        const double radius = std::clamp(0.3 * perRadian * spotRadius(experiment, spot.hkl), 0.3 * line, 1.5 * line);
        const QPointF point = viewport.toPaper(experiment.canvas->pointOn(spot.panel, spot.position));
        return QRectF(point - QPointF(radius, radius), point + QPointF(radius, radius));
    };
    std::vector<Spot> spots = landedSpots(*experiment.detector, excited);
    std::erase_if(spots, [&](const Spot& spot) { return hidesInBeam(experiment, spot.hkl); });
    std::ranges::stable_sort(spots, std::greater(), [](const Spot& spot) { return float(spot.strength); });
    OccupiedAreas strong;
    for (auto spot = spots.begin(); spot != spots.end() && strong.rects.size() < 4 * most; ++spot)
        if (const QRectF mark = markOf(*spot); seen.intersects(mark))
            strong.rects.push_back(mark.marginsRemoved(QMarginsF() + 0.2 * mark.width()));

    std::vector<SpotLabel> labels;
    const auto place = [&](const Spot& spot, bool picked) {
        const QRectF mark = markOf(spot);
        const double radius = mark.width() / 2.0;
        const auto crowds = [&](const SpotLabel& other) {
            return QLineF(other.spot, mark.center()).length() < 2.4 * line;
        };
        if (!seen.contains(mark) || std::ranges::any_of(labels, crowds) || (!picked && !occupied.isFree(mark)))
            return;
        const QSizeF size = tagSize(font, indicesLabel(spot.hkl));
        for (const bool sparesSpots : {true, !picked}) {
            for (const QPointF& side : {QPointF(0, -1), QPointF(0, 1), QPointF(1, 0), QPointF(-1, 0)}) {
                QRectF tag({}, size);
                tag.moveCenter(mark.center() + QPointF(side.x() * (size.width() / 2.0 + 1.05 * radius),
                                                       side.y() * (line / 2.0 + 1.05 * radius)));
                if (seen.contains(tag) && occupied.isFree(tag) && (!sparesSpots || strong.isFree(tag))) {
                    labels.push_back({spot.hkl, mark.center(), radius, tag, picked});
                    occupied.rects.insert(occupied.rects.end(),
                                          {tag.adjusted(-0.2 * line, 0.0, 0.2 * line, 0.0), mark});
                    return;
                }
            }
        }
    };
    if (overlay.spot)
        for (const Spot& spot : pickedSpots(experiment, excited, Miller(overlay.spot->data())))
            place(spot, true);
    for (auto spot = spots.begin(); overlay.labels && spot != spots.end() && labels.size() < most; ++spot) {
        const Vector3 inLab = experiment.detector->panels[spot->panel].toLab() * spot->position.homogeneous();
        if (inLab.head<2>().norm() >= experiment.detector->beamStopMm)
            place(*spot, false);
    }
    return labels;
}

} // namespace fringelight
