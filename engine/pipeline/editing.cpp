#include "engine/pipeline/editing.h"

#include "engine/base/text.h"
#include "engine/base/units.h"
#include "engine/samples/kind.h"
#include "engine/scene/series.h"

namespace fringelight {
namespace {

QString qualityWords(double tolerance)
{
    if (tolerance > 0.03)
        return "draft quality";
    return tolerance < 0.004 ? "publication quality" : "screen quality";
}

/// From the present value to the slider's end.
void completeSweep(Scene& scene)
{
    const SweptPart part = sweptPart(scene.series.sweep);
    const Parameter& row = part.row;
    const double first = part.get(scene).value_or(std::max(row.slider.low, row.limits.low));
    scene.series.sweepRange = {first, row.slider.low == row.slider.high ? first : row.slider.high};
    scene.series.sweepLogarithmic = row.logarithmic && first > 0.0;
}

std::optional<std::array<double, 2>> sliderRange(const QString& name)
{
    if (name.isEmpty())
        return std::nullopt;
    const Range slider = sweptPart(name).row.slider;
    return {{slider.low, slider.high}};
}

} // namespace

Captions captionsOf(const Experiment& experiment)
{
    const double k = experiment.spectrum.meanK();
    const LengthUnit unit = experiment.radiation().lengthUnit;
    const Detector& detector = *experiment.detector;
    QString distance =
        "reaches " + roundedText(1.0 / (unit.angstrom * k * detector.scatteringRange().second), 3) + ' ' + unit.name;
    if (experiment.sample->lattice() == nullptr)
        distance += " · " +
                    roundedText(1.0 / (experiment.sample->sizeAngstrom() * k * detector.widestPixelAngle()), 2) +
                    " pixels a speckle";
    Captions captions = kindOf(experiment.scene).captions(experiment);
    captions.insert(
        {{"sampling.tolerance", qualityWords(experiment.sampling.tolerance)}, {"detector.distance_mm", distance}});
    for (const Parameter& row : parameters())
        if (row.isFile() && !row.isLook())
            captions.try_emplace(row.key, valueOr(experiment.understood, row.key));
    return captions;
}

QStringList filesUnderstood(const Experiment& experiment)
{
    QStringList lines;
    for (const Parameter& row : parameters())
        if (QString text = valueOr(experiment.understood, row.key); !text.isEmpty())
            if (const QString path = Coding<QString>::decode(row.field.get(experiment.scene));
                !path.isEmpty() && !isBuiltin(path))
                lines << sourceName(path) + ": " + text.replace("\n", " · ");
    return lines;
}

Scene suggestions(const Experiment& experiment)
{
    constexpr double daylightKelvin = 6500.0;
    Scene scene;
    kindOf(experiment.scene).suggest(experiment, scene);
    Physics& physics = scene.physics;
    physics.beam.energyEv = roundedTo(experiment.nominalEnergyEv, 6);
    physics.beam.wavelengthNm = roundedTo(wavelengthNm(experiment.spectrum.meanK()), 3);
    physics.beam.whiteKelvin = daylightKelvin;
    physics.orientation.zoneAxis = {0, 0, 1};
    physics.orientation.diffracting = {1, 1, 1};
    physics.beam.verticalDivergenceMrad = experiment.beam.divergenceMrad;
    physics.detector.sensorMm = experiment.path.sensor.value_or(Sensor()).thicknessMm;
    physics.beam.wavelengthAngstrom = 1.0 / experiment.radiation().kOf(experiment.nominalEnergyEv);
    // The distance and the centre are of the detector before it is shifted, tilted and swung.
    const DetectorSettings& placed = experiment.scene.physics.detector;
    physics.detector.distanceMm =
        roundedTo(std::max(std::abs(placed.distanceMm.value_or(experiment.unplaced.distanceMm)), 1.0), 7);
    physics.detector.beamCenterPx = placed.beamCenterPx.value_or(experiment.unplaced.beamCenterPx);
    return scene;
}

void completeEdit(Scene& scene, const Parameter& edited, const Scene& suggested)
{
    constexpr double usualScanStepDeg = 0.5;
    Physics& physics = scene.physics;
    if (!physics.beam.hasSpectrum() && (physics.detector.geometry.isEmpty() || edited.group == "color"))
        (scene.isOptical() ? physics.beam.wavelengthNm : physics.beam.energyEv) =
            scene.isOptical() ? suggested.physics.beam.wavelengthNm : suggested.physics.beam.energyEv;
    if (edited.key == "beam.white_kelvin" && physics.beam.whiteKelvin && !physics.beam.radiation->isVector)
        scene.look.view.aspect.trueColor = true;
    if (edited.key == "orientation.zone_axis" && physics.orientation.zoneAxis)
        physics.orientation.quaternion = Orientation().quaternion;
    if (physics.detector.isSimple() && !physics.detector.distanceMm)
        physics.detector.distanceMm = suggested.physics.detector.distanceMm;
    if (edited.key == "series.orientation" && scene.series.orientation == SeriesOrientation::Scan &&
        physics.goniometer.rangeDeg == 0.0)
        physics.goniometer.rangeDeg = usualScanStepDeg;
    if (edited.key == "beam.anode" && physics.beam.anode)
        physics.beam.polarization = 0.0;
    if (edited.group == "color" && !physics.beam.anode) {
        physics.beam.tubeKv.reset();
        physics.beam.filter.reset();
        physics.beam.filterUm = Beam().filterUm;
    }
    if (edited.key == "series.sweep" && !scene.series.sweep.isEmpty())
        completeSweep(scene);
    Lesson& lesson = scene.look.lesson;
    if (edited.key == "lesson.slider")
        lesson.range = sliderRange(lesson.slider);
    if (edited.key == "lesson.second_slider")
        lesson.secondRange = sliderRange(lesson.secondSlider);
    if (QStringList{"view.plane", "view.contrast", "view.quantity", "view.component", "view.true_color"}.contains(
            edited.key))
        scene.look.view.rangePhotons.reset();
    kindOf(scene).completeEdit(scene, edited, suggested);
}

} // namespace fringelight
