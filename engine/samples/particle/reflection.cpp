#include "engine/samples/particle/reflection.h"

#include "engine/base/threads.h"
#include "engine/samples/particle/coupling.h"
#include "engine/samples/particle/light.h"
#include <span>

namespace fringelight {
namespace {

using Scalar = std::complex<double>;

/// J₀ or J₁ by its power series, Σ (−z²/4)ⁿ (z/2)^order / (n! (n + order)!).
Scalar besselSeries(int order, Scalar z)
{
    constexpr double leastSquaredTerm = 1e-26;
    const Scalar step = -z * z / 4.0;
    Scalar term = order == 0 ? 1.0 : z / 2.0;
    Scalar sum = term;
    for (int n = 1; std::norm(term) > leastSquaredTerm; ++n) {
        term *= step / double(n * (n + order));
        sum += term;
    }
    return sum;
}

/// The same by Hankel's expansion, √(2/πz) · (P cos χ − Q sin χ).
Scalar besselAsymptotic(int order, Scalar z)
{
    constexpr int mostTerms = 20; // they grow again from about the 2|z|-th on
    constexpr double leastSquaredTerm = 1e-20;
    const Scalar step = 1.0 / (8.0 * z);
    std::array<Scalar, 2> parts{1.0, 0.0};
    Scalar term = 1.0;
    for (int n = 1; n < mostTerms && std::norm(term) > leastSquaredTerm; ++n) {
        term *= step * ((n % 2 == 0 ? -1.0 : 1.0) * (4 * order - (2 * n - 1) * (2 * n - 1)) / n);
        parts[n % 2] += term;
    }
    const Scalar phase = z - (order + 0.5) * pi / 2.0;
    return std::sqrt(2.0 / (pi * z)) * (parts[0] * std::cos(phase) - parts[1] * std::sin(phase));
}

/// J₀ or J₁ near the positive real axis, to 1e-9.
Scalar bessel(int order, Scalar z)
{
    constexpr double seriesRadius = 12.0; // beyond it the series loses digits, and the expansion has enough
    return std::norm(z) < seriesRadius * seriesRadius ? besselSeries(order, z) : besselAsymptotic(order, z);
}

struct PathPoint {
    Scalar kappa;
    Scalar weight;
};

/// Half an ellipse under the poles and branch points, and then the real axis until exp(−κZ) has died away.
std::vector<PathPoint> sommerfeldPath(double k, Scalar index, double widestRho, double leastZ, double mostZ)
{
    constexpr double panelPhase = 19.0;   // in radians: what the rule of one panel integrates
    constexpr double lastDecay = 24.0;    // of κZ, where exp(−κZ) is 4e-11
    constexpr double furthestPole = 20.0; // in k; it goes to infinity at ε = −1
    constexpr double nearSlope = 0.3;     // a branch point with a greater Im/Re is far enough from the real axis
    constexpr int leastPanels = 12;
    static const std::vector<QuadratureNode> panel = evenRule(panelPhase, 1e-6).nodes;
    const double rho = std::max(widestRho, 1e-9);
    const double plasmon = std::min(std::abs(index / std::sqrt(index * index + 1.0)), furthestPole);
    const double branch =
        index.imag() < nearSlope * index.real() ? std::min(index.real(), lastDecay / (k * leastZ)) : 0.0;
    const double length = k * (1.0 + std::max({branch, plasmon, 1.0}));
    const double depth = std::min(k, 1.0 / rho); // J(κρ) grows as exp(|Im κ|·ρ)
    const int panels = int(leastPanels + 0.5 * length / depth + k * mostZ / 4.0);
    std::vector<PathPoint> path;
    for (int i = 0; i < panels; ++i) {
        throwIfInterrupted();
        for (const QuadratureNode& node : panel) {
            const double t = pi * (i + 0.5 + node.x) / panels;
            const Scalar kappa(length / 2.0 * (1.0 - std::cos(t)), -depth * std::sin(t));
            if (upperRoot(k * k - kappa * kappa).imag() * leastZ <
                lastDecay) // far above the surface, few waves get back
                path.push_back(
                    {kappa, pi / panels * node.weight * Scalar(length / 2.0 * std::sin(t), -depth * std::cos(t))});
        }
    }
    // A panel on the axis spans only so much of κρ and of κZ, and is no wider than its distance from the last pole.
    constexpr double mostPhase = 14.0;
    constexpr double mostDecay = 5.0;
    for (double from = length; from < length + lastDecay / leastZ;) {
        const double width = std::min({mostPhase / rho, from - (length - k), mostDecay / leastZ});
        for (const QuadratureNode& node : panel)
            path.push_back({from + (0.5 + node.x) * width, node.weight * width});
        from += width;
    }
    return path;
}

/// The integrands of A, B, C and D, but for κ·J(κρ)·exp(i k_z Z), from Fresnel's coefficients.
Eigen::RowVector4cd reflectedSpectrum(Scalar epsilon, double k, Scalar kappa, Scalar kz)
{
    const Scalar i(0.0, 1.0);
    const Scalar kt = upperRoot(epsilon * k * k - kappa * kappa);
    const Scalar s = k * k * (kz - kt) / (kz + kt);             // k² r_s
    const Scalar p = (epsilon * kz - kt) / (epsilon * kz + kt); // r_p
    return {0.5 * i / kz * (s - kz * kz * p), 0.5 * i / kz * (s + kz * kz * p), kappa * p, i * kappa * kappa / kz * p};
}

/// Their Bessel functions: J₀, J₂, J₁ and J₀ of κρ.
Eigen::RowVector4cd besselFactors(Scalar kappa, double rho)
{
    const Scalar z = kappa * rho;
    const Scalar j0 = bessel(0, z);
    const Scalar j1 = bessel(1, z);
    return {j0, rho > 0.0 ? 2.0 * j1 / z - j0 : 0.0, j1, j0};
}

std::vector<ComplexFloat> sommerfeldTable(Scalar substrate, double k, const std::vector<double>& rhos,
                                          const std::vector<double>& zs)
{
    const std::vector<PathPoint> path = sommerfeldPath(k, substrate, rhos.back(), zs.front(), zs.back());
    const Scalar epsilon = substrate * substrate;
    const Scalar i(0.0, 1.0);
    Eigen::MatrixXcf rises(zs.size(), path.size());
    Eigen::MatrixX4cd spectra(path.size(), 4);
    for (int n = 0; const auto& [kappa, weight] : path) {
        const Scalar kz = upperRoot(k * k - kappa * kappa);
        spectra.row(n) = weight * kappa * reflectedSpectrum(epsilon, k, kappa, kz);
        rises.col(n++) = (i * kz * Eigen::ArrayXd::Map(zs.data(), std::ssize(zs))).exp().unaryExpr([](Scalar value) {
            constexpr double leastSquare = 1e-24; // keeps the products clear of denormal floats
            return ComplexFloat(std::norm(value) < leastSquare ? 0.0 : value);
        });
    }

    std::vector<ComplexFloat> table(4 * zs.size() * rhos.size());
    constexpr size_t batch = 8;
    parallelFor((rhos.size() + batch - 1) / batch, [&](size_t index) {
        const std::span some = std::span(rhos).subspan(index * batch, std::min(batch, rhos.size() - index * batch));
        Eigen::MatrixXcf terms(path.size(), 4 * some.size());
        for (Eigen::Index column = 0; const double rho : some) {
            for (int n = 0; n < terms.rows(); ++n)
                terms.block<1, 4>(n, column) =
                    spectra.row(n).cwiseProduct(besselFactors(path[n].kappa, rho)).cast<ComplexFloat>();
            column += 4;
        }
        const Eigen::MatrixXcf sums = rises * terms;
        for (size_t ring = 0; ring < some.size(); ++ring)
            Eigen::Matrix4Xcf::Map(&table[4 * zs.size() * (index * batch + ring)], 4, sums.rows()) =
                sums.middleCols<4>(Eigen::Index(4 * ring)).transpose();
    });
    return table;
}

/// R = (1 − ε)/(1 + ε) · G · diag(1, 1, −1), with G from the mirror image.
std::vector<ComplexFloat> imageTable(Scalar index, double k, const std::vector<double>& rhos,
                                     const std::vector<double>& zs)
{
    const Scalar charge = (1.0 - index * index) / (1.0 + index * index);
    std::vector<ComplexFloat> table;
    for (const double rho : rhos) {
        for (const double z : zs) {
            const auto [isotropic, radial] = pointGreen(k, std::hypot(rho, z));
            const Scalar along = radial / (rho * rho + z * z);
            for (const Scalar part : {isotropic + along * rho * rho / 2.0, along * rho * rho / 2.0, -along * rho * z,
                                      -isotropic - along * z * z})
                table.emplace_back(charge * part);
        }
    }
    return table;
}

} // namespace

std::vector<ComplexFloat> reflectionTable(const Mirror& mirror, double k, const std::vector<double>& rhos,
                                          const std::vector<double>& zs)
{
    return (mirror.model == SurfaceReflection::Image ? imageTable : sommerfeldTable)(mirror.index, k, rhos, zs);
}

} // namespace fringelight
