// Conversions between units. The engine counts lengths in Å, and a wave by k = 1/λ in Å⁻¹, without 2π.
#pragma once

namespace fringelight {

constexpr double angstromPerNm = 10.0;
constexpr double angstromPerUm = 1e4;
constexpr double angstromPerCm = 1e8;
constexpr double angstromPerMm = 1e7;
constexpr double umPerMm = 1e3;
constexpr double mmPerCm = 10.0;
constexpr double evPerKev = 1e3;
constexpr double nmPerUm = 1e3;
constexpr double milliradian = 1e-3;

/// E·λ of a photon, in eV·Å (CODATA 2018).
constexpr double evAngstrom = 12398.41984;

// clang-format off
constexpr double wavelengthNm(double k) { return 1.0 / angstromPerNm / k; }
constexpr double wavelengthUm(double k) { return 1.0 / angstromPerUm / k; }
constexpr double wavenumberPerCm(double k) { return angstromPerCm * k; }
constexpr double kOfNm(double nm) { return 1.0 / (angstromPerNm * nm); }
// clang-format on

} // namespace fringelight
