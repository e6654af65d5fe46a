// Module sizes and gaps are those of the data sheets of Dectris (Pilatus3, Eiger2) and the Paul Scherrer Institute
// (Jungfrau, with the double pixels between its chips split). As in the makers' own files, the detector is one array
// in which the gaps are masked.
#include "engine/detector/geometry.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/maps.h"
#include "engine/base/text.h"
#include "engine/base/units.h"

#include <map>

namespace fringelight {
namespace {

struct Family {
    double pixelMm;
    Eigen::Array2i module; ///< fast, slow
    Eigen::Array2i gap;
    double siliconMm;
};

struct Preset {
    Family family;
    Eigen::Array2i modules;
};

} // namespace

QString Geometry::summary() const
{
    size_t pixels = 0;
    for (const Panel& panel : detector.panels)
        pixels += panel.pixelCount();
    QStringList parts{counted(detector.panels.size(), "panel"),
                      counted(pixels, "pixel") + " of " +
                          roundedText(umPerMm * detector.panels.front().fastMm.norm(), 4) + " µm"};
    if (hasDistance)
        parts << "at " + roundedText(detector.meanCornerMm().z(), 4) + " mm";
    if (const Radiation* radiation = likelyRadiation(); energyEv && radiation != nullptr && radiation->hasMass())
        parts << roundedText(evAngstrom / *energyEv, 4) + " Å";
    else if (energyEv)
        parts << roundedText(*energyEv, 6) + " eV";
    if (electronVolts)
        parts << roundedText(*electronVolts / evPerKev, 6) + " kV";
    return parts.join(" · ");
}

Geometry presetGeometry(const QString& name)
{
    const Family pilatus{0.172, {487, 195}, {7, 17}, 0.45};
    const Family eiger{0.075, {1028, 512}, {12, 38}, 0.45};
    const Family jungfrau{0.075, {1030, 514}, {8, 36}, 0.32};
    const std::map<QString, Preset> presets{
        {"builtin:pilatus3-300k", {pilatus, {1, 3}}}, {"builtin:pilatus3-1m", {pilatus, {2, 5}}},
        {"builtin:pilatus3-2m", {pilatus, {3, 8}}},   {"builtin:pilatus3-6m", {pilatus, {5, 12}}},
        {"builtin:eiger2-1m", {eiger, {1, 2}}},       {"builtin:eiger2-4m", {eiger, {2, 4}}},
        {"builtin:eiger2-9m", {eiger, {3, 6}}},       {"builtin:eiger2-16m", {eiger, {4, 8}}},
        {"builtin:jungfrau-1m", {jungfrau, {1, 2}}},  {"builtin:jungfrau-4m", {jungfrau, {2, 4}}}};
    const auto found = presets.find(name.toLower());
    if (found == presets.end())
        throw KeyError("detector.geometry", "there is no " + name + "; give one of " + keysOf(presets).join(", "));

    const auto& [family, modules] = found->second;
    const Eigen::Array2i pitch = family.module + family.gap;
    const Eigen::Array2i pixels = modules * pitch - family.gap;
    Geometry geometry{.detector =
                          detectorOf({.pixels = {pixels[0], pixels[1]}, .pixelMm = {family.pixelMm, family.pixelMm}}),
                      .hasDistance = false,
                      .sensor = Sensor{SensorMaterial::Silicon, family.siliconMm}};
    for (int axis = 0; axis < 2; ++axis) {
        for (int i = 1; i < modules[axis]; ++i) {
            BadRegion gap{.high = pixels.cast<double>(), .isGap = true};
            gap.low[axis] = i * pitch[axis] - family.gap[axis];
            gap.high[axis] = i * pitch[axis];
            geometry.detector.badRegions.push_back(gap);
        }
    }
    return geometry;
}

std::optional<double> Geometry::energyEvIn(const Radiation& radiation) const
{
    if (&radiation == &electrons && electronVolts)
        return electronVolts;
    return energyEv && radiation.hasMass() ? radiation.energyEvOf(xRays.kOf(*energyEv)) : energyEv;
}

const Radiation* Geometry::likelyRadiation() const
{
    constexpr double hardestXRayEv = 190e3; // which has the wavelength of an electron at 35 kV
    if (probe != nullptr)
        return probe;
    if (electronVolts || energyEv > hardestXRayEv)
        return &electrons;
    return polarization.value_or(0.0) != 0.0 ? &xRays : nullptr;
}

FlightPath flightPathOf(const Physics& physics, const Geometry& geometry)
{
    constexpr Sensor usual{SensorMaterial::Silicon, 0.45};
    if (physics.beam.radiation->optical)
        return {};
    FlightPath path{.stop = physics.beamStop.diameterMm > 0.0 ? physics.beamStop : BeamStop()};
    if (!physics.beam.radiation->isXRay())
        return path;
    path.airUpstreamMm = physics.airUpstreamMm;
    if (const DetectorSettings& detector = physics.detector; detector.sensor)
        path.sensor = {*detector.sensor, detector.sensorMm.value_or(geometry.sensor.value_or(usual).thicknessMm)};
    return path;
}

Detector placedDetector(const DetectorSettings& settings, const Geometry& geometry)
{
    const bool fromFile = !settings.geometry.isEmpty();
    if (fromFile && !geometry.hasDistance && !settings.distanceMm)
        throw KeyError("detector.distance_mm", "missing, and the geometry has no camera length of its own; give the "
                                               "distance from the sample, such as 100");
    Detector detector = fromFile ? geometry.detector : detectorOf(settings);
    detector.beamStopMm = settings.beamStopMm;
    if (fromFile && settings.movesWithBeamCenter() && settings.beamCenterPx) {
        const Vector3 center = detector.panels.front().at((*settings.beamCenterPx)[0], (*settings.beamCenterPx)[1]);
        for (Panel& panel : detector.panels)
            panel.cornerMm.head<2>() -= center.head<2>();
    }
    const double shift = fromFile && settings.distanceMm ? *settings.distanceMm - detector.meanCornerMm().z() : 0.0;
    const Matrix3 arm = Eigen::AngleAxisd(settings.twoThetaDeg * degree, Vector3::UnitY()).matrix();
    const Vector3 pivot = (detector.meanCornerMm().z() + shift) * Vector3::UnitZ();
    const Matrix3 tilt = Orientation{.turnDeg = settings.tiltDeg}.rotation().matrix();
    for (Panel& panel : detector.panels) {
        panel.cornerMm += Vector3(settings.shiftMm[0], settings.shiftMm[1], shift);
        if (settings.tiltDeg != DetectorSettings().tiltDeg) {
            panel.turn(tilt);
            panel.cornerMm += pivot - tilt * pivot;
        }
        if (std::abs(panel.fastMm.cross(panel.slowMm).normalized().dot(panel.cornerMm)) < 1e-6)
            throw KeyError("detector.distance_mm", "the plane of panel " + panel.name +
                                                       " passes through the sample; give a distance, such as 100");
        panel.turn(arm);
    }
    return detector;
}

} // namespace fringelight
