// A DIALS experiment list (.expt), in the JSON of dxtbx 3. DIALS's frame is diag(−1, 1, −1) times ours.
#include "engine/io/nexusinstrument.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace fringelight {
namespace {

QJsonArray inDials(const Vector3& v)
{
    return {-v.x(), v.y(), -v.z()};
}

/// Its fraction is the share of the intensity whose field is at right angles to its normal.
QJsonObject dialsBeam(const Instrument& given)
{
    const Beam& beam = given.scene.physics.beam;
    const double angle = beam.polarizationAngleDeg * degree;
    return {{"direction", inDials(-Vector3::UnitZ())},
            {"wavelength", 1.0 / given.spectrum.meanK()},
            {"probe", beam.radiation->probe},
            {"divergence", 0.0},
            {"sigma_divergence", 0.0},
            {"polarization_normal", inDials({-std::sin(angle), std::cos(angle), 0.0})},
            {"polarization_fraction", (1.0 + beam.degreeOfPolarization()) / 2.0},
            {"flux", 0.0},
            {"transmission", 1.0}};
}

QJsonObject dialsPanel(const Instrument& given, const Panel& panel)
{
    const Sensor sensor = given.sensor.value_or(Sensor());
    const double mu =
        FlightPath{.sensor = given.sensor}.sensorPerMm(*given.scene.physics.beam.radiation, given.spectrum.meanK());
    const double saturation = std::ceil(given.scene.exposure.saturationPhotons.value_or(INT32_MAX));
    return {{"name", panel.name},
            {"type", "SENSOR_PAD"},
            {"fast_axis", inDials(panel.fastMm.normalized())},
            {"slow_axis", inDials(panel.slowMm.normalized())},
            {"origin", inDials(panel.cornerMm)},
            {"raw_image_offset", QJsonArray{0, 0}},
            {"image_size", QJsonArray{panel.width, panel.height}},
            {"pixel_size", QJsonArray{panel.fastMm.norm(), panel.slowMm.norm()}},
            {"trusted_range", QJsonArray{-1.0, saturation - 1.0}},
            {"thickness", sensor.thicknessMm},
            {"material", formulaOf(sensor.material)},
            {"mu", mu},
            {"gain", 1.0},
            {"pedestal", 0.0},
            {"px_mm_strategy",
             QJsonObject{{"type", given.sensor ? "ParallaxCorrectedPxMmStrategy" : "SimplePxMmStrategy"}}}};
}

QJsonArray filled(int count, const std::function<QJsonValue(int)>& item)
{
    QJsonArray array;
    for (int i = 0; i < count; ++i)
        array << item(i);
    return array;
}

/// All frames as one experiment.
void addScan(QJsonObject& list, const Goniometer& goniometer, int frames, const QString& imagePath)
{
    const QJsonArray identity{1, 0, 0, 0, 1, 0, 0, 0, 1};
    const QJsonArray zeros = filled(frames, [](int) { return 0.0; });
    list["experiment"] = QJsonArray{QJsonObject{{"__id__", "Experiment"},
                                                {"identifier", ""},
                                                {"beam", 0},
                                                {"detector", 0},
                                                {"goniometer", 0},
                                                {"scan", 0},
                                                {"imageset", 0}}};
    list["imageset"] = QJsonArray{QJsonObject{{"__id__", "ImageSequence"},
                                              {"template", imagePath},
                                              {"single_file_indices", filled(frames, [](int i) { return i; })}}};
    list["goniometer"] = QJsonArray{QJsonObject{{"rotation_axis", inDials(goniometer.direction())},
                                                {"fixed_rotation", identity},
                                                {"setting_rotation", identity}}};
    list["scan"] = QJsonArray{QJsonObject{{"image_range", QJsonArray{1, frames}},
                                          {"batch_offset", 0},
                                          {"oscillation", QJsonArray{goniometer.startDeg, goniometer.rangeDeg}},
                                          {"exposure_time", zeros},
                                          {"epochs", zeros}}};
}

/// Each frame as an experiment of its own.
void addStills(QJsonObject& list, int frames, const QString& imagePath)
{
    list["experiment"] = filled(frames, [](int i) {
        return QJsonObject{{"__id__", "Experiment"}, {"identifier", ""}, {"beam", 0}, {"detector", 0}, {"imageset", i}};
    });
    list["imageset"] = filled(frames, [&](int i) {
        return QJsonObject{
            {"__id__", "ImageSet"}, {"images", QJsonArray{imagePath}}, {"single_file_indices", QJsonArray{i}}};
    });
}

} // namespace

QByteArray dialsExperiments(const Instrument& given, int frames, const QString& imagePath)
{
    QJsonArray panels;
    for (const Panel& panel : given.detector->panels)
        panels << dialsPanel(given, panel);
    QJsonObject list{{"__id__", "ExperimentList"},
                     {"beam", QJsonArray{dialsBeam(given)}},
                     {"detector", QJsonArray{QJsonObject{{"panels", panels}}}}};
    if (isScan(given.scene))
        addScan(list, given.scene.physics.goniometer, frames, imagePath);
    else
        addStills(list, frames, imagePath);
    return QJsonDocument(list).toJson();
}

} // namespace fringelight
