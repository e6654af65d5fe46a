#include "engine/fit/indexer.h"

#include "engine/base/threads.h"

#include <Eigen/Eigenvalues>
#include <numeric>

namespace fringelight {
namespace {

/// A round of the search. The second allows for a beam centre that is some pixels off, and the third takes the cell as
/// nearly right, which lets outer spots tell.
struct Round {
    double strain;
    double pixels;
    size_t anchors;
    double effort;
};

constexpr std::array<Round, 3> searchRounds{{{0.012, 1.0, 12, 2e8}, {0.012, 3.0, 32, 8e8}, {0.004, 1.0, 16, 12e8}}};

constexpr double leastShare = 0.3;

double medianRadiusPx(const std::vector<Peak>& peaks)
{
    std::vector<double> radii;
    std::ranges::transform(peaks, std::back_inserter(radii), &Peak::radiusPx);
    return quantile(radii, 0.5);
}

/// A wrong lattice meets many spots if it may miss them widely. The predicted places must be on the spots, or next to
/// them.
bool isSharp(const Solution& solution, const std::vector<Peak>& peaks, const Sweep& sweep, double leeway = 1.0)
{
    return residualPx(solution, peaks, sweep) < leeway * std::max(1.5 * medianRadiusPx(peaks), 2.5);
}

bool isRival(const Solution& best, const Solution& other, double clearLead)
{
    const std::vector<Match> own = best.explained();
    const auto shared = std::ranges::count_if(
        other.explained(), [&](const Match& match) { return std::ranges::count(own, match.peak, &Match::peak) > 0; });
    return other.evidence > best.evidence - clearLead && 2 * shared > std::ssize(own);
}

/// The best of several must stand out from chance, and from the wrong orientations among them. Partial matches, such as
/// of one zone, make those score far above chance. If it explains nearly all spots, its rivals are not wrong ones.
bool standsOut(const std::vector<Solution>& solutions, double clearLead)
{
    constexpr double leastEvidence = 12.0;
    constexpr size_t leastSpots = 5;
    const Solution& best = solutions.front();
    std::vector<double> evidences;
    for (const Solution& other : solutions)
        if (&other == &best || best.explainedShare() < 0.85 || !isRival(best, other, clearLead))
            evidences.push_back(other.evidence);
    const double ofWrong = evidences.size() > 2 ? std::max(evidences[evidences.size() / 2], 0.0) : 0.0;
    return best.evidence > ofWrong + leastEvidence && best.explained().size() >= leastSpots &&
           best.explainedShare() >= leastShare;
}

/// A wrong cell can share a part of its lattice with the true one. The other spots then lie at simple fractions of its
/// indices, or those that it explains are met only roughly.
bool isCoincidence(const Solution& solution, const std::vector<Peak>& peaks, const Sweep& sweep)
{
    const std::vector<Peak> rest = solution.unexplained(peaks);
    for (const double multiple : {2.0, 3.0, 4.0, 5.0}) {
        Solution finer = solution;
        finer.arrangement.toQ /= multiple;
        if (!sweep.isWhite() && 2 * indexedAs(finer, rest, sweep).explained().size() > rest.size())
            return true;
    }
    return solution.blur.pixels > std::max(medianRadiusPx(peaks), 1.0);
}

/// Any lattice can be bent into one that shares many points with the true one. Edges that are each 2% off change the
/// cell's proportions by 4%.
bool keepsItsShape(const Solution& solution, const Indexing& indexing)
{
    const Matrix3 stretch = solution.arrangement.toQ * indexing.arrangement.toQ.inverse();
    const Vector3 squares = Eigen::SelfAdjointEigenSolver<Matrix3>(stretch.transpose() * stretch).eigenvalues();
    return std::sqrt(squares[2] / squares[0]) < 1.05;
}

/// The likeliest first. Of those that have come to the same orientation, one stays.
std::vector<Solution> rankedSolutions(std::vector<Solution> all, const BravaisLattice& lattice)
{
    std::erase_if(all, [](const Solution& solution) { return !std::isfinite(solution.evidence); });
    std::ranges::stable_sort(all, std::greater(), &Solution::evidence);
    std::vector<Solution> distinct;
    for (const Solution& next : all)
        if (std::ranges::none_of(distinct, [&](const Solution& known) {
                return lattice.misorientation(known.rotation, next.rotation) < 2.0 * degree;
            }))
            distinct.push_back(next);
    return distinct;
}

/// Σ|F|² of the orders of a reflection that lie within the band.
double intensityOf(const Setup& setup, const Miller& hkl, double k)
{
    const int order = std::gcd(hkl[0], std::gcd(hkl[1], hkl[2]));
    double sum = 0.0;
    for (int n = 1; n * k / order <= setup.spectrum.highestK(); ++n)
        sum += n * k / order >= setup.spectrum.lowestK() ? setup.structureFactors().intensity(n * hkl / order) : 0.0;
    return sum;
}

} // namespace

Indexed indexPeaks(Compute& compute, const Indexing& indexing, const std::vector<Peak>& peaks, const Blur& blur,
                   const Matrix3& guess, size_t rounds)
{
    constexpr size_t mostJudged = 120;
    constexpr double mostShare = 0.6; // past which no other orientation can do much better
    const auto blurOf = [&](const Round& round) {
        return Blur{std::max(blur.pixels, round.pixels), blur.mosaic, blur.block, round.strain};
    };
    const std::vector<Peak> telling = mostTelling(indexing, peaks, blurOf(searchRounds.front()));
    const std::vector judged(telling.begin(), telling.begin() + ptrdiff_t(std::min(telling.size(), mostJudged)));
    std::vector<Solution> solutions;
    bool isFound = false;
    for (const Round& round : std::span(searchRounds).first(std::min(rounds, searchRounds.size()))) {
        std::vector<Matrix3> starts =
            searchOrientations(compute, indexing, telling, {blurOf(round), round.anchors, round.effort});
        if (solutions.empty())
            starts.push_back(guess);
        std::vector<Solution> more(starts.size());
        parallelFor(starts.size(), [&](size_t i) {
            more[i] = refined(indexing, judged, {.rotation = starts[i], .blur = blurOf(round)});
        });
        solutions.insert(solutions.end(), more.begin(), more.end());
        solutions = rankedSolutions(std::move(solutions), indexing.lattice);
        isFound = !solutions.empty() && standsOut(solutions, indexing.clearLead) &&
                  isSharp(solutions.front(), judged, indexing.sweep);
        if (isFound && solutions.front().explainedShare() > mostShare)
            break;
    }

    Indexed indexed;
    std::ranges::transform(solutions, std::back_inserter(indexed.tried), &Solution::rotation);
    if (!isFound)
        return indexed;
    const Solution& best = solutions.front();
    for (const Solution& other : std::span(solutions).subspan(1))
        if (isRival(best, other, indexing.clearLead))
            indexed.rivals.push_back(other.rotation);
    // The inner spots have shown what the cell and the detector are, and from there the outer ones can be indexed.
    const Blur start{std::max(blur.pixels, best.blur.pixels), blur.mosaic, blur.block, 0.003};
    indexed.solution = refined({indexing.lattice, best.arrangement, indexing.sweep}, peaks,
                               {.rotation = best.rotation, .blur = start});
    const double share = indexed.solution->explainedShare();
    if (share < leastShare || !keepsItsShape(*indexed.solution, indexing) ||
        !isSharp(*indexed.solution, peaks, indexing.sweep, 1.3) ||
        (share < mostShare && isCoincidence(*indexed.solution, peaks, indexing.sweep)))
        indexed.solution.reset();
    return indexed;
}

void chooseSetting(Solution& solution, const Indexing& indexing, const std::vector<Peak>& peaks, const Setup& setup)
{
    const BravaisLattice& lattice = indexing.lattice;
    const auto reindexing = [&](const Matrix3& turn) {
        return Matrix3((lattice.toQ.inverse() * turn.transpose() * lattice.toQ).array().round());
    };
    const std::vector<Match> explained = solution.explained();
    const auto agreement = [&](const Matrix3& turn) { // the cosine between the two lists of amplitudes
        const Matrix3 toHkl = lattice.toHkl * reindexing(turn);
        Vector3 sums = Vector3::Constant(1e-30);
        for (const Match& match : explained) {
            const Miller hkl = (toHkl * match.indices).array().round().cast<int>();
            const double k =
                (lattice.toQ * match.indices).norm() /
                (Locus(peaks[match.peak], solution.arrangement, indexing.sweep).ray() - Vector3::UnitZ()).norm();
            const double intensity =
                indexing.sweep.isWhite() ? intensityOf(setup, hkl, k) : setup.structureFactors().intensity(hkl);
            sums += Vector3(std::sqrt(intensity * peaks[match.peak].photons), intensity, peaks[match.peak].photons);
        }
        return sums[0] / std::sqrt(sums[1] * sums[2]);
    };
    const Matrix3 turn = std::ranges::max(lattice.turns, {}, [&](const Matrix3& each) {
        return agreement(each) + 1e-3 * (solution.rotation * each).cwiseProduct(setup.rotation).sum();
    });
    solution.rotation = solution.rotation * turn;
    solution.arrangement.toQ = turn.transpose() * solution.arrangement.toQ * reindexing(turn).inverse();
    for (Match& match : solution.matches)
        match.indices = reindexing(turn) * match.indices;
}

} // namespace fringelight
