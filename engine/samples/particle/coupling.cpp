#include "engine/samples/particle/coupling.h"

namespace fringelight {
namespace {

/// Ci(x) + i·Si(x).
std::complex<double> trigonometricIntegrals(double x)
{
    const std::complex<double> ix(0.0, x);
    if (x < 6.0) {
        std::complex<double> sum = std::numbers::egamma + std::log(x);
        std::complex<double> power = 1.0;
        for (int n = 1; n < 45; ++n) {
            power *= ix / double(n);
            sum += power / double(n);
        }
        return sum;
    }
    std::complex<double> tail; // of the continued fraction for E₁(−ix)
    for (int n = 40; n > 0; --n)
        tail = double(n * n) / (2.0 * n + 1.0 - ix - tail);
    return std::complex(0.0, pi / 2.0) - std::exp(ix) / (1.0 - ix - tail);
}

} // namespace

Green pointGreen(double k, double r)
{
    const std::complex<double> outgoing = std::polar(1.0 / r, k * r);
    const std::complex<double> near = std::complex(-1.0, k * r) / (r * r);
    return {outgoing * (k * k + near), -outgoing * (k * k + 3.0 * near)};
}

Green filteredGreen(double k, double r)
{
    const std::complex<double> below = trigonometricIntegrals((pi - k) * r);
    const std::complex<double> above = trigonometricIntegrals((pi + k) * r);
    const std::complex<double> cosines(below.real() - above.real(), pi);
    const double sines = below.imag() + above.imag();
    const double cut = std::sin(pi * r) / r;
    const double cutSlope = (pi * std::cos(pi * r) - cut) / r;

    // g = u/(πr), and its first two derivatives.
    const std::complex<double> u = std::sin(k * r) * cosines + std::cos(k * r) * sines;
    const std::complex<double> g = u / (pi * r);
    const std::complex<double> slope =
        ((k * (std::cos(k * r) * cosines - std::sin(k * r) * sines) + 2.0 * cut) / pi - g) / r;
    const std::complex<double> bend = ((2.0 * cutSlope - k * k * u) / pi - 2.0 * slope) / r;
    const double h = -cutSlope / (2.0 * pi * pi * r);
    return {k * k * g + slope / r + 4.0 * pi * h / 3.0, bend - slope / r};
}

/// Clausius and Mossotti's, corrected for radiation and for the lattice (Draine and Goodman, ApJ 405, 685, 1993).
std::complex<double> polarizabilityOf(std::complex<double> m, double k, Polarizability model, double alignment)
{
    const std::complex<double> epsilon = m * m;
    const std::complex<double> correction =
        model == Polarizability::Ldr ? (1.8915317 - 0.1648469 * epsilon + 1.7700004 * epsilon * alignment) * k * k
                                     : 4.0 / 3.0 * k * k + 2.0 / (3.0 * pi) * std::log((pi - k) / (pi + k)) * k * k * k;
    return (epsilon - 1.0) / (4.0 * pi / 3.0 * (epsilon + 2.0) -
                              (epsilon - 1.0) * (correction + std::complex(0.0, 2.0 / 3.0 * k * k * k)));
}

} // namespace fringelight
