// The plot of a slab's beams against its thickness. One passage through the slab gives them all.
#include "engine/base/units.h"
#include "engine/samples/crystal/slabpattern.h"
#include "engine/studies/alignment.h"

namespace fringelight {
namespace {

constexpr size_t plottedDepths = 200;

/// A round thickness past the slab's own, which stays while a slider moves that a little.
double plottedAngstrom(double thickness)
{
    const double decade = std::pow(10.0, std::floor(std::log10(thickness)));
    const double lower = thickness > 1.8 * decade ? 5.0 : 2.0;
    return std::max(1000.0, decade * (thickness > 4.5 * decade ? 10.0 : lower));
}

/// Those that the user has chosen, or else the weightiest of different spacings.
std::vector<Miller> plottedBeams(const Overlay& overlay, const std::vector<SlabBeam>& beams)
{
    constexpr size_t usualCount = 4;
    std::vector<Miller> chosen{Miller::Zero()};
    const auto add = [&](const Miller& hkl) {
        if (std::ranges::count(chosen, hkl) == 0)
            chosen.push_back(hkl);
    };
    for (const std::array<double, 3>& hkl : overlay.beams)
        add(toVector(hkl).cast<int>());
    if (overlay.spot)
        add(Miller(overlay.spot->data()));
    if (chosen.size() > 1)
        return chosen;
    std::set<long> spacings;
    for (auto beam = beams.begin(); beam != beams.end() && chosen.size() < usualCount; ++beam)
        if (spacings.insert(std::lround(1e4 * beam->g.norm())).second)
            add(beam->hkl);
    return chosen;
}

/// How many beams leave out no more than that weight.
size_t countFor(const std::vector<SlabBeam>& ranked, double weight, size_t most)
{
    size_t count = ranked.size();
    while (count > 1 && (weight -= ranked[count - 1].weight) > 0.0)
        --count;
    return std::min(count, most);
}

class ThicknessRun : public StudyRun {
public:
    bool step(const Evidence& evidence) override
    {
        if (!m_waves)
            begin(evidence);
        if (!m_waves->step())
            return false;
        const BeamShares& shares = m_waves->shares();
        const Eigen::Index tilts = shares.cols() / Eigen::Index(plottedDepths);
        for (Eigen::Index beam = 0; Curve::Trace & trace : m_curve.traces) {
            for (Eigen::Index first = 0; first < shares.cols(); first += tilts)
                trace.y.push_back(shares.row(beam).segment(first, tilts).mean());
            ++beam;
        }
        return true;
    }

    Finding finding() const override { return Finding::of(m_curve); }

private:
    void begin(const Evidence& evidence)
    {
        const Experiment& experiment = evidence.experiment;
        Slab slab(experiment);
        m_curve = {
            .xTitle = "thickness (nm)", .yTitle = "share of the electrons", .mark = slab.thickness / angstromPerNm};
        slab.thickness = plottedAngstrom(slab.thickness);
        std::vector<SlabBeam> ranked = slab.beams();
        ranked.resize(countFor(ranked, experiment.sampling.tolerance / 4.0, slab.sweep() > 0.0 ? 300 : 1000));
        std::vector<SlabBeam> beams; // the plotted ones first
        for (const Miller& hkl : plottedBeams(evidence.overlay, ranked)) {
            const Vector3 g = experiment.latticeInLab().inverse() * hkl.cast<double>();
            if (std::abs(g.z()) + g.squaredNorm() / slab.k > 2.0)
                throw NoFinding(indicesText(hkl) + " is far from diffracting. Pick a spot of this zone.");
            beams.push_back({hkl, g});
            m_curve.traces.push_back({indicesText(hkl), {hkl.isZero() ? 1.0 : 0.0}});
            std::erase_if(ranked, [&](const SlabBeam& beam) { return beam.hkl == hkl; });
        }
        beams.insert(beams.end(), ranked.begin(), ranked.end());
        for (size_t i = 0; i <= plottedDepths; ++i)
            m_curve.x.push_back(slab.thickness / angstromPerNm * double(i) / plottedDepths);
        m_waves = std::make_unique<BlochWaves>(evidence.compute);
        m_waves->start(slab, beams, slab.sweptTilts(slab.sweep() > 0.0 ? 64 : 1), plottedDepths, m_curve.traces.size());
    }

    std::unique_ptr<BlochWaves> m_waves;
    Curve m_curve;
};

} // namespace

Study thicknessStudy()
{
    return {.name = "thickness",
            .title = "Beams against thickness",
            .start = inSteps<ThicknessRun>,
            .suits = [](const Offers& offers) { return offers.slab; },
            .dependsOn = [](const Overlay& overlay) { return Overlay{.beams = overlay.beams, .spot = overlay.spot}; }};
}

} // namespace fringelight
