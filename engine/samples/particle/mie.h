// Mie's series for a homogeneous sphere, in the notation of Bohren and Huffman (1983), in double precision.
#pragma once

#include <Eigen/Core>

#include <array>
#include <complex>
#include <vector>

namespace fringelight {

class MieSeries {
public:
    using Number = std::complex<double>;

    /// For the size parameter x = 2πa/λ and the relative index m.
    MieSeries(double x, Number m);

    size_t terms() const { return m_a.size() - 1; }
    double extinctionEfficiency() const;
    double scatteringEfficiency() const;
    /// S₁ and S₂.
    std::array<Number, 2> amplitudes(double theta) const;

    /// The same from 0 to π in equal steps, at least so many for each term.
    std::vector<std::array<Number, 2>> amplitudeTable(size_t stepsPerTerm) const;

    /// Aₙ, Bₙ and Cₙ of kernels/samples/particle/mie.cl at ρ = kr, for each term: of the field within, or of the
    /// scattered one outside.
    using Radial = std::vector<std::array<Number, 3>>;
    Radial inner(double rho) const;
    Radial outer(double rho) const;

private:
    /// S₁ + S₂ and S₁ − S₂ as real and imaginary parts, in a row for each cos θ.
    template <int count>
    Eigen::Array<double, count, 4> amplitudeSums(const Eigen::Array<double, count, 1>& mu) const;

    double m_x;
    Number m_m;
    std::vector<Number> m_a; ///< from n = 1 on, after an unused entry
    std::vector<Number> m_b;
    std::vector<Number> m_c; ///< these two times exp(Im mx)
    std::vector<Number> m_d;
};

} // namespace fringelight
