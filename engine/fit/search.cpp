#include "engine/fit/search.h"

#include "kernels/arguments.h"

#include <Eigen/Cholesky>

namespace fringelight {
namespace {

/// The angle between the orientations that are tried.
double searchStep(const Blur& blur)
{
    return 1.25 * blur.strain;
}

std::vector<kernel::LocusPiece> devicePieces(const Indexing& indexing, const std::vector<Peak>& peaks, const Blur& blur)
{
    constexpr size_t mostSpots = 64;
    constexpr size_t enoughPieces = 700;
    std::vector<kernel::LocusPiece> all;
    size_t spots = 0;
    for (auto peak = peaks.begin(); peak != peaks.end() && spots < mostSpots && all.size() < enoughPieces; ++peak) {
        const Locus locus(*peak, indexing.arrangement, indexing.sweep);
        const std::vector<Piece> pieces = locus.pieces(blur);
        spots += pieces.empty() ? 0 : 1;
        for (const Piece& piece : pieces) {
            const Matrix3 covariance = locus.covariance(piece, blur);
            const Matrix3 whitening = covariance.llt().matrixL().solve(locus.turnOf(piece));
            all.push_back(
                {.q = toFloat4(locus.turnOf(piece).transpose() * locus.qOf(piece)),
                 .whitening = {toFloat4(whitening.row(0)), toFloat4(whitening.row(1)), toFloat4(whitening.row(2))},
                 .weight = float((1.0 - strayShare) * locus.contrast(covariance) / double(pieces.size())),
                 .isLast = cl_uint(&piece == &pieces.back())});
        }
    }
    return all;
}

struct Anchor {
    std::vector<Vector3> directions; ///< of its q in the middle of the exposure, through the oscillation
    double lowestQ = 0.0;
    double highestQ = 0.0;
    double rank = 0.0; ///< the lower, the fewer orientations it needs, and the surer its direction is
};

/// How many different lattice points lie within that |q|, and the reverse.
double pointsWithin(const BravaisLattice& lattice, double q)
{
    return 4.0 * pi / 3.0 * std::pow(q, 3) / lattice.toQ.determinant() / double(lattice.turns.size());
}

double qHolding(const BravaisLattice& lattice, double points)
{
    return std::cbrt(points / pointsWithin(lattice, 1.0));
}

/// In a white beam a strong spot is a row of low indices, so only the `mostRows` lowest are tried.
Anchor anchorOf(const Indexing& indexing, const Peak& peak, const Blur& blur, double mostRows)
{
    constexpr double sigmas = 2.5;
    const Sweep& sweep = indexing.sweep;
    const Locus locus(peak, indexing.arrangement, sweep);
    const Vector3 q = locus.qOf({});
    const double blurQ = std::hypot(blur.pixels * locus.pixelAngle() * indexing.arrangement.meanK, blur.block);
    const double margin = sigmas * std::hypot(blur.strain * q.norm(), blurQ);
    Anchor anchor{.lowestQ = std::max(sweep.lowestK * q.norm() - margin, 0.0),
                  .highestQ = sweep.highestK * q.norm() + margin};
    const double steps =
        std::max(std::ceil(sweep.range * sweep.axis.cross(q.normalized()).norm() / searchStep(blur) / 1.5), 1.0);
    for (int i = 0; i < steps; ++i)
        anchor.directions.emplace_back(locus.turnOf({.angle = (0.5 - (i + 0.5) / steps) * sweep.range}) *
                                       q.normalized());
    if (sweep.isWhite())
        anchor = {anchor.directions, 0.0, std::min(anchor.highestQ, qHolding(indexing.lattice, mostRows / steps))};
    const double points =
        pointsWithin(indexing.lattice, anchor.highestQ) - pointsWithin(indexing.lattice, anchor.lowestQ);
    const double doubt = std::max(blurQ / q.norm() / blur.strain, 1.0);
    anchor.rank = float(std::max(points * steps, 8.0) * std::pow(doubt, 4));
    return anchor;
}

/// A rotation that takes a lattice point to the direction of an anchor.
struct Start {
    Matrix3 rotation;
    Vector3 axis;
};

std::vector<Start> startsFor(const Indexing& indexing, const std::vector<Peak>& peaks, const SearchPlan& plan,
                             double mostStarts)
{
    constexpr double mostPoints = 1e6;
    const BravaisLattice& lattice = indexing.lattice;
    std::vector<Anchor> anchors;
    anchors.reserve(peaks.size());
    for (const Peak& peak : peaks)
        anchors.push_back(anchorOf(indexing, peak, plan.blur, mostStarts / double(plan.anchors)));
    std::ranges::stable_sort(anchors, {}, &Anchor::rank);
    std::vector<Start> starts;
    std::vector<Vector3> points;
    double listedQ = 0.0;
    for (size_t used = 0; const Anchor& anchor : anchors) {
        if (used == plan.anchors || double(starts.size()) > mostStarts ||
            pointsWithin(lattice, anchor.highestQ) * double(lattice.turns.size()) > mostPoints)
            break;
        if (anchor.highestQ > listedQ) {
            listedQ = 1.2 * anchor.highestQ;
            points = lattice.uniquePoints(listedQ, indexing.sweep.isWhite());
        }
        const size_t before = starts.size();
        for (const Vector3& point : points)
            if (point.norm() >= anchor.lowestQ && point.norm() <= anchor.highestQ &&
                double(starts.size()) < 3.0 * mostStarts)
                for (const Vector3& direction : anchor.directions)
                    starts.push_back({Rotation::FromTwoVectors(point, direction).matrix(), direction});
        used += starts.size() > before ? 1 : 0;
    }
    return starts;
}

kernel::Seed seedOf(const Start& start, const Matrix3& toQ)
{
    const Matrix3 reciprocal = start.rotation * toQ;
    const Matrix3 direct = reciprocal.inverse();
    return {{toFloat4(direct.row(0)), toFloat4(direct.row(1)), toFloat4(direct.row(2))},
            {toFloat4(reciprocal.col(0)), toFloat4(reciprocal.col(1)), toFloat4(reciprocal.col(2))},
            toFloat4(start.axis)};
}

using Scored = std::pair<float, Matrix3>;

std::vector<Matrix3> bestDistinct(std::vector<Scored> scored, const BravaisLattice& lattice, double leastAngle)
{
    constexpr size_t most = 14;
    std::ranges::stable_sort(scored, std::greater(), &Scored::first);
    std::vector<Matrix3> best;
    for (auto next = scored.begin(); next != scored.end() && best.size() < most; ++next)
        if (std::ranges::none_of(
                best, [&](const Matrix3& known) { return lattice.misorientation(known, next->second) < leastAngle; }))
            best.push_back(next->second);
    return best;
}

} // namespace

std::vector<Peak> mostTelling(const Indexing& indexing, std::vector<Peak> peaks, const Blur& blur)
{
    constexpr size_t mostStrong = 400;
    peaks.resize(std::min(peaks.size(), mostStrong));
    const auto qOf = [&](const Peak& peak) {
        return Locus(peak, indexing.arrangement, indexing.sweep).qOf({.k = indexing.sweep.highestK}).norm();
    };
    // A white beam's outer spots tell only if they are of low indices, and their strength is the best sign of that.
    const double plainQ = indexing.sweep.isWhite()
                              ? 0.25 * std::cbrt(indexing.lattice.toQ.determinant() / std::pow(blur.strain, 2))
                              : HUGE_VAL;
    std::ranges::stable_sort(peaks, {}, [&](const Peak& peak) { return std::min(qOf(peak), plainQ); });
    return peaks;
}

std::vector<Matrix3> searchOrientations(Compute& compute, const Indexing& indexing, const std::vector<Peak>& telling,
                                        const SearchPlan& plan)
{
    const std::vector<kernel::LocusPiece> pieces = devicePieces(indexing, telling, plan.blur);
    const size_t spins = alignedLength(size_t(2.0 * pi / searchStep(plan.blur)));
    const auto effortPerStart = double(spins * std::max<size_t>(pieces.size(), 64));
    const std::vector<Start> starts = startsFor(indexing, telling, plan, plan.effort / effortPerStart);
    if (pieces.empty() || starts.empty())
        return {};
    std::vector<kernel::Seed> seeds;
    seeds.reserve(starts.size());
    for (const Start& start : starts)
        seeds.push_back(seedOf(start, indexing.lattice.toQ));

    const size_t perLaunch = std::min(size_t((compute.isGpu() ? 1e9 : 5e7) / effortPerStart) + 1, starts.size());
    std::array<DeviceMemory, 3> memory;
    const cl::Buffer& seedBuffer = memory[0].upload(compute, seeds);
    const cl::Buffer& pieceBuffer = memory[1].upload(compute, pieces);
    const cl::Buffer& scoreBuffer = memory[2].reserve<float>(compute, perLaunch * spins);
    std::vector<Scored> scored;
    for (size_t first = 0; first < starts.size(); first += perLaunch) {
        throwIfInterrupted();
        const size_t end = std::min(first + perLaunch, starts.size());
        compute.launch(compute.kernel({{"fit/search.cl"}}, "scoreOrientations"), first * spins / compute.width(),
                       end * spins / compute.width(), seedBuffer, cl_uint(spins), pieceBuffer, cl_uint(pieces.size()),
                       float(strayShare), scoreBuffer);
        std::vector<float> scores = compute.read<float>(scoreBuffer, (end - first) * spins);
        compute.finish();
        for (size_t i = first; i < end; ++i) {
            const std::span own = std::span(scores).subspan((i - first) * spins, spins);
            for (int kept = 0; kept < 2; ++kept) { // the second may be a rival, such as a pseudo-symmetry gives
                const size_t spin = std::ranges::max_element(own) - own.begin();
                scored.emplace_back(own[spin],
                                    Eigen::AngleAxisd(2.0 * pi * double(spin) / double(spins), starts[i].axis) *
                                        starts[i].rotation);
                for (size_t near = spins + spin - 3; near <= spins + spin + 3; ++near)
                    own[near % spins] = -HUGE_VALF;
            }
        }
    }
    return bestDistinct(std::move(scored), indexing.lattice, 3.0 * searchStep(plan.blur));
}

} // namespace fringelight
