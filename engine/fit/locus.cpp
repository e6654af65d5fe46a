#include "engine/fit/locus.h"

namespace fringelight {

void Arrangement::add(double times, const Arrangement& change)
{
    toQ += times * change.toQ;
    meanK += times * change.meanK;
    for (size_t i = 0; i < change.panels.size(); ++i)
        panels[i] += times * change.panels[i];
}

Arrangement arrangementOf(const Setup& setup, const Matrix3& toQ)
{
    Arrangement arrangement{.toQ = toQ, .meanK = setup.spectrum.meanK()};
    std::ranges::transform(setup.detector->panels, std::back_inserter(arrangement.panels), &Panel::toLab);
    return arrangement;
}

Sweep::Sweep(const Setup& setup)
    : lowestK(setup.spectrum.lowestK() / setup.spectrum.meanK()),
      highestK(setup.spectrum.highestK() / setup.spectrum.meanK()), axis(setup.goniometer.direction()),
      range(std::abs(setup.goniometer.rangeDeg) * degree)
{
}

Locus::Locus(const Peak& peak, const Arrangement& arrangement, const Sweep& sweep)
    : m_peak(peak), m_sweep(sweep), m_meanK(arrangement.meanK), m_cellVolume(std::abs(arrangement.toQ.determinant())),
      m_longestPiece(0.6 / arrangement.toQ.inverse().rowwise().norm().maxCoeff())
{
    const Matrix3& panel = arrangement.panels[peak.panel];
    const Vector3 place = panel * peak.position.homogeneous() + peak.parallaxMm;
    m_distanceMm = place.norm();
    m_ray = place / m_distanceMm;
    m_perPixel = (Matrix3::Identity() - m_ray * m_ray.transpose()) * panel.leftCols<2>() / m_distanceMm;
}

Matrix3 Locus::turnOf(const Piece& piece) const
{
    return piece.angle == 0.0 ? Matrix3::Identity().eval() : Eigen::AngleAxisd(piece.angle, m_sweep.axis).matrix();
}

Vector3 Locus::qChange(const Piece& piece, const Arrangement& change) const
{
    const Vector3 shift =
        change.panels.empty() ? Vector3::Zero().eval() : change.panels[m_peak.panel] * m_peak.position.homogeneous();
    return piece.k * m_meanK * (shift - m_ray.dot(shift) * m_ray) / m_distanceMm + change.meanK / m_meanK * qOf(piece);
}

/// A mosaic crystal diffracts with those of its blocks that are turned within the plane of scattering, and a small
/// block where the Ewald sphere comes nearest to the lattice point.
std::array<Matrix3, 3> Locus::variances(const Piece& piece) const
{
    const Vector3 tilt = qOf(piece).cross(m_ray.cross(Vector3::UnitZ()).normalized());
    return {std::pow(piece.k * m_meanK, 2) * m_perPixel * m_perPixel.transpose(), tilt * tilt.transpose(),
            piece.k * piece.k * m_ray * m_ray.transpose()};
}

Matrix3 Locus::covariance(const Piece& piece, const Blur& blur) const
{
    constexpr double sigmaPerWidth = 0.4; // at which neighbours add up to a level line
    const auto [ofPixels, ofMosaic, ofBlock] = variances(piece);
    const Vector3 q = qOf(piece);
    const Vector3 band = sigmaPerWidth * piece.kWidth / piece.k * q;
    const Vector3 arc = sigmaPerWidth * piece.angleWidth * m_sweep.axis.cross(q);
    return blur.pixels * blur.pixels * ofPixels + blur.mosaic * blur.mosaic * ofMosaic +
           blur.block * blur.block * ofBlock + blur.strain * blur.strain * q.squaredNorm() * Matrix3::Identity() +
           band * band.transpose() + arc * arc.transpose();
}

std::vector<Piece> Locus::pieces(const Blur& blur) const
{
    constexpr double mostChance = 0.35;
    constexpr size_t mostPieces = 100;
    constexpr double longestArc = 2.0 * degree; // which is still straight
    const Vector3 farthest = qOf({.k = m_sweep.highestK});
    const double lowestK = m_sweep.isWhite() ? m_sweep.highestK * m_longestPiece / farthest.norm() : m_sweep.lowestK;
    const double orders =
        std::max(std::ceil((1.0 - lowestK / m_sweep.highestK) * farthest.norm() / m_longestPiece), 1.0);
    const double angles = std::max(
        std::ceil(m_sweep.range * std::max(m_sweep.axis.cross(farthest).norm() / m_longestPiece, 1.0 / longestArc)),
        1.0);
    const double kWidth = (m_sweep.highestK - lowestK) / orders;
    std::vector<Piece> pieces;
    double chance = 0.0;
    for (int order = 0; order < orders && kWidth >= 0.0; ++order) {
        Piece piece{lowestK + (order + 0.5) * kWidth, kWidth, 0.0, m_sweep.range / angles};
        chance += angles / contrast(covariance(piece, blur));
        if (!(chance < mostChance) || double(pieces.size()) + angles > mostPieces)
            return m_sweep.isWhite() ? pieces : std::vector<Piece>();
        for (int i = 0; i < angles; ++i) {
            piece.angle = (i + 0.5 - angles / 2.0) * piece.angleWidth;
            pieces.push_back(piece);
        }
    }
    return pieces;
}

Piece Locus::nearestTo(const Vector3& g, Piece piece, const Blur& blur) const
{
    const bool isWhite = m_sweep.isWhite();
    const double band = m_sweep.highestK - m_sweep.lowestK;
    if (band == 0.0 && m_sweep.range == 0.0)
        return piece;
    const Matrix3 precision = covariance({.k = piece.k}, blur).inverse();
    const auto shiftAlong = [&](const Vector3& way) {
        return way.dot(precision * (turnOf(piece) * g - qOf(piece))) / (way.dot(precision * way) + 1e-30);
    };
    for (int round = 0; round < 2; ++round) {
        const double angle = m_sweep.range > 0.0 ? piece.angle - shiftAlong(m_sweep.axis.cross(qOf(piece))) : 0.0;
        piece.angle = std::clamp(angle, -m_sweep.range / 2.0, m_sweep.range / 2.0);
        piece.angleWidth = piece.angle == angle ? m_sweep.range : 0.0;
        const double k = piece.k + shiftAlong(qOf({}));
        piece.k =
            isWhite ? std::clamp(k, piece.k / 2.0, piece.k * 2.0) : std::clamp(k, m_sweep.lowestK, m_sweep.highestK);
        piece.kWidth = piece.k == k ? band : 0.0;
    }
    return piece;
}

Vector2 Locus::missPx(const Piece& piece, const Blur& blur, const Vector3& residual) const
{
    // The likeliest way for the point to reach the Ewald sphere, other than by an error of the centroid.
    const Vector3 way = covariance(piece, {0.0, blur.mosaic, blur.block}) * m_ray;
    const Vector3 onSphere = residual - way * residual.dot(m_ray) / way.dot(m_ray);
    return (m_perPixel.transpose() * m_perPixel).inverse() * m_perPixel.transpose() * onSphere / (piece.k * m_meanK);
}

} // namespace fringelight
