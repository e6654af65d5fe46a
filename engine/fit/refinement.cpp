#include "engine/fit/refinement.h"

#include <Eigen/Cholesky>

namespace fringelight {
namespace {

constexpr double usualError = 0.015; ///< of a cell's edges, and of a distance
constexpr double mostError = 0.07;   ///< past which it is another cell
constexpr int shapeFreedoms = 5;
constexpr int scaleFreedoms = 7;

/// Of the whole detector: a shift, and a turn about its middle.
Arrangement moved(const Arrangement& arrangement, const Vector3& shift, const Vector3& turn, const Vector3& middle)
{
    Arrangement change;
    for (const Matrix3& panel : arrangement.panels)
        change.panels.push_back(
            (Matrix3() << turn.cross(panel.col(0)), turn.cross(panel.col(1)), shift + turn.cross(panel.col(2) - middle))
                .finished());
    return change;
}

/// The five strains that keep the cell's volume come first, and then its size and the distance.
std::vector<Freedom> usualFreedoms(const Arrangement& given)
{
    constexpr double centerPx = 3.0;
    constexpr double tilt = 0.5 * degree;
    std::vector<Freedom> freedoms;
    const auto addStrain = [&](const Matrix3& strain) {
        freedoms.push_back({{.toQ = strain * given.toQ}, usualError});
    };
    for (int i = 0; i < 3; ++i) {
        const Matrix3 shear = Vector3::Unit(i) * Vector3::Unit((i + 1) % 3).transpose();
        addStrain((shear + shear.transpose()) / 2.0);
    }
    addStrain(Vector3(0.7, -0.7, 0.0).asDiagonal());
    addStrain(Vector3(0.4, 0.4, -0.8).asDiagonal());
    addStrain(Matrix3::Identity());

    Vector3 middle = Vector3::Zero(); // the mean of the panels' points that are nearest to the sample
    for (const Matrix3& panel : given.panels) {
        const Vector3 normal = panel.col(0).cross(panel.col(1)).normalized();
        middle += normal.dot(panel.col(2)) * normal / double(given.panels.size());
    }
    const Vector3 ahead = middle.isZero(1e-6) ? Vector3::UnitZ() : middle.normalized();
    freedoms.push_back({moved(given, middle, Vector3::Zero(), middle), usualError});
    for (const Vector3& across : {ahead.unitOrthogonal(), ahead.cross(ahead.unitOrthogonal())}) {
        freedoms.push_back(
            {moved(given, given.panels.front().col(0).norm() * across, Vector3::Zero(), middle), centerPx});
        freedoms.push_back({moved(given, Vector3::Zero(), across, middle), tilt});
    }
    return freedoms;
}

/// Gives each spot its likeliest lattice point, and returns the logarithm of the likelihood of them all.
double assignIndices(Solution& solution, const std::vector<Peak>& peaks, const Sweep& sweep)
{
    const Matrix3 toLab = solution.rotation * solution.arrangement.toQ;
    const Matrix3 toIndices = toLab.inverse();
    double logLikelihood = 0.0;
    solution.matches.clear();
    for (size_t i = 0; i < peaks.size(); ++i) {
        const Locus locus(peaks[i], solution.arrangement, sweep);
        const std::vector<Piece> pieces = locus.pieces(solution.blur);
        if (pieces.empty())
            continue;
        Match match{i, Vector3::Zero(), pieces.front()};
        double likelihood = 0.0;
        for (double best = 0.0; const Piece& piece : pieces) {
            const Matrix3 turn = locus.turnOf(piece);
            const Vector3 indices = (toIndices * (turn.transpose() * locus.qOf(piece))).array().round();
            const Vector3 residual = locus.qOf(piece) - turn * (toLab * indices);
            const Matrix3 covariance = locus.covariance(piece, solution.blur);
            const double deviation = residual.dot(covariance.inverse() * residual);
            const double density =
                deviation < 60.0 && !indices.isZero() ? locus.contrast(covariance) * std::exp(-deviation / 2.0) : 0.0;
            likelihood += (1.0 - strayShare) * density / double(pieces.size());
            if (density > best) {
                best = density;
                match = {i, indices, piece};
            }
        }

        match.probability = likelihood / (strayShare + likelihood);
        solution.matches.push_back(match);
        logLikelihood += std::log(strayShare + likelihood);
    }
    return logLikelihood;
}

/// Calls `visit(match, locus, g)` for each match that counts, with its lattice point g in the lab.
template <typename Visit>
void forEachMatch(const Solution& solution, const std::vector<Peak>& peaks, const Sweep& sweep, Visit visit)
{
    for (Match match : solution.matches) {
        if (match.probability < 0.01)
            continue;
        const Locus locus(peaks[match.peak], solution.arrangement, sweep);
        const Vector3 g = solution.rotation * (solution.arrangement.toQ * match.indices);
        match.piece = locus.nearestTo(g, match.piece, solution.blur);
        visit(match, locus, Vector3(locus.turnOf(match.piece) * g));
    }
}

/// Scales each part of the blur by what the residuals show of it. A few imagined spots with the usual blur keep a small
/// number of real ones from making it too sharp.
Blur estimatedBlur(const Solution& solution, const std::vector<Peak>& peaks, const Sweep& sweep, const Blur& usual)
{
    constexpr double imagined = 2.0;
    const auto squares = [](const Blur& blur) {
        return Eigen::Array3d(blur.pixels, blur.mosaic, blur.block).square().eval();
    };
    Eigen::Array3d seen = Eigen::Array3d::Zero();
    Eigen::Array3d expected = Eigen::Array3d::Zero();
    forEachMatch(solution, peaks, sweep, [&](const Match& match, const Locus& locus, const Vector3& g) {
        const Matrix3 precision = locus.covariance(match.piece, solution.blur).inverse();
        const Vector3 pull = precision * (locus.qOf(match.piece) - g);
        for (int i = 0; const Matrix3& variance : locus.variances(match.piece)) {
            seen[i] += match.probability * pull.dot(variance * pull);
            expected[i++] += match.probability * precision.cwiseProduct(variance).sum();
        }
    });
    const Eigen::Array3d old = squares(solution.blur);
    const Eigen::Array3d next = ((seen * old.square() + imagined * squares(usual)) / (expected * old + imagined))
                                    .min(36.0 * squares(usual))
                                    .sqrt();
    return {next[0], next[1], next[2]};
}

double logGaussian(const Eigen::VectorXd& x, const Eigen::MatrixXd& covariance)
{
    const Eigen::LDLT<Eigen::MatrixXd> factors(covariance);
    return -0.5 * (x.dot(factors.solve(x)) + (2.0 * pi * factors.vectorD()).array().log().sum());
}

/// Occam's factor, by Laplace's method: the share of all orientations and of the freedoms' range that fits as well.
double logOccamFactor(const Eigen::MatrixXd& covariance, const std::vector<Freedom>& freedoms,
                      const Eigen::VectorXd& offsets, size_t symmetries)
{
    constexpr double exactError = 0.001;
    Eigen::VectorXd variances(offsets.size());
    std::ranges::transform(freedoms, variances.begin(),
                           [](const Freedom& freedom) { return freedom.sigma * freedom.sigma; });
    const double factor = std::log(double(symmetries) / (8.0 * pi * pi)) +
                          logGaussian(offsets, variances.asDiagonal()) -
                          logGaussian(Eigen::VectorXd::Zero(covariance.rows()), covariance);
    // As often as not, the cell that was given has just the right shape. That tells an axis from one that is nearly as
    // long.
    const Eigen::VectorXd shape = offsets.head<shapeFreedoms>();
    const Eigen::MatrixXd unit = Eigen::MatrixXd::Identity(shapeFreedoms, shapeFreedoms);
    const double ifExact =
        logGaussian(shape, exactError * exactError * unit + covariance.block<shapeFreedoms, shapeFreedoms>(3, 3)) -
        logGaussian(shape, usualError * usualError * unit);
    return factor + std::log(0.5 + 0.5 * std::exp(std::min(ifExact, 30.0)));
}

} // namespace

std::vector<Match> Solution::explained() const
{
    std::vector<Match> likely = matches;
    std::erase_if(likely, [](const Match& match) { return match.probability < 0.5; });
    return likely;
}

std::vector<Peak> Solution::unexplained(const std::vector<Peak>& peaks) const
{
    std::vector<Peak> rest;
    for (const Match& match : matches)
        if (match.probability < 0.5)
            rest.push_back(peaks[match.peak]);
    return rest;
}

Adjustment adjust(const Solution& solution, const std::vector<Peak>& peaks, const Sweep& sweep,
                  const std::vector<Freedom>& freedoms, const Eigen::VectorXd& offsets, bool turns)
{
    const Eigen::Index count = 3 + offsets.size();
    Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(count, count);
    Eigen::VectorXd gradient = Eigen::VectorXd::Zero(count);
    normal.diagonal().head<3>().setConstant(turns ? 1.0 / std::pow(5.0 * degree, 2) : 1e20);
    for (Eigen::Index i = 0; i < offsets.size(); ++i) {
        normal(3 + i, 3 + i) = 1.0 / std::pow(freedoms[i].sigma, 2);
        gradient[3 + i] = offsets[i] * normal(3 + i, 3 + i);
    }
    Eigen::Matrix3Xd jacobian(3, count);
    double chiSquared = 0.0;
    double observations = 0.0;
    forEachMatch(solution, peaks, sweep, [&](const Match& match, const Locus& locus, const Vector3& g) {
        const Matrix3 turn = locus.turnOf(match.piece);
        const Vector3 residual = locus.qOf(match.piece) - g;
        for (int i = 0; i < 3; ++i)
            jacobian.col(i) = g.cross(turn.col(i));
        for (Eigen::Index i = 3; const Freedom& freedom : freedoms) {
            const Vector3 gChange = turn * (solution.rotation * (freedom.change.toQ * match.indices));
            // Residuals count relative to |g|, or a larger cell at a greater distance would always seem better.
            jacobian.col(i++) =
                locus.qChange(match.piece, freedom.change) - gChange - g.dot(gChange) / g.squaredNorm() * residual;
        }
        const Matrix3 weight = match.probability * locus.covariance(match.piece, solution.blur).inverse();
        for (int row = 0; row < 3; ++row)
            normal.noalias() += jacobian.row(row).transpose() * (weight.row(row) * jacobian);
        gradient.noalias() += jacobian.transpose() * (weight * residual);
        chiSquared += residual.dot(weight * residual);
        observations += (sweep.isWhite() ? 2.0 : 3.0) * match.probability;
    });
    const Eigen::MatrixXd covariance = normal.ldlt().solve(Eigen::MatrixXd::Identity(count, count));
    return {-covariance * gradient, covariance, chiSquared / std::max(observations - double(count), 1.0)};
}

Solution refined(const Indexing& indexing, const std::vector<Peak>& peaks, Solution start)
{
    constexpr double shrinking = 0.6;
    constexpr double leastStrain = 5e-4;
    constexpr int lastRounds = 4;
    const Blur usual{std::max(start.blur.pixels / 3.0, 0.5), start.blur.mosaic, start.blur.block};
    const std::vector<Freedom> freedoms = usualFreedoms(indexing.arrangement);
    Solution solution = std::move(start);
    solution.arrangement = indexing.arrangement;
    Eigen::VectorXd offsets = Eigen::VectorXd::Zero(std::ssize(freedoms));
    for (int round = 0; round <= lastRounds; round += solution.blur.strain == 0.0 ? 1 : 0) {
        throwIfInterrupted();
        const double logLikelihood = assignIndices(solution, peaks, indexing.sweep);
        const Adjustment adjustment = adjust(solution, peaks, indexing.sweep, freedoms, offsets);
        if (!adjustment.step.allFinite() || adjustment.step.head<3>().norm() > 0.5 ||
            offsets.head<scaleFreedoms>().cwiseAbs().maxCoeff() > mostError)
            return {.rotation = solution.rotation,
                    .arrangement = indexing.arrangement,
                    .blur = usual,
                    .evidence = -HUGE_VAL};
        solution.evidence =
            logLikelihood + logOccamFactor(adjustment.covariance, freedoms, offsets, indexing.lattice.turns.size());
        solution.rotation = turnBy(adjustment.step.head<3>()) * solution.rotation;
        offsets += adjustment.step.tail(offsets.size());
        for (Eigen::Index i = 3; const Freedom& freedom : freedoms)
            solution.arrangement.add(adjustment.step[i++], freedom.change);
        Blur& blur = solution.blur;
        if (blur.strain > 0.0)
            blur = {std::max(0.8 * blur.pixels, 2.0 * usual.pixels), blur.mosaic, blur.block,
                    blur.strain > leastStrain ? shrinking * blur.strain : 0.0};
        else
            blur = estimatedBlur(solution, peaks, indexing.sweep, usual);
    }
    return solution;
}

Solution indexedAs(Solution solution, const std::vector<Peak>& peaks, const Sweep& sweep)
{
    assignIndices(solution, peaks, sweep);
    return solution;
}

double residualPx(const Solution& solution, const std::vector<Peak>& peaks, const Sweep& sweep)
{
    double sum = 0.0;
    forEachMatch(solution, peaks, sweep, [&](const Match& match, const Locus& locus, const Vector3& g) {
        sum += match.probability < 0.5
                   ? 0.0
                   : locus.missPx(match.piece, solution.blur, locus.qOf(match.piece) - g).squaredNorm();
    });
    return std::sqrt(sum / double(std::max<size_t>(solution.explained().size(), 1)));
}

} // namespace fringelight
