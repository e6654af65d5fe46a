#include "engine/fit/discfit.h"

#include "engine/fit/discfinder.h"
#include "engine/sampling/blochwaves.h"

#include <Eigen/Cholesky>

namespace fringelight {
namespace {

constexpr size_t comparedBeams = 25;
constexpr int searchedSteps = 12; // of tilt, to either side

/// The root of the counts that came in at a node of the cone and left in a beam, less the background.
struct DiscSample {
    Eigen::Index beam = 0;
    Eigen::Array2i node;
    float root = 0.0F;
};

/// The measured discs of one orientation, on a square grid of incident directions.
class DiscSamples {
public:
    DiscSamples(const Setup& setup, const MeasuredImage& image)
        : slab(setup), step(std::max(slab.cone / 7.0, std::min(4e-4, slab.cone / 3.0))),
          half(int(0.88 * slab.cone / step))
    {
        Slab wide = slab;
        wide.cone += searchedSteps * step / 2.0;
        beams = wide.beams();
        std::erase_if(beams, [](const SlabBeam& beam) {
            return beam.g.norm() > 3.5 || std::abs(beam.g.z()) > 0.05 * beam.g.norm();
        });
        for (size_t panel = 0; panel < setup.detector->panels.size(); ++panel)
            for (size_t beam = 0; beam < std::min(comparedBeams, beams.size()); ++beam)
                add(setup.detector->panels[panel], {*setup.detector, panel, image.photons, image.mask}, beam);
        roots = Eigen::VectorXf::NullaryExpr(std::ssize(list), [&](Eigen::Index i) { return list[i].root; });
    }

    Slab slab;
    double step;
    int half; ///< the nodes to either side of the middle
    std::vector<SlabBeam> beams;
    std::vector<DiscSample> list;
    Eigen::VectorXf roots;

    /// A grid that reaches so many nodes to either side, row after row.
    std::vector<Incidence> tilts(int reach, const Incidence& middle) const
    {
        std::vector<Incidence> all;
        for (int y = -reach; y <= reach; ++y)
            for (int x = -reach; x <= reach; ++x)
                all.emplace_back(middle + step * Incidence(x, y));
        return all;
    }

    /// What is left of the samples by simulated roots on that grid, shifted by some nodes, at their best scale.
    Eigen::VectorXf residuals(const Eigen::Ref<const BeamShares>& simulated, int reach,
                              const Eigen::Array2i& shift) const
    {
        const Eigen::VectorXf picked = Eigen::VectorXf::NullaryExpr(roots.size(), [&](Eigen::Index i) {
            const Eigen::Array2i node = list[i].node + shift + reach;
            return simulated(list[i].beam, node[1] * (2 * reach + 1) + node[0]);
        });
        return roots - picked * (picked.dot(roots) / std::max(picked.squaredNorm(), 1e-30F));
    }

private:
    void add(const Panel& panel, const PanelPixels& pixels, size_t beam)
    {
        const double halfPx = std::max(discRadiusPx(panel, step) / 3.0, 0.5);
        const auto countsAt = [&](const Incidence& tilt) { // NaN where another disc lies
            const Vector3 ray = tilt.homogeneous() + beams[beam].g / slab.k;
            for (size_t other = 0; other < std::min(4 * comparedBeams, beams.size()); ++other)
                if (other != beam && (ray - beams[other].g / slab.k).head<2>().norm() < 1.08 * slab.cone)
                    return double(NAN);
            const std::optional<Vector2> point = panel.meet(ray);
            return point && panel.contains(*point) ? meanAround(pixels, *point, halfPx) : NAN;
        };
        std::vector<double> outside;
        for (int i = 0; i < 48; ++i)
            if (const double counts =
                    countsAt(1.25 * slab.cone * Incidence(std::cos(pi * i / 24.0), std::sin(pi * i / 24.0)));
                !std::isnan(counts))
                outside.push_back(counts);
        const double background = quantile(outside, 0.5);
        for (const Incidence& tilt : tilts(half, Incidence::Zero()))
            if (const double counts = countsAt(tilt); tilt.norm() <= 0.88 * slab.cone && !std::isnan(counts))
                list.push_back({Eigen::Index(beam), (tilt / step).array().round().cast<int>(),
                                float(std::sqrt(std::max(counts - background, 0.0)))});
    }
};

struct DiscGuess {
    Vector3 values = Vector3::Zero(); ///< the tilt of the cone's axis, and the thickness
    double left = HUGE_VAL;           ///< the share of the contrast that it does not explain
};

double shareLeft(const DiscSamples& samples, const Eigen::VectorXf& residuals)
{
    return residuals.squaredNorm() / std::max((samples.roots.array() - samples.roots.mean()).square().sum(), 1e-30F);
}

/// One passage through a thick slab, with few beams and a wide cone, holds the discs of every tilt and thickness.
DiscGuess searchDiscs(BlochWaves& waves, const DiscSamples& samples, const Incidence& middle)
{
    constexpr size_t fewBeams = 96;
    constexpr int depths = 64;
    const int reach = samples.half + searchedSteps;
    const std::vector<Incidence> tilts = samples.tilts(reach, middle);
    Slab thick = samples.slab;
    thick.thickness = std::max(2.0 * thick.thickness, 2000.0);
    waves.start(thick, std::span(samples.beams).first(std::min(fewBeams, samples.beams.size())), tilts, depths,
                comparedBeams);
    const BeamShares simulated = waves.finish().sqrt();
    DiscGuess best;
    for (int depth = 0; depth < depths; ++depth) {
        throwIfInterrupted();
        for (const Incidence& shift : samples.tilts(searchedSteps, Incidence::Zero())) {
            const double left =
                shareLeft(samples, samples.residuals(simulated.middleCols(depth * std::ssize(tilts), std::ssize(tilts)),
                                                     reach, (shift / samples.step).array().round().cast<int>()));
            if (left < best.left)
                best = {{middle.x() + shift.x(), middle.y() + shift.y(), thick.thickness * (depth + 1.0) / depths},
                        left};
        }
    }
    return best;
}

/// By Gauss and Newton's method, with more beams. The slopes of the first place serve throughout.
DiscFit refineDiscs(BlochWaves& waves, const DiscSamples& samples, const DiscGuess& guess)
{
    constexpr size_t manyBeams = 200;
    constexpr double modelError = 0.005; // of the thickness, from the beams that are left out
    const auto residualsAt = [&](const Vector3& values) {
        Slab slab = samples.slab;
        slab.thickness = values[2];
        waves.start(slab, std::span(samples.beams).first(std::min(manyBeams, samples.beams.size())),
                    samples.tilts(samples.half, values.head<2>()), 1, comparedBeams);
        return samples.residuals(waves.finish().sqrt(), samples.half, {0, 0});
    };
    const Vector3 small(0.05 * samples.step, 0.05 * samples.step, 2.0);
    Vector3 values = guess.values;
    Eigen::VectorXf residuals = residualsAt(values);
    Eigen::MatrixX3f slopes(residuals.size(), 3);
    for (int i = 0; i < 3; ++i)
        slopes.col(i) = residualsAt(values + small[i] * Vector3::Unit(i)) - residuals;
    const Matrix3 covariance =
        (slopes.transpose() * slopes).cast<double>().ldlt().solve(Matrix3::Identity()); // in small steps
    for (int round = 0; round < 6; ++round) {
        const Vector3 steps =
            (-covariance * (slopes.transpose() * residuals).cast<double>()).cwiseMax(-20.0).cwiseMin(20.0);
        Vector3 next = values + steps.cwiseProduct(small);
        next[2] = std::max(next[2], 1.0);
        const Eigen::VectorXf after = residualsAt(next);
        if (!(after.squaredNorm() < residuals.squaredNorm()))
            break;
        values = next;
        residuals = after;
        if (steps.cwiseAbs().maxCoeff() < 1.0)
            break;
    }
    Vector3 uncertainty =
        (residuals.squaredNorm() / double(residuals.size()) * covariance.diagonal()).cwiseSqrt().cwiseProduct(small);
    uncertainty[2] = std::hypot(uncertainty[2], modelError * values[2]);
    return {Rotation::FromTwoVectors(Vector3(values.x(), values.y(), 1.0), Vector3::UnitZ()).matrix(), values[2],
            uncertainty, 1.0 - shareLeft(samples, residuals)};
}

bool hasInversion(const Setup& setup)
{
    return std::ranges::any_of(
        setup.structureFactors().structure->symmetry.operations,
        [](const SymmetryOperation& operation) { return operation.rotation == -Eigen::Matrix3i::Identity(); });
}

} // namespace

/// The spots' places cannot tell a crystal from the same after half a turn about the beam, but a polar one's discs can.
DiscFit fitDiscs(Compute& compute, const Setup& setup, const MeasuredImage& image)
{
    constexpr size_t leastSamples = 40;
    BlochWaves waves(compute);
    DiscGuess best;
    Setup kept = setup;
    for (int half = 0; half < (hasInversion(setup) ? 1 : 2); ++half) {
        Setup turned = setup;
        turned.rotation = turnBy(half * pi * Vector3::UnitZ()) * setup.rotation;
        const DiscSamples samples(turned, image);
        if (samples.list.size() < leastSamples)
            throw KeyError("fit.refine",
                           "the discs overlap too much to give the thickness; give an image with less convergence");
        DiscGuess guess = searchDiscs(waves, samples, Incidence::Zero());
        if (guess.values.head<2>().cwiseAbs().maxCoeff() >
            (searchedSteps - 0.5) * samples.step) // the best may lie further out
            guess = searchDiscs(waves, samples, guess.values.head<2>());
        if (guess.left < best.left) {
            best = guess;
            kept = turned;
        }
    }
    if (!(best.left < 1.0))
        return {};
    DiscFit fit = refineDiscs(waves, DiscSamples(kept, image), best);
    fit.rotation *= kept.rotation;
    return fit;
}

} // namespace fringelight
