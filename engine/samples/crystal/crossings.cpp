// Which reflections of a mosaic crystal diffract during an exposure, and about how strongly: step 1 of docs/mosaic.md.
#include "engine/base/threads.h"
#include "engine/samples/crystal/mosaic.h"

#include <cfloat>
#include <numeric>

namespace fringelight {
namespace {

/// In radians. Over a wedge, the ray's direction and what moves it hardly change.
constexpr double widestWedge = 0.05;
/// Of the strongest. No spot above 1e-6 of that may be lost, and the estimates are rough.
constexpr double faintestShare = 1e-10;
constexpr size_t mostCrossings = 1 << 23;
constexpr size_t usualPerPlane = 64;
constexpr double mostEffort = 3e8;

[[noreturn]] void refuseTooMany()
{
    throw KeyError("crystal.resolution_angstrom",
                   "more than 8 million reflections diffract in this exposure, which is the limit; set this key to "
                   "where the data should end, or use a narrower band or oscillation");
}

/// The mean of the normal density between two values.
double meanNormalDensity(double low, double high)
{
    constexpr double narrow = 0.3;
    if (high - low < narrow)
        return std::exp(-std::pow(low + high, 2) / 8.0) / std::sqrt(2.0 * pi);
    const auto beyond = [side = low + high > 0.0 ? 1.0 : -1.0](double x) {
        return std::erfc(side * x / std::numbers::sqrt2) / 2.0;
    };
    return std::abs(beyond(low) - beyond(high)) / (high - low);
}

/// Roughly, through the crystal and the air into the sensor, at equal steps across the spectrum.
std::vector<double> transmissions(const Mosaic& mosaic)
{
    constexpr int steps = 16;
    constexpr double least = 1e-6;
    const Setup& setup = mosaic.setup;
    const Material absorber = crystalOf(setup).absorber();
    std::vector<double> table;
    for (int i = 0; i <= steps; ++i) {
        const double k = std::lerp(mosaic.lowestK, mosaic.highestK, double(i) / steps);
        const double sensed =
            setup.path.sensor ? -std::expm1(-setup.path.sensorPerMm(setup.radiation(), k) * mosaic.sensorMm) : 1.0;
        table.push_back(
            least + sensed * std::exp(-setup.path.airPerMm(setup.radiation(), k) * mosaic.panels.front().distanceMm) /
                        (1.0 + 3.0 * mosaic.radiusMm * absorber.attenuationPerMm(setup.radiation(), k)));
    }
    return table;
}

class CrossingFinder {
public:
    explicit CrossingFinder(const Mosaic& mosaic) : m_mosaic(mosaic), m_transmissions(transmissions(mosaic))
    {
        for (const Band& band : mosaic.setup.spectrum.bands) {
            std::vector<double>& sums = m_profileSums.emplace_back(band.profile.size() + 1);
            std::partial_sum(band.profile.begin(), band.profile.end(), sums.begin() + 1);
        }
    }

    /// Takes a reflection in the middle of the exposure. For each band, its g_z must lie between two bounds, which it
    /// does over one stretch of a turn on its way up, and one on its way down.
    void add(Crossing crossing, std::vector<Crossing>& found) const
    {
        const double half = m_mosaic.halfRange;
        const double gSquared = crossing.g.squaredNorm();
        const double q = std::sqrt(gSquared);
        const Orbit orbit(crossing.g, m_mosaic.axis);
        const double travel = (std::abs(orbit.sway) + std::abs(orbit.swing) * half / 2.0) * half;
        for (crossing.band = 0; crossing.band < m_profileSums.size(); ++crossing.band) {
            const Band& band = m_mosaic.bandOf(crossing);
            const double reach = m_mosaic.reach(q, q / (2.0 * m_mosaic.highestK), band);
            const double lowestZ = -gSquared / (2.0 * band.lowest()) - reach;
            const double highestZ = -gSquared / (2.0 * band.highest()) + reach;
            if (crossing.g.z() + travel < lowestZ || crossing.g.z() - travel > highestZ)
                continue;
            if (travel < 1e-9 * reach) { // a still, or a reflection on the axis
                addWedges(crossing, -half, half, 0.0, found);
                continue;
            }
            const double top = orbit.top();
            const double near = orbit.turnTo(highestZ);
            const double far = orbit.turnTo(lowestZ);
            const double best = orbit.turnTo(-gSquared / (2.0 * band.k));
            for (const double peak : {top - 2.0 * pi, top, top + 2.0 * pi}) {
                for (const double side : {-1.0, 1.0}) {
                    const double from = std::max(peak + std::min(side * near, side * far), -half);
                    const double to = std::min(peak + std::max(side * near, side * far), half);
                    if (from < to)
                        addWedges(crossing, from, to, peak + side * best, found);
                }
            }
        }
    }

private:
    void addWedges(const Crossing& middle, double from, double to, double best, std::vector<Crossing>& found) const
    {
        const Band& band = m_mosaic.bandOf(middle);
        const int wedges = int((to - from) / widestWedge) + 1;
        for (int i = 0; i < wedges; ++i) {
            Crossing crossing = middle;
            crossing.strength *= band.weight;
            crossing.from = std::lerp(from, to, double(i) / wedges);
            crossing.to = std::lerp(from, to, double(i + 1) / wedges);
            crossing.angle = std::clamp(best, crossing.from, crossing.to);
            if (crossing.angle != 0.0)
                crossing.g = Eigen::AngleAxisd(crossing.angle, m_mosaic.axis) * middle.g;
            crossing.k = band.nearest(braggK(crossing.g));
            addForPanels(crossing, found);
        }
    }

    /// Lists it for each panel that the cone of its rays overlaps.
    void addForPanels(Crossing crossing, std::vector<Crossing>& found) const
    {
        const Spread spread = m_mosaic.spreadOf(crossing);
        const double q = crossing.g.norm();
        const double streak = q * (1.0 / spread.lowestK - 1.0 / spread.highestK);
        const double cone =
            reachSigmas *
                (m_mosaic.divergence.maxCoeff() + (q * m_mosaic.spread + m_mosaic.widestOffset) / spread.lowestK) +
            (q * (crossing.to - crossing.from) + m_mosaic.windowRadius(q, m_mosaic.bandOf(crossing))) / spread.lowestK +
            streak;
        for (size_t index = 0; index < m_mosaic.panels.size(); ++index) {
            crossing.panel = uint16_t(index);
            const PanelView& panel = m_mosaic.panels[crossing.panel];
            const double margin = cone + (m_mosaic.radiusMm + m_mosaic.sensorMm) / panel.distanceMm;
            if (std::ranges::any_of(panel.sides, [&](const Vector3& side) { return side.dot(spread.u) < -margin; }))
                continue;
            const Eigen::Matrix<double, 2, 3> toPixels = panel.pixelsPerTurn(spread.u);
            const double byBall = m_mosaic.radiusMm * panel.normal.dot(spread.u) / panel.distanceMm;
            const auto variance = [&](const Vector3& direction, double radians) {
                return (toPixels * direction).squaredNorm() * (radians * radians + byBall * byBall / 5.0) + 1.0 / 12.0;
            };
            crossing.pixels = float(
                4.0 * pi *
                std::sqrt(variance(spread.across, spread.ofAcross.norm()) *
                          variance(spread.across.cross(spread.u),
                                   spread.ofAlong.norm() + streak * spread.across.cross(spread.u).dot(crossing.g / q) /
                                                               (2.0 * reachSigmas))));
            crossing.photons = float(photonsOf(crossing, spread));
            found.push_back(crossing);
        }
    }

    /// |F|²/k² times the density of ε at 0, for which band and wedge together are taken as one even spread.
    double photonsOf(const Crossing& crossing, const Spread& spread) const
    {
        const Band& band = m_mosaic.bandOf(crossing);
        const double lowest =
            spread.error + spread.lowestZ - crossing.g.z() - spread.lever * (band.highest() - crossing.k);
        const double highest =
            spread.error + spread.highestZ - crossing.g.z() - spread.lever * (band.lowest() - crossing.k);
        const double ofRange =
            m_mosaic.halfRange > 0.0 ? (crossing.to - crossing.from) / (2.0 * m_mosaic.halfRange) : 1.0;
        const double sigma = std::hypot(spread.sigma, spread.peakSigma);
        const double ofCore = meanNormalDensity(lowest / sigma, highest / sigma) / sigma;
        const double density =
            ofRange * (m_mosaic.isPerfect ? ofPeak(crossing, ofCore, lowest, highest, sigma) : ofCore) *
            meanProfile(crossing, (2.0 * spread.sigma + spread.highestZ - spread.lowestZ) / spread.lever);
        const double inSpectrum = (crossing.k - m_mosaic.lowestK) / (m_mosaic.highestK - m_mosaic.lowestK + DBL_MIN);
        return crossing.strength * density / (crossing.k * crossing.k) *
               m_transmissions[std::lround(inSpectrum * double(m_transmissions.size() - 1))];
    }

    /// The density of a perfect crystal's peak: its core's, as far as the window holds that, and a little for its rods.
    double ofPeak(const Crossing& crossing, double ofCore, double lowest, double highest, double sigma) const
    {
        constexpr double inRods = 0.01;
        const double q = crossing.g.norm();
        const Band& band = m_mosaic.bandOf(crossing);
        const double radius = m_mosaic.windowRadius(q, band);
        const double held =
            (2.0 * m_mosaic.window(q, band).cwiseProduct(m_mosaic.setup.sample->lattice()->cells)).cwiseMin(1.0).prod();
        return held *
               (ofCore + inRods * meanNormalDensity((lowest - radius) / sigma, (highest + radius) / sigma) / sigma);
    }

    /// Of the band's profile, around the crossing's k. It is never quite 0, since tails reach further.
    double meanProfile(const Crossing& crossing, double halfWindow) const
    {
        constexpr double least = 1e-4;
        const Band& band = m_mosaic.bandOf(crossing);
        if (band.profile.empty())
            return 1.0;
        const size_t first = band.binOf(crossing.k - halfWindow);
        const size_t end = band.binOf(crossing.k + halfWindow) + 1;
        return least + (m_profileSums[crossing.band][end] - m_profileSums[crossing.band][first]) / double(end - first);
    }

    const Mosaic& m_mosaic;
    std::vector<double> m_transmissions;
    std::vector<std::vector<double>> m_profileSums; ///< for each band, below each bin
};

} // namespace

std::vector<Crossing> listCrossings(const Mosaic& mosaic)
{
    const Setup& setup = mosaic.setup;
    const Crystal& crystal = crystalOf(setup);
    const Band widest{.k = mosaic.highestK, .width = 1e9}; // whose peaks' windows are wider than any real band's
    const double offset = reachSigmas * mosaic.widestOffset + mosaic.windowRadius(crystal.qMax, widest);
    const double qMax =
        std::min({crystal.qMax + offset, 2.0 * mosaic.highestK + offset, (1.0 + 1e-9) * crystal.unitCell->lastQ});

    const CrossingFinder finder(mosaic);
    std::vector<Crossing> all;
    std::atomic<size_t> count = 0;
    for (size_t index = 0; index < mosaic.domains.size(); ++index) {
        const Domain& domain = mosaic.domains[index];
        const EwaldShell shell(crystal.lattice()->axes * (setup.rotation * domain.turn).transpose(), setup.spectrum,
                               mosaic.reach(qMax, 0.0, widest) + qMax * mosaic.halfRange, qMax);
        if (shell.effort() > mostEffort)
            refuseTooMany();
        std::vector<std::vector<Crossing>> planes(2 * size_t(shell.highestH()) + 1);
        parallelFor(planes.size(), [&](size_t plane) {
            planes[plane].reserve(usualPerPlane);
            shell.forEachWith(int(plane) - shell.highestH(), [&](const Miller& hkl, const Vector3& g) {
                if (const double strength = domain.share * crystal.unitCell->intensity(hkl); strength > 0.0)
                    finder.add({.g = g, .strength = strength, .domain = uint16_t(index)}, planes[plane]);
            });
            count += planes[plane].size();
            if (count > mostCrossings)
                refuseTooMany();
        });
        all.reserve(count);
        for (const std::vector<Crossing>& plane : planes)
            all.insert(all.end(), plane.begin(), plane.end());
    }
    const double strongest = all.empty() ? 0.0 : std::ranges::max(all, {}, &Crossing::photons).photons;
    std::erase_if(all, [&](const Crossing& each) { return each.photons <= faintestShare * strongest; });
    return all;
}

} // namespace fringelight
