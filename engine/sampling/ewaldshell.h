// When a reflection meets an Ewald sphere, and which are near those of a spectrum.
#pragma once

#include "engine/radiation/spectrum.h"
#include "engine/structure/structure.h"

namespace fringelight {

/// The k at which a scattering vector obeys Bragg's law; infinite if there is none.
inline double braggK(double qZ, double qSquared)
{
    return qZ < 0.0 ? qSquared / (-2.0 * qZ) : HUGE_VAL;
}

inline double braggK(const Vector3& q)
{
    return braggK(q.z(), q.squaredNorm());
}

/// As q turns about an axis, q_z = middle + swing·cos φ + sway·sin φ.
struct Orbit {
    Orbit(const Vector3& q, const Vector3& axis)
        : middle(axis.dot(q) * axis.z()), swing(q.z() - middle), sway(axis.cross(q).z())
    {
    }

    double middle;
    double swing;
    double sway;

    /// For a small angle, to third order.
    double zNear(double angle) const
    {
        return middle + swing * (1.0 - angle * angle / 2.0) + sway * angle * (1.0 - angle * angle / 6.0);
    }
    /// The angle of its highest point.
    double top() const { return std::atan2(sway, swing); }
    /// How far from there it has that q_z, or comes nearest to it.
    double turnTo(double z) const
    {
        const double amplitude = std::max(std::sqrt(swing * swing + sway * sway), 1e-12); // on the axis it has none
        return std::acos(std::clamp((z - middle) / amplitude, -1.0, 1.0));
    }
};

/// The space between the spheres of the shortest and the longest wavelength, widened by a margin, and cut off at qMax.
class EwaldShell {
public:
    /// `lattice` has the rows a, b, c in the lab. The margin and qMax are in Å⁻¹.
    EwaldShell(const Matrix3& lattice, const Spectrum& spectrum, double margin, double qMax)
        : m_lattice(lattice), m_toQ(lattice.inverse()), m_lowestK(spectrum.lowestK()), m_highestK(spectrum.highestK()),
          m_margin(margin), m_qMax(qMax), m_highest((qMax * lattice.rowwise().norm()).cwiseMin(1e9).cast<int>())
    {
    }

    /// The greatest |h| in it.
    int highestH() const { return m_highest[0]; }

    /// About how many rows and reflections there are to try.
    double effort() const
    {
        const double thickness = 2.0 * m_margin + m_qMax * m_qMax / 4.0 * (1.0 / m_lowestK - 1.0 / m_highestK);
        return m_qMax * m_qMax *
               (m_lattice.row(0).norm() * m_lattice.row(1).norm() +
                4.0 * std::min(thickness, m_qMax) * std::abs(m_lattice.determinant()));
    }

    /// Calls `visit(hkl, q)` for its reflections with that h, but for 000. Each row along l meets it in two stretches
    /// at most.
    template <typename Visit>
    void forEachWith(int h, Visit visit) const
    {
        for (int k = -m_highest[1]; k <= m_highest[1]; ++k) {
            const Vector3 start = h * m_toQ.col(0) + k * m_toQ.col(1);
            const auto [firstResolved, lastResolved] = insideSphere(start, 0.0, m_qMax);
            if (firstResolved > lastResolved)
                continue;
            const auto [first, last] = insideSphere(start, m_highestK, m_highestK + m_margin);
            const auto [firstInner, lastInner] = insideSphere(start, m_lowestK, m_lowestK - m_margin);
            for (int l = std::max(first, firstResolved); l <= std::min(last, lastResolved); ++l) {
                if (l >= firstInner && l <= lastInner)
                    l = lastInner;
                else if (h != 0 || k != 0 || l != 0)
                    visit(Miller(h, k, l), Vector3(start + l * m_toQ.col(2)));
            }
        }
    }

private:
    /// The first and last l of a row within a sphere about −k·ẑ.
    std::pair<int, int> insideSphere(const Vector3& start, double k, double radius) const
    {
        const Vector3 step = m_toQ.col(2);
        const Vector3 fromCenter = start + k * Vector3::UnitZ();
        const double middle = -fromCenter.dot(step) / step.squaredNorm();
        const double room = radius * std::abs(radius) - (fromCenter + middle * step).squaredNorm();
        if (room <= 0.0)
            return {1, 0};
        const double half = std::sqrt(room / step.squaredNorm());
        const double end = m_highest[2] + 1.0;
        return {int(std::ceil(std::clamp(middle - half, -end, end))),
                int(std::floor(std::clamp(middle + half, -end, end)))};
    }

    Matrix3 m_lattice;
    Matrix3 m_toQ;
    double m_lowestK;
    double m_highestK;
    double m_margin;
    double m_qMax;
    Miller m_highest;
};

} // namespace fringelight
