#include "engine/studies/readout.h"

#include "engine/base/text.h"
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

QString readout(const Experiment& experiment, const Vector2& point, const Picture* simulated, const Picture* measured)
{
    QStringList parts = experiment.fillsPlane() ? placeReadout(experiment, point) : rayReadout(experiment, point);
    const QString hidden = experiment.fillsPlane() ? "in the substrate" : "masked";
    const QString unit = QString(' ' + experiment.legend.unit).replace(" °", "°");
    for (const auto& [picture, word] : {std::pair{simulated, unit}, {measured, " measured"}})
        if (const float value = picture != nullptr ? picture->at(point) : noPanel; value != noPanel)
            parts << (value == maskedPixel ? hidden : amount(value) + word);
    return parts.join("    ");
}

} // namespace fringelight
