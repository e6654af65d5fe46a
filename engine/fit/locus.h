// Where in reciprocal space a spot may have come from; see docs/fitting.md. Its ray u gives q = k (u − ẑ), but not the
// k within the band, nor the angle within the oscillation. That line or arc is cut into pieces, each a Gaussian.
#pragma once

#include "engine/fit/peaks.h"
#include "engine/sampling/setup.h"

namespace fringelight {

/// The share of the spots that is expected to belong to no lattice, or to another.
constexpr double strayShare = 0.3;

/// All that decides where spots land, and that a fit can change. The difference of two is a change of it.
struct Arrangement {
    Matrix3 toQ = Matrix3::Zero(); ///< the primitive reciprocal axes in the sample's frame, as columns
    std::vector<Matrix3> panels;   ///< each takes (f, s, 1) to the lab
    double meanK = 0.0;

    void add(double times, const Arrangement& change);
};

Arrangement arrangementOf(const Setup& setup, const Matrix3& toQ);

/// What an exposure leaves open.
struct Sweep {
    explicit Sweep(const Setup& setup);

    double lowestK; ///< these two are relative to the mean
    double highestK;
    Vector3 axis;
    double range; ///< in radians

    /// Whether each direction has an order of some reflection within the band, or nearly so.
    bool isWhite() const { return highestK > 1.6 * lowestK; }
};

/// Standard deviations of a spot's q from its lattice point.
struct Blur {
    double pixels = 1.0; ///< of its centroid
    double mosaic = 0.0; ///< in radians
    double block = 0.0;  ///< in Å⁻¹, from the size of a block
    double strain = 0.0; ///< as a share of |q|, for all that is not yet known of cell, distance and orientation
};

struct Piece {
    double k = 1.0; ///< relative to the mean
    double kWidth = 0.0;
    double angle = 0.0; ///< from the middle of the exposure
    double angleWidth = 0.0;
};

class Locus {
public:
    Locus(const Peak& peak, const Arrangement& arrangement, const Sweep& sweep);

    const Vector3& ray() const { return m_ray; }
    /// In the lab, at the piece's own angle.
    Vector3 qOf(const Piece& piece) const { return piece.k * m_meanK * (m_ray - Vector3::UnitZ()); }
    /// What takes a vector from the middle of the exposure to that angle.
    Matrix3 turnOf(const Piece& piece) const;
    /// What a change of the arrangement adds to that q.
    Vector3 qChange(const Piece& piece, const Arrangement& change) const;
    /// The angle that a pixel spans.
    double pixelAngle() const { return m_perPixel.norm() / std::numbers::sqrt2; }

    /// What a unit of the pixels, the mosaic and the block of a Blur each add to the covariance of q.
    std::array<Matrix3, 3> variances(const Piece& piece) const;
    Matrix3 covariance(const Piece& piece, const Blur& blur) const;
    /// How many times as dense as the lattice's points a Gaussian is at its top.
    double contrast(const Matrix3& covariance) const
    {
        return m_cellVolume / std::sqrt(std::pow(2.0 * pi, 3) * covariance.determinant());
    }
    /// None if the locus is so large that some lattice point would lie on it by chance. In a white beam it runs from
    /// the origin, as far as that allows.
    std::vector<Piece> pieces(const Blur& blur) const;
    /// The wavelength and the angle, near the piece's own, at which a lattice point `g` of the middle of the exposure
    /// comes
    /// nearest. Each is free unless it has reached an end of its range, where it has no width.
    Piece nearestTo(const Vector3& g, Piece piece, const Blur& blur) const;
    /// How far from the spot a lattice point's ray lands, if its q lacks `residual` of the piece's.
    Vector2 missPx(const Piece& piece, const Blur& blur, const Vector3& residual) const;

private:
    const Peak& m_peak;
    const Sweep& m_sweep;
    double m_meanK;
    double m_cellVolume; ///< of the reciprocal cell
    double m_longestPiece;
    double m_distanceMm;
    Vector3 m_ray;
    Eigen::Matrix<double, 3, 2> m_perPixel; ///< the change of the ray
};

} // namespace fringelight
