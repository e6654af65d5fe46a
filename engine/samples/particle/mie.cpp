#include "engine/samples/particle/mie.h"

#include "engine/base/threads.h"
#include "engine/compute/fft.h"

#include <unsupported/Eigen/FFT>

#include <algorithm>
#include <cmath>
#include <utility>

namespace fringelight {
namespace {

using Number = MieSeries::Number;

/// An order so high that a downward recurrence has forgotten its start by the time it reaches `highest`.
size_t startingOrder(size_t highest, Number z)
{
    return size_t(std::max(double(highest), std::abs(z)) + 8.0 * std::cbrt(std::abs(z))) + 16;
}

/// Dₙ(z) = ψₙ′/ψₙ, which is stable only downwards.
std::vector<Number> logarithmicDerivatives(Number z, size_t highest)
{
    std::vector<Number> values(highest + 1);
    Number d;
    for (size_t n = startingOrder(highest, z); n > 0; --n) {
        d = double(n) / z - 1.0 / (d + double(n) / z);
        if (n <= highest + 1)
            values[n - 1] = d;
    }
    return values;
}

/// ψₙ(z) · exp(−Im z), by Miller's recurrence downwards.
std::vector<Number> scaledPsi(Number z, size_t highest)
{
    std::vector<Number> values(highest + 1);
    Number above;
    Number now = 1e-100;
    for (size_t n = startingOrder(highest, z); n > 0; --n) {
        above = std::exchange(now, double(2 * n + 1) / z * now - above);
        if (n <= highest + 1)
            values[n - 1] = now;
        if (std::norm(now) > 1e200) {
            now *= 1e-100;
            above *= 1e-100;
            for (size_t i = n - 1; i <= highest; ++i)
                values[i] *= 1e-100;
        }
    }
    const Number rising = std::polar(std::exp(-2.0 * z.imag()), z.real());
    const Number falling = std::polar(1.0, -z.real());
    const Number sine = (rising - falling) / Number(0.0, 2.0);
    // ψ₀ and ψ₁ are never both near a zero.
    const Number scale = std::norm(values[0]) > std::norm(values[1])
                             ? sine / values[0]
                             : (sine / z - (rising + falling) / 2.0) / values[1];
    for (Number& value : values)
        value *= scale;
    return values;
}

/// ξₙ(x) = ψₙ − iχₙ, by the recurrence upwards. Past n = x only its imaginary part, which then dominates, is right.
std::vector<Number> xi(double x, size_t highest)
{
    std::vector<Number> values{{std::sin(x), -std::cos(x)}};
    Number below(std::cos(x), std::sin(x));
    for (size_t n = 0; n < highest; ++n) {
        values.push_back(double(2 * n + 1) / x * values[n] - below);
        below = values[n];
    }
    return values;
}

/// The derivative of ψₙ or ξₙ.
Number slope(const std::vector<Number>& riccati, size_t n, Number z)
{
    return riccati[n - 1] - double(n) / z * riccati[n];
}

/// For the field scale · Σ Eₙ (magnetic·M − i·electric·N), where Eₙ = iⁿ(2n + 1)/(n(n + 1)).
MieSeries::Radial radialTerms(const std::vector<Number>& riccati, Number z, Number scale,
                              const std::vector<Number>& magnetic, const std::vector<Number>& electric)
{
    MieSeries::Radial terms;
    const Number inverse = 1.0 / z;
    Number power = scale * inverse;
    for (size_t n = 1; n < riccati.size(); ++n) {
        power *= Number(0.0, 1.0);
        const Number e = power * (double(2 * n + 1) / double(n * (n + 1)));
        const Number ofN = Number(0.0, -1.0) * e * electric[n];
        terms.push_back({ofN * double(n * (n + 1)) * riccati[n] * inverse, e * magnetic[n] * riccati[n],
                         ofN * slope(riccati, n, z)});
    }
    return terms;
}

/// S₁ and S₂, from a row of their sum and their difference.
std::array<Number, 2> fromSums(const Eigen::Array<double, 1, 4>& sums)
{
    const Number plus(sums[0], sums[1]);
    const Number minus(sums[2], sums[3]);
    return {(plus + minus) / 2.0, (plus - minus) / 2.0};
}

} // namespace

MieSeries::MieSeries(double x, Number m)
    : m_x(x), m_m(m), m_a(size_t(x + 7.0 * std::cbrt(x)) + 4), m_b(m_a.size()), m_c(m_a.size()), m_d(m_a.size())
{
    const std::vector<Number> d = logarithmicDerivatives(m * x, terms());
    const std::vector<Number> psi = scaledPsi(x, terms());
    const std::vector<Number> within = scaledPsi(m * x, terms());
    std::vector<Number> outgoing = xi(x, terms());
    for (size_t n = 0; n <= terms(); ++n)
        outgoing[n].real(psi[n].real());
    for (size_t n = 1; n <= terms(); ++n) {
        const auto coefficient = [&](Number inner) {
            const Number factor = inner + double(n) / x;
            return (factor * psi[n].real() - psi[n - 1].real()) / (factor * outgoing[n] - outgoing[n - 1]);
        };
        m_a[n] = coefficient(d[n] / m);
        m_b[n] = coefficient(d[n] * m);
        if (std::norm(within[n]) > 0.0) { // else no light of this order gets in
            m_c[n] =
                Number(0.0, 1.0) * m / (within[n] * slope(outgoing, n, x) - m * outgoing[n] * slope(within, n, m * x));
            m_d[n] =
                Number(0.0, 1.0) * m / (m * within[n] * slope(outgoing, n, x) - outgoing[n] * slope(within, n, m * x));
        }
    }
}

double MieSeries::extinctionEfficiency() const
{
    double sum = 0.0;
    for (size_t n = 1; n <= terms(); ++n)
        sum += double(2 * n + 1) * (m_a[n] + m_b[n]).real();
    return 2.0 * sum / (m_x * m_x);
}

double MieSeries::scatteringEfficiency() const
{
    double sum = 0.0;
    for (size_t n = 1; n <= terms(); ++n)
        sum += double(2 * n + 1) * (std::norm(m_a[n]) + std::norm(m_b[n]));
    return 2.0 * sum / (m_x * m_x);
}

/// S₁ ± S₂ = Σ (2n + 1)/(n(n + 1)) · (aₙ ± bₙ)(πₙ ± τₙ)
template <int count>
Eigen::Array<double, count, 4> MieSeries::amplitudeSums(const Eigen::Array<double, count, 1>& mu) const
{
    using Column = Eigen::Array<double, count, 1>;
    Eigen::Array<double, count, 4> sums = Eigen::Array<double, count, 4>::Zero();
    Column piBefore = Column::Zero();
    Column piNow = Column::Ones();
    for (size_t i = 1; i <= terms(); ++i) {
        const auto n = double(i);
        const double weight = (2.0 * n + 1.0) / (n * (n + 1.0));
        const Number plus = weight * (m_a[i] + m_b[i]);
        const Number minus = weight * (m_a[i] - m_b[i]);
        const double rise = 1.0 + 1.0 / n;
        for (int j = 0; j < count; ++j) {
            const double step = mu[j] * piNow[j] - piBefore[j];
            const double tau = n * step - piBefore[j];
            sums(j, 0) += plus.real() * (piNow[j] + tau);
            sums(j, 1) += plus.imag() * (piNow[j] + tau);
            sums(j, 2) += minus.real() * (piNow[j] - tau);
            sums(j, 3) += minus.imag() * (piNow[j] - tau);
            piBefore[j] = std::exchange(piNow[j], mu[j] * piNow[j] + rise * step);
        }
    }
    return sums;
}

std::array<Number, 2> MieSeries::amplitudes(double theta) const
{
    return fromSums(amplitudeSums(Eigen::Array<double, 1, 1>(std::cos(theta))));
}

/// Each amplitude is a sum of cos nθ up to the last term. So one angle for each term tells all of it, and Fourier's
/// transform gives the steps between.
std::vector<std::array<Number, 2>> MieSeries::amplitudeTable(size_t stepsPerTerm) const
{
    constexpr int batch = 64;
    const int steps = fastLength(int(terms()) + 3);
    Eigen::MatrixX2cd circle(2 * steps, 2);
    parallelFor(steps / batch + 1, [&](size_t index) {
        const int first = int(index) * batch;
        const auto sums = amplitudeSums<batch>(
            (Eigen::Array<double, batch, 1>::LinSpaced(first, first + batch - 1) * pi / steps).cos());
        for (int i = first; i <= std::min(first + batch - 1, steps); ++i)
            circle.row((2 * steps - i) % (2 * steps)) = circle.row(i) =
                Eigen::RowVector2cd(fromSums(sums.row(i - first)).data());
    });
    std::vector<std::array<Number, 2>> table(stepsPerTerm * steps + 1);
    Eigen::FFT<double> fft;
    for (int which = 0; which < 2; ++which) {
        Eigen::VectorXcd waves;
        fft.fwd(waves, Eigen::VectorXcd(circle.col(which)));
        Eigen::VectorXcd padded = Eigen::VectorXcd::Zero(Eigen::Index(stepsPerTerm) * circle.rows());
        padded.head(steps) = double(stepsPerTerm) * waves.head(steps);
        padded.tail(steps) = double(stepsPerTerm) * waves.tail(steps);
        fft.inv(waves, padded);
        for (Eigen::Index i = 0; auto& amplitudes : table)
            amplitudes[which] = waves[i++];
    }
    return table;
}

MieSeries::Radial MieSeries::inner(double rho) const
{
    const Number z = m_m * std::max(rho, 1e-7 * std::min(m_x, 1.0));
    return radialTerms(scaledPsi(z, terms()), z, std::exp(m_m.imag() * (rho - m_x)), m_c, m_d);
}

MieSeries::Radial MieSeries::outer(double rho) const
{
    return radialTerms(xi(rho, terms()), rho, -1.0, m_b, m_a);
}

} // namespace fringelight
