#include "engine/samples/crystal/bundle.h"

#include "engine/compute/compute.h"

#include <Eigen/Eigenvalues>

namespace fringelight {
namespace {

/// For each normal variable of the kernel, a column with what it does to the Gaussians, or to a ray's place in pixels.
using Normals = Eigen::Matrix<double, 7, NORMALS>;
using Moves = Eigen::Matrix<double, 2, NORMALS>;

/// The combinations that move the reflection, its ray across the scattering plane and along it, and the beam against
/// the block, made independent by Gram and Schmidt's method. One that adds nothing to those before it becomes 0.
Normals normalsOf(const Mosaic& mosaic, const Crossing& crossing, const Spread& spread)
{
    const auto againstBlock = [&](int tilt, const Vector3& direction) {
        Gaussians column = mosaic.spread * Gaussians::Unit(3 + tilt);
        column.tail<2>() = mosaic.divergence.cwiseProduct(direction.head<2>());
        return column;
    };
    Normals normals;
    normals << spread.ofError, spread.ofAcross, spread.ofAlong, againstBlock(1, spread.across),
        againstBlock(0, spread.across.cross(crossing.g.normalized()));
    for (int i = 0; i < NORMALS; ++i) {
        const double before = normals.col(i).squaredNorm();
        for (int j = 0; j < i; ++j)
            normals.col(i) -= normals.col(i).dot(normals.col(j)) * normals.col(j);
        const double after = normals.col(i).squaredNorm();
        normals.col(i) *= after > 1e-20 * before ? 1.0 / std::sqrt(after) : 0.0;
    }
    return normals;
}

/// The last two act only at second order, which counts if tilts are wide, or move ε little at first order.
bool needsAllNormals(const Mosaic& mosaic, const Crossing& crossing, const Spread& spread, bool solvesK)
{
    constexpr double negligible = 0.004;
    const double squaredTilt = mosaic.spread * mosaic.spread + mosaic.divergence.squaredNorm();
    return squaredTilt > negligible * negligible ||
           (!solvesK && -crossing.g.z() * squaredTilt > negligible * spread.sigma);
}

/// Whether the spectrum is much the same for all k that can diffract, with no edge or spike among them.
bool isSmoothAround(const Band& band, const Spread& spread)
{
    if (spread.lowestK == band.lowest() || spread.highestK == band.highest())
        return false;
    if (band.profile.empty())
        return true;
    const auto [least, most] =
        std::minmax_element(&band.profile[band.binOf(spread.lowestK)], &band.profile[band.binOf(spread.highestK)] + 1);
    return *most < 2.0 * *least;
}

/// A spot is far smoother if each ray is spread over a small square. To make up for that, the square's variance is
/// taken out of the normal variables. Returns its side in pixels. What remains is its kurtosis, which misplaces
/// 0.002·(side/σ)⁴ of the photons for a spot that is σ wide at its narrowest.
double takeOutFootprint(Normals& normals, const Moves& moves, double tolerance)
{
    constexpr double kurtosisError = 0.002;
    constexpr double allowedShare = 0.15; // of the tolerance, to which it adds in quadrature
    constexpr double leastUseful = 0.4;
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix2d> covariance;
    covariance.computeDirect(moves * moves.transpose());
    const Eigen::Array2d variances = covariance.eigenvalues();
    const double side =
        std::min(std::sqrt(std::max(variances[0], 0.0) * std::sqrt(allowedShare * tolerance / kurtosisError)), 1.0);
    if (side < leastUseful)
        return 0.0;
    const Vector2 shrinking = (1.0 - (1.0 - side * side / 12.0 / variances).sqrt()) / variances;
    const Moves principal = covariance.eigenvectors().transpose() * moves;
    normals -= (normals * principal.transpose()) * shrinking.asDiagonal() * principal;
    return side;
}

/// The share of Student's distribution of two degrees that lies below x.
double studentShare(double x)
{
    return 0.5 + x / (2.0 * std::sqrt(2.0 + x * x));
}

/// Angles are drawn about the reference's, as far as it takes for ε to change by `width`.
void aimAngles(kernel::Bundle& bundle, const Mosaic& mosaic, const Crossing& crossing, double width)
{
    const Orbit orbit(crossing.g, mosaic.axis);
    const double slope = std::sqrt(orbit.sway * orbit.sway + width * std::abs(orbit.swing) / 2.0);
    const double flat = 10.0 * (crossing.to - crossing.from); // a scale at which they are as good as even
    const double scale = width < flat * slope ? width / slope : flat;
    bundle.angleScale = float(scale);
    bundle.angleLow = float(studentShare((crossing.from - crossing.angle) / scale));
    bundle.angleSpan = float(studentShare((crossing.to - crossing.angle) / scale) - bundle.angleLow);
    bundle.weight /= float(2.0 * mosaic.halfRange);
}

/// Gives Sobol's dimensions to the draws, in the order of how many pixels each moves a ray.
void rankDraws(kernel::Bundle& bundle, const Mosaic& mosaic, const Spread& spread, const Moves& moves,
               double pixelsPerRadian)
{
    constexpr double ofWeight = 0.1; // stands for a draw that changes little but the ray's weight
    const PanelView& panel = mosaic.panels[bundle.panel];
    const double pixelsPerMm = pixelsPerRadian * panel.normal.dot(spread.u) / panel.distanceMm;
    const bool isEven = mosaic.litRadiusMm == mosaic.radiusMm && !crystalOf(mosaic.setup).settings.absorption;
    std::array<double, kernel::DRAWS> effects{};
    Eigen::Map<Eigen::Matrix<double, 1, NORMALS>>(effects.data()) = moves.colwise().norm();
    if (bundle.solvesK == 0)
        effects[kernel::SWEEP] = bundle.kWindow > 0.0F ? ofWeight + pixelsPerRadian * bundle.kWindow / bundle.k *
                                                                        spread.u.head<2>().norm() / 4.0
                                                       : 0.0;
    effects[kernel::ANGLE] = mosaic.halfRange > 0.0 ? ofWeight + effects[kernel::SWEEP] : 0.0;
    effects[kernel::RADIUS] = effects[kernel::AZIMUTH] = pixelsPerMm * mosaic.litRadiusMm / 2.0;
    effects[kernel::DEPTH] = isEven ? 0.0 : pixelsPerMm * mosaic.radiusMm * spread.u.head<2>().norm() / 2.0;
    if (mosaic.isPerfect)
        std::fill_n(&effects[kernel::RADIUS], 3, ofWeight + pixelsPerRadian * spread.peakSigma / bundle.k);
    effects[kernel::IN_SENSOR] = pixelsPerMm * mosaic.sensorMm * panel.normal.cross(spread.u).norm() / 4.0;
    for (size_t draw = 0; draw < effects.size(); ++draw) // its rank is how many come before it
        for (size_t other = 0; other < effects.size(); ++other)
            bundle.dimensions[draw] +=
                effects[other] > effects[draw] || (effects[other] == effects[draw] && other < draw) ? 1 : 0;
}

} // namespace

kernel::Bundle bundleOf(const Mosaic& mosaic, const Crossing& crossing)
{
    const Spread spread = mosaic.spreadOf(crossing);
    const Band& band = mosaic.bandOf(crossing);
    // k is solved for if the band, or a typical feature of its profile, moves ε further than the Gaussians do.
    const double sweep = spread.lever * band.width;
    const bool solvesK = sweep / (band.profile.empty() ? 2.0 : 8.0) > spread.sigma;
    kernel::Bundle bundle{.g = toFloat4(crossing.g, 2.0 * crossing.k * spread.error),
                          .k = float(crossing.k),
                          .kLow = float(spread.lowestK - crossing.k),
                          .kWindow = float(spread.highestK - spread.lowestK),
                          .shift = mosaic.isPerfect ? 0.0F : float(-spread.error / spread.sigma),
                          .weight = float(2.0 * crossing.strength),
                          .band = crossing.band,
                          .panel = crossing.panel,
                          .solvesK = cl_uchar(solvesK),
                          .normals = needsAllNormals(mosaic, crossing, spread, solvesK) ? NORMALS : NORMALS - 2U};
    if (mosaic.halfRange > 0.0)
        aimAngles(bundle, mosaic, crossing, std::hypot(spread.sigma, spread.peakSigma, sweep / 2.0));
    for (int i = 0; i < 3 && mosaic.isPerfect; ++i)
        bundle.reciprocal[i] = toFloat4(spread.reciprocal.col(i), mosaic.window(crossing.g.norm(), band)[i]);

    // Where k is solved for, it changes by Δε/lever, and u by −g·Δk/k².
    const Vector3 along = spread.across.cross(spread.u);
    const double turnPerError = solvesK ? -along.dot(crossing.g) / (crossing.k * crossing.k * spread.lever) : 0.0;
    const Eigen::Matrix<double, 2, 3> toPixels = mosaic.panels[crossing.panel].pixelsPerTurn(spread.u);
    Normals normals = normalsOf(mosaic, crossing, spread);
    Moves moves = (toPixels * spread.across) * (spread.ofAcross.transpose() * normals) +
                  (toPixels * along) * ((spread.ofAlong + turnPerError * spread.ofError).transpose() * normals);
    rankDraws(bundle, mosaic, spread, moves, (toPixels * spread.across).norm());
    if (!solvesK || !isSmoothAround(band, spread)) // the first is then no plain Gaussian
        moves.col(0).setZero();
    bundle.footprint = float(takeOutFootprint(normals, moves, std::min(mosaic.setup.sampling.tolerance, 0.1)));

    for (int i = 0; i < NORMALS; ++i)
        bundle.deviations[i] = {
            toFloat4(spread.offsets * normals.col(i).head<3>(), mosaic.divergence.x() * normals(5, i)),
            toFloat4(spread.tilts * normals.col(i).segment<2>(3), mosaic.divergence.y() * normals(6, i))};
    return bundle;
}

} // namespace fringelight
