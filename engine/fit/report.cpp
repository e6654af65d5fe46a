// What a fit has found, for scripts and for people.
#include "engine/base/text.h"
#include "engine/fit/fit.h"
#include "engine/studies/alignment.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace fringelight {
namespace {

QJsonArray jsonList(const auto& numbers, int digits = 9)
{
    QJsonArray list;
    for (const double number : numbers)
        list << roundedTo(number, digits);
    return list;
}

QJsonValue jsonNumbers(const Numbers& numbers, int digits)
{
    return numbers.size() == 1 ? jsonList(numbers, digits).first() : jsonList(numbers, digits);
}

/// As orientation.quaternion has it, at the goniometer's zero.
QJsonArray jsonQuaternion(Physics physics, const Matrix3& rotation)
{
    physics.placeSample(Rotation(rotation));
    return jsonList(physics.orientation.quaternion);
}

/// To the place of the uncertainty's leading digit.
QString withUncertainty(double value, double uncertainty, bool isWhole)
{
    if (!(uncertainty > 0.0) || (isWhole && uncertainty < 0.3))
        return shortNumber(value, 6);
    if (const double rough = roundedTo(uncertainty, 1); rough < 1.0 && rough > 1e-7) {
        const int decimals = -int(std::floor(std::log10(rough) + 1e-9));
        return QStringLiteral("%1 ± %2").arg(value, 0, 'f', decimals).arg(rough, 0, 'f', decimals).replace('-', u'−');
    }
    const int digits =
        int(std::floor(std::log10(std::abs(value) + uncertainty)) - std::floor(std::log10(uncertainty))) + 1;
    return shortNumber(roundedTo(value, std::clamp(digits, 1, 8)), 6 + 2 * int(std::abs(value) < 1e6)) + " ± " +
           shortNumber(roundedTo(uncertainty, 1), 6);
}

} // namespace

ZoneAxis nearestZone(const Matrix3& latticeInLab)
{
    ZoneAxis nearest;
    double least = HUGE_VAL;
    forEachIndex(Miller::Constant(-3), Miller::Constant(3), [&](const Miller& uvw) {
        const Vector3 axis = latticeInLab.transpose() * uvw.cast<double>();
        const double off = std::atan2(axis.head<2>().norm(), axis.z());
        if (const double rank = (off + 1e-6) * axis.norm(); !uvw.isZero() && rank < least) {
            least = rank;
            nearest = {
                uvw,
                off / degree,
                {std::atan2(axis.y(), axis.z()) / degree, std::atan2(-axis.x(), axis.tail<2>().norm()) / degree}};
        }
    });
    return nearest;
}

std::vector<Miller> distinctZones(const BravaisLattice& lattice, const std::vector<Matrix3>& rotations)
{
    constexpr int highest = 9;
    const Matrix3 axes = (lattice.toHkl * lattice.toQ.inverse()).transpose();
    std::vector<Miller> zones;
    for (const Matrix3& rotation : rotations) {
        Miller nearest = Miller::Zero();
        double least = HUGE_VAL;
        forEachIndex(Miller::Constant(-highest), Miller::Constant(highest), [&](const Miller& uvw) {
            const Vector3 axis = rotation * axes * uvw.cast<double>();
            const double rank = (std::atan2(axis.head<2>().norm(), axis.z()) + 0.1 * degree) * axis.squaredNorm();
            if (!uvw.isZero() && axis.z() > std::cos(4.0 * degree) * axis.norm() && rank < least) {
                least = rank;
                nearest = uvw;
            }
        });
        const auto isAlike = [&](const Miller& known) {
            return std::ranges::any_of(lattice.turns, [&](const Matrix3& turn) {
                return (turn * axes * known.cast<double>())
                           .normalized()
                           .cross((axes * nearest.cast<double>()).normalized())
                           .norm() < 1e-2;
            });
        };
        if (!nearest.isZero() && std::ranges::none_of(zones, isAlike))
            zones.push_back(nearest);
    }
    return zones;
}

QString fitJson(const Scene& scene, const FitResult& result)
{
    QJsonObject refined;
    for (const auto& [row, values, uncertainties] : result.keys)
        refined[row->key] =
            QJsonObject{{"value", jsonNumbers(values, 9)}, {"uncertainty", jsonNumbers(uncertainties, 2)}};
    QJsonArray lattice;
    for (int i = 0; i < 3; ++i)
        lattice << jsonList(Vector3(result.latticeInLab.row(i)), 7);
    QJsonArray rivals;
    for (const Matrix3& rival : result.rivals)
        rivals << jsonQuaternion(scene.physics, rival);
    const ZoneAxis zone = nearestZone(result.latticeInLab);
    QJsonObject json{{"spots", qint64(result.spots)},
                     {"spots_explained", qint64(result.explained)},
                     {"residual_px", roundedTo(result.residualPx, 3)},
                     {"quaternion", jsonQuaternion(scene.physics, result.rotation)},
                     {"turn_uncertainty_deg", jsonList(result.turnUncertaintyDeg, 2)},
                     {"lattice_angstrom", lattice},
                     {"refined", refined},
                     {"rival_quaternions", rivals},
                     {"zone_axis", QJsonObject{{"uvw", jsonList(zone.uvw)},
                                               {"off_deg", roundedTo(zone.offDeg, 4)},
                                               {"turn_deg", jsonList(zone.turnDeg, 4)}}}};
    QJsonArray zones;
    for (const Miller& uvw : result.zones)
        zones << jsonList(uvw);
    if (!zones.isEmpty())
        json["zones"] = zones;
    if (result.explainedFringes)
        json["fringes_explained"] = roundedTo(*result.explainedFringes, 3);
    if (const std::optional<SecondLattice>& second = result.second)
        json["second_lattice"] = QJsonObject{{"quaternion", jsonQuaternion(scene.physics, second->rotation)},
                                             {"second_turn_deg", jsonList(second->turnDeg, 6)},
                                             {"spots_explained", qint64(second->spots)}};
    return QJsonDocument(json).toJson(QJsonDocument::Compact);
}

QString fitSummary(const FitResult& result)
{
    QStringList sentences{withNumbers("%1 of %2 spots are explained, within %3 px; the orientation is good to %4°.",
                                      result.explained, result.spots, roundedTo(result.residualPx, 2),
                                      roundedTo(result.turnUncertaintyDeg.norm(), 1))};
    if (result.explainedFringes)
        sentences << withNumbers("So are %1% of the fringes.", std::round(100.0 * *result.explainedFringes));
    for (const auto& [row, values, uncertainties] : result.keys) {
        QStringList numbers;
        for (size_t i = 0; i < values.size(); ++i)
            numbers << withUncertainty(values[i], uncertainties[i], row->field.whole);
        sentences << QString(row->label + ' ' + numbers.join(", ") + ' ' + (row->unit.contains(',') ? "" : row->unit))
                             .replace(" °", "°")
                             .trimmed() +
                         '.';
    }
    if (const ZoneAxis zone = nearestZone(result.latticeInLab); result.isLaue)
        sentences << '[' + indicesText(zone.uvw) + ']' +
                         QStringLiteral(" is %1° from the beam: turn by %2° about x, then by %3° about y.")
                             .arg(zone.offDeg, 0, 'f', 2)
                             .arg(zone.turnDeg[0], 0, 'f', 2)
                             .arg(zone.turnDeg[1], 0, 'f', 2)
                             .replace('-', u'−');
    QStringList zones;
    for (const Miller& uvw : result.zones)
        zones << '[' + indicesText(uvw) + ']';
    if (!zones.isEmpty())
        sentences << "The zone is " + zones.takeFirst() + '.';
    if (!zones.isEmpty())
        sentences << "The spots' places cannot tell it from " + zones.join(", ") + '.';
    if (result.second)
        sentences << withNumbers("A second lattice explains %1 more.", result.second->spots);
    return (sentences + result.warnings).join(' ');
}

} // namespace fringelight
