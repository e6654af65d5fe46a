#include "engine/io/nexusinstrument.h"

#include <QFileInfo>

namespace fringelight {
namespace {

using hdf5::Node;

void writeTranslation(const Node& parent, const QString& name, const Vector3& stepMm, const QString& dependsOn)
{
    describeAxis(parent.number(name, stepMm.norm(), "mm"), "translation", stepMm, dependsOn);
}

void writeModule(const Node& detector, const QString& name, const Panel& panel, const DataLayout& layout)
{
    const std::vector<size_t> first = layout.indicesOf(panel.dataStart);
    const std::vector<int32_t> origin(first.begin(), first.end());
    std::vector<int32_t> size(origin.size(), 1);
    size[layout.fastAxis] = panel.width;
    size[layout.slowAxis] = panel.height;
    const Node group = detector.group(name, "NXdetector_module");
    group.array("data_origin", origin, {origin.size()});
    group.array("data_size", size, {size.size()});
    const QString offset = "/entry/instrument/detector/" + name + "/module_offset";
    writeTranslation(group, "module_offset", panel.cornerMm, ".");
    writeTranslation(group, "fast_pixel_direction", panel.fastMm, offset);
    writeTranslation(group, "slow_pixel_direction", panel.slowMm, offset);
}

void writeDetector(const Node& instrument, const Instrument& given)
{
    constexpr Sensor nominal{SensorMaterial::Silicon, 0.001}; // readers need a sensor, and one so thin has no parallax
    const Detector& detector = *given.detector;
    const Exposure& exposure = given.scene.exposure;
    const Node group = instrument.group("detector", "NXdetector");
    group.text("description", "simulated");
    group.text("depends_on", ".");
    group.text("sensor_material", formulaOf(given.sensor.value_or(nominal).material));
    group.number("sensor_thickness", given.sensor.value_or(nominal).thicknessMm, "mm");
    if (exposure.saturationPhotons) // NXmx means the last value that can be trusted, and a clamped one cannot
        group.array("saturation_value",
                    std::vector{int32_t(std::min<double>(std::ceil(*exposure.saturationPhotons), INT32_MAX)) - 1}, {});
    group.number("x_pixel_size", detector.panels.front().fastMm.norm(), "mm");
    group.number("y_pixel_size", detector.panels.front().slowMm.norm(), "mm");
    group.array("pixel_mask", detector.toData<uint8_t>(detector.mask(), 1),
                {detector.layout.shape.begin(), detector.layout.shape.end()});
    for (size_t i = 0; i < detector.panels.size(); ++i)
        writeModule(group, QStringLiteral("module%1").arg(i, 4, 10, QChar('0')), detector.panels[i], detector.layout);
}

void writeBeam(const Node& instrument, const Spectrum& spectrum)
{
    const double k = spectrum.meanK();
    const Node beam = instrument.group("beam", "NXbeam");
    beam.number("incident_wavelength", 1.0 / k, "angstrom");
    beam.number("incident_wavelength_spread", spectrum.widthAtHalfMaximum() / (k * k), "angstrom");
}

void writeSample(const Node& entry, const Scene& scene)
{
    const Sample& sample = scene.physics.sample;
    const Node group = entry.group("sample", "NXsample");
    group.text("name", sample.file().isEmpty() ? sample.kind().heading() : QFileInfo(sample.file()).fileName());
    group.text("depends_on", isScan(scene) ? scanAxisPath : ".");
    if (isScan(scene))
        group.group("transformations", "NXtransformations");
}

} // namespace

void describeAxis(const Node& axis, const QString& type, const Vector3& direction, const QString& dependsOn)
{
    const Vector3 unit = direction.isZero(0.0) ? Vector3::UnitZ() : direction.normalized();
    const std::array<double, 3> none{};
    axis.attribute("transformation_type", type)
        .attribute("vector", std::span(unit.data(), 3))
        .attribute("offset", none)
        .attribute("depends_on", dependsOn);
}

bool isScan(const Scene& scene)
{
    const bool oneFrame = scene.series.frames == 1 && scene.physics.goniometer.rangeDeg > 0.0;
    return scene.offers().orientation && (scene.series.orientation == SeriesOrientation::Scan || oneFrame);
}

void writeInstrument(const Node& entry, const Instrument& given)
{
    entry.group("source", "NXsource").text("name", "simulated");
    const Node instrument = entry.group("instrument", "NXinstrument");
    instrument.text("name", "Fringelight").attribute("short_name", "Fringelight");
    writeBeam(instrument, given.spectrum);
    writeDetector(instrument, given);
    writeSample(entry, given.scene);
}

} // namespace fringelight
