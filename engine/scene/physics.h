// Constants of nature (CODATA 2018), and the small linear algebra that everything else is written in.
#pragma once

#include <Eigen/Geometry>

#include <array>
#include <numbers>

namespace fringelight {

using Vector2 = Eigen::Vector2d;
using Vector3 = Eigen::Vector3d;
using Matrix3 = Eigen::Matrix3d;
using Rotation = Eigen::Quaterniond;

constexpr double pi = std::numbers::pi;
constexpr double degree = pi / 180.0;
constexpr double electronRadiusM = 2.8179403262e-15;
constexpr double fwhmPerSigma = 2.3548200450309493; ///< of a Gaussian
constexpr double evAngstrom = 12398.41984;          ///< E·λ of a photon

template <typename T>
Vector3 toVector(const std::array<T, 3>& numbers)
{
    return {double(numbers[0]), double(numbers[1]), double(numbers[2])};
}

} // namespace fringelight
