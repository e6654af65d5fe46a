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

} // namespace

std::vector<SpotLabel> placeLabels(const Viewport& viewport, const std::vector<Excitation>& excited,
                                   const Overlay& overlay, const QFont& font, OccupiedAreas occupied)
{
    const Experiment& experiment = viewport.experiment;
    const QRectF seen = viewport.seen();
    const double line = QFontMetricsF(font).height();
    const double radius = markRadius * line;
    std::vector<SpotLabel> labels;
    const auto place = [&](const Spot& spot, bool picked) {
        const QPointF point = viewport.toPaper(experiment.canvas->pointOn(spot.panel, spot.position));
        const QRectF mark(point - QPointF(radius, radius), point + QPointF(radius, radius));
        const auto crowds = [&](const SpotLabel& other) { return QLineF(other.spot, point).length() < 3.2 * line; };
        if (!seen.contains(mark) || std::ranges::any_of(labels, crowds) || (!picked && !occupied.isFree(mark)))
            return;
        const QSizeF size = tagSize(font, indicesText(spot.hkl));
        for (const QPointF& side : {QPointF(0, -1), QPointF(0, 1), QPointF(1, 0), QPointF(-1, 0)}) {
            QRectF tag({}, size);
            tag.moveCenter(point + QPointF(side.x() * (size.width() / 2.0 + 1.2 * radius),
                                           side.y() * (line / 2.0 + 1.2 * radius)));
            if (seen.contains(tag) && occupied.isFree(tag)) {
                labels.push_back({spot.hkl, point, tag, picked});
                occupied.rects.insert(occupied.rects.end(), {tag.adjusted(-radius, 0.0, radius, 0.0), mark});
                return;
            }
        }
    };
    if (overlay.spot)
        for (const Spot& spot : pickedSpots(experiment, excited, Miller(overlay.spot->data())))
            place(spot, true);
    if (!overlay.labels)
        return labels;

    std::vector<Spot> spots = landedSpots(*experiment.detector, excited);
    std::ranges::stable_sort(spots, std::greater(), [](const Spot& spot) { return float(spot.strength); });
    const double most = std::min(seen.width() * seen.height() / (24.0 * line * line), 200.0);
    for (const Spot& spot : spots) {
        if (double(labels.size()) >= most)
            break;
        const Vector3 inLab = experiment.detector->panels[spot.panel].toLab() * spot.position.homogeneous();
        if (inLab.head<2>().norm() >= experiment.detector->beamStopMm)
            place(spot, false);
    }
    return labels;
}

} // namespace fringelight
