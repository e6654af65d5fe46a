#include "engine/scene/physics.h"

#include "engine/base/units.h"

namespace fringelight {
namespace {

Rotation sliderTurn(const std::array<double, 3>& turnDeg)
{
    return Eigen::AngleAxisd(turnDeg[2] * degree, Vector3::UnitZ()) *
           Eigen::AngleAxisd(turnDeg[1] * degree, Vector3::UnitY()) *
           Eigen::AngleAxisd(turnDeg[0] * degree, Vector3::UnitX());
}

/// α turns the holder's rod, which lies along x, and β the cradle that the rod carries.
Rotation holderTurn(const std::array<double, 2>& holderDeg)
{
    return Eigen::AngleAxisd(holderDeg[0] * degree, Vector3::UnitX()) *
           Eigen::AngleAxisd(holderDeg[1] * degree, Vector3::UnitY());
}

double tidyDeg(double radians)
{
    return std::round(std::remainder(radians / degree, 360.0) * 1e6) / 1e6;
}

} // namespace

Rotation Orientation::rotation() const
{
    const auto [w, x, y, z] = quaternion;
    return sliderTurn(turnDeg) * Rotation(w, x, y, z).normalized();
}

Orientation Orientation::turned(const Rotation& turn) const
{
    const Matrix3 m = (turn * sliderTurn(turnDeg)).matrix();
    // Of the two sets of angles that give this matrix, the one whose z is nearer the old z keeps the sliders steady.
    double z = std::atan2(m(1, 0), m(0, 0));
    z = turnDeg[2] * degree + std::remainder(z - turnDeg[2] * degree, pi);
    const Matrix3 rest = Eigen::AngleAxisd(-z, Vector3::UnitZ()) * m;

    Orientation next = *this;
    next.turnDeg = {tidyDeg(std::atan2(-rest(1, 2), rest(1, 1))), tidyDeg(std::atan2(-rest(2, 0), rest(0, 0))),
                    tidyDeg(z)};
    return next;
}

std::optional<Tube> Beam::tube() const
{
    return anode && tubeKv ? std::optional(Tube{*anode, *tubeKv, filter, filterUm}) : std::nullopt;
}

Vector2 Beam::divergence() const
{
    return milliradian * Vector2(divergenceMrad, verticalDivergenceMrad.value_or(divergenceMrad)) / fwhmPerSigma;
}

std::vector<std::array<double, 2>> Beam::sharpLines() const
{
    return anode ? kAlphaDoublet(*anode) : lines;
}

std::optional<double> Beam::meanEnergyEv() const
{
    if (voltageKv)
        return evPerKev * *voltageKv;
    if (wavelengthAngstrom)
        return radiation->energyEvOf(1.0 / *wavelengthAngstrom);
    if (wavelengthNm)
        return radiation->energyEvOf(kOfNm(*wavelengthNm));
    if (hasBand() || !spectrumFile.isEmpty() || tube() || whiteKelvin || moderatorKelvin)
        return energyEv;
    double energy = 0.0;
    double total = 0.0;
    for (const auto& [wavelength, weight] : sharpLines()) {
        energy += weight * radiation->energyEvOf(1.0 / wavelength);
        total += weight;
    }
    return energy / total;
}

std::array<double, 2> DetectorSettings::beamCenter() const
{
    return beamCenterPx.value_or(std::array{pixels[0] / 2.0, pixels[1] / 2.0});
}

Rotation Physics::mount() const
{
    return sample.offers().slab ? goniometer.middle() * holderTurn(holderDeg) : goniometer.middle();
}

void Physics::tiltHolderTo(const Vector3& direction)
{
    const Vector3 from = mount().inverse() * direction.normalized();
    const Vector3 to = goniometer.middle().inverse() * Vector3::UnitZ();
    // α keeps the part along the rod, so β must make that right.
    const double beta = std::atan2(-from.x(), from.z()) +
                        std::asin(std::clamp(to.x() / std::max(std::hypot(from.x(), from.z()), 1e-12), -1.0, 1.0));
    const Vector3 half = Eigen::AngleAxisd(beta, Vector3::UnitY()) * from;
    holderDeg = {tidyDeg(std::atan2(half.cross(to).x(), half.tail<2>().dot(to.tail<2>()))), tidyDeg(beta)};
}

void Physics::turnSample(const Rotation& turn)
{
    orientation = orientation.turned(mount().inverse() * turn * mount());
}

void Physics::placeSample(const Rotation& rotation)
{
    const Rotation own = (mount().inverse() * rotation).normalized();
    orientation = {.quaternion = {own.w(), own.x(), own.y(), own.z()}};
}

} // namespace fringelight
