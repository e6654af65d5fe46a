#include "engine/studies/readout.h"

#include "engine/base/text.h"
#include "engine/scene/parameter.h"
#include "engine/studies/alignment.h"

namespace fringelight {
namespace {

QString amount(double number)
{
    return number >= 1000.0 && number < 1e6 ? QString::number(number, 'f', 0) : shortNumber(number, 4);
}

/// The scattering of the ray that is drawn at a point.
QStringList rayReadout(const Experiment& experiment, const Vector2& point)
{
    const Vector3 ray = experiment.canvas->rayAt(point);
    const LengthUnit unit = experiment.radiation().lengthUnit;
    const double q = unit.angstrom * experiment.qOf(ray).norm();
    QStringList parts;
    if (experiment.scene.offers().spots()) {
        const Miller hkl = reflectionAt(experiment, point);
        parts << "hkl " + indicesText(hkl) << "|F| " + amount(std::abs(experiment.structureFactors().amplitude(hkl)));
    }
    return parts << "d " + (q > 0.0 ? amount(1.0 / q) : "∞") + ' ' + unit.name
                 << "2θ " + amount(std::atan2(ray.head<2>().norm(), ray.z()) / degree) + "°"
                 << "|q| " + amount(q) + ' ' + unit.name + "⁻¹";
}

QStringList placeReadout(const Experiment& experiment, const Vector2& point)
{
    QStringList parts;
    for (int axis = 0; axis < 3; ++axis)
        parts << QChar('x' + axis) + (' ' + QString::number(experiment.onPlane(point)[axis], 'f', 3)) + " µm";
    return parts;
}

} // namespace

Miller reflectionAt(const Experiment& experiment, const Vector2& point)
{
    const Vector3 perK = experiment.latticeInLab() * (experiment.canvas->rayAt(point) - Vector3::UnitZ());
    Miller best = Miller::Zero();
    double nearest = HUGE_VAL;
    for (const Band& band : experiment.spectrum.bands) {
        const int steps = int(std::min(2.0 * band.width * perK.norm(), 1000.0)) + 1;
        for (int i = 0; i < steps; ++i) {
            const Vector3 hkl = ((band.k + ((i + 0.5) / steps - 0.5) * band.width) * perK).array().round();
            const double k = std::clamp(hkl.dot(perK) / std::max(perK.squaredNorm(), 1e-30), band.k - band.width / 2.0,
                                        band.k + band.width / 2.0);
            // An absent reflection must not take the credit for a harmonic of it.
            const double miss =
                (k * perK - hkl).norm() + (experiment.structureFactors().intensity(hkl.cast<int>()) == 0.0 ? 0.1 : 0.0);
            if (miss < nearest) {
                nearest = miss;
                best = hkl.cast<int>();
            }
        }
    }
    return best;
}

QString readout(const Experiment& experiment, const Vector2& point, const Picture* simulated, const Picture* measured,
                bool isKinematic)
{
    QStringList parts = experiment.fillsPlane() ? placeReadout(experiment, point) : rayReadout(experiment, point);
    const QString hidden = experiment.fillsPlane() ? "in the substrate" : "masked";
    const QString unit = QString(' ' + experiment.legend.unit).replace(" °", "°");
    for (const auto& [picture, word] : {std::pair{simulated, unit}, {measured, ' ' + comparedNames(isKinematic)[1]}})
        if (const float value = picture != nullptr ? picture->at(point) : noPanel; value != noPanel)
            parts << (value == maskedPixel ? hidden : amount(value) + word);
    return parts.join("    ");
}

/// In a wide band a spot has no one spacing, but its planes still have their direction.
std::array<QString, 3> rulerReadings(const Experiment& experiment, const Vector2& first, const Vector2& second)
{
    const LengthUnit unit = experiment.radiation().lengthUnit;
    const bool isWide =
        experiment.spectrum.widthAtHalfMaximum() > 0.2 * experiment.spectrum.meanK() || experiment.beam.tube();
    const auto spacing = [&](const Vector3& q) {
        return (q.norm() > 1e-12 ? amount(1.0 / (unit.angstrom * q.norm())) : "∞") + ' ' + unit.name;
    };
    const auto degreesBetween = [](const Vector3& a, const Vector3& b) {
        return QString::number(std::atan2(a.cross(b).norm(), a.dot(b)) / degree, 'f', 2) + "°";
    };
    const auto ofEnd = [&](const Vector3& ray) {
        return isWide ? "2θ " + degreesBetween(ray, Vector3::UnitZ()) : "d " + spacing(experiment.qOf(ray));
    };
    const std::array rays{experiment.canvas->rayAt(first), experiment.canvas->rayAt(second)};
    const std::array q{experiment.qOf(rays[0]), experiment.qOf(rays[1])};
    return {ofEnd(rays[0]), ofEnd(rays[1]),
            degreesBetween(q[0], q[1]) + (isWide ? "" : " · 1/Δq " + spacing(q[1] - q[0]))};
}

void centerBeamAt(Scene& scene, const Experiment& experiment, const Vector2& point)
{
    DetectorSettings& detector = scene.physics.detector;
    if (detector.movesWithBeamCenter() && experiment.detector->panels.size() == 1) {
        const Vector2 center = experiment.canvas->positionOn(0, point);
        detector.beamCenterPx = {std::round(100.0 * center.x()) / 100.0, std::round(100.0 * center.y()) / 100.0};
        detector.shiftMm = {};
    } else {
        const Vector3 place = Eigen::AngleAxisd(-detector.twoThetaDeg * degree, Vector3::UnitY()) *
                              experiment.onPanel(experiment.canvas->panelNear(point), point);
        detector.shiftMm = {roundedTo(detector.shiftMm[0] - place.x(), 6),
                            roundedTo(detector.shiftMm[1] - place.y(), 6)};
    }
}

void calibrateDistance(Scene& scene, const Experiment& experiment, const Vector2& point, double spacingAngstrom)
{
    const Vector3 place = experiment.onPanel(experiment.canvas->panelNear(point), point);
    const double twoTheta = 2.0 * std::asin(1.0 / (2.0 * spacingAngstrom * experiment.spectrum.meanK()));
    const double z = place.head<2>().norm() / std::tan(twoTheta);
    const double arm = std::remainder(scene.physics.detector.twoThetaDeg, 180.0);
    if (!(z / place.z() > 0.0) || arm != 0.0 || !scene.physics.detector.panels.empty())
        throw KeyError("detector.distance_mm",
                       "none puts that spacing there; check the energy, and use a detector that faces the beam");
    const double distance = scene.physics.detector.distanceMm.value_or(experiment.unplaced.distanceMm);
    parameter("detector.distance_mm")
        .assign(scene, Numbers{roundedTo(distance + std::abs(z) - std::abs(place.z()), 5)});
}

} // namespace fringelight
