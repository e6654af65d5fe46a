#include "engine/studies/rocking.h"

#include "engine/studies/alignment.h"
#include "engine/studies/probe.h"
#include "engine/studies/spots.h"

#include <numeric>

namespace fringelight {
namespace {

/// The angles from Bragg's that show the whole peak, in radians. The setup is at Bragg's angle.
Eigen::ArrayXd rockingAngles(const Setup& setup, const Miller& hkl)
{
    constexpr int points = 81;
    constexpr double widestTurn = 0.5;
    const Spectrum& spectrum = setup.spectrum;
    const Matrix3 toQ = setup.latticeInLab().inverse();
    const Vector3 q = toQ * hkl.cast<double>();
    const double k = spectrum.meanK();
    const double theta = std::asin(std::min(q.norm() / (2.0 * k), 0.999));
    // Three fringes either side of the peak, but no more than half the way to the next reflection.
    const double peakQ = ((q / k + Vector3::UnitZ()).transpose() * peakAxes(setup)).norm();
    const double bySize = std::min(4.0 * peakQ, toQ.colwise().norm().minCoeff() / 2.0) / (q.norm() * std::cos(theta));
    const double byBand = std::tan(theta) * (spectrum.highestK() - spectrum.lowestK()) / k;
    const double half = std::min(bySize + 0.75 * byBand + 1.5 * tiltSpread(setup), widestTurn);
    return Eigen::ArrayXd::LinSpaced(points, -half, half);
}

/// The crystal turned further, and a panel that takes in its spot.
Setup turnedBy(Setup setup, const Eigen::AngleAxisd& turn, const Miller& hkl)
{
    constexpr int side = 12;
    constexpr double farMm = 1e6; // so that the crystal's own size does not count
    setup.path = {};
    setup.rotation = turn * setup.rotation;
    const Spectrum& spectrum = setup.spectrum;
    const Vector3 q = setup.latticeInLab().inverse() * hkl.cast<double>();
    const Vector3 ray =
        (q + std::clamp(braggK(q), spectrum.lowestK(), spectrum.highestK()) * Vector3::UnitZ()).normalized();
    const Vector3 fast = std::max(2.0 * spotRadius(setup, hkl), 1e-5) / side * turn.axis();
    const Vector3 slow = ray.cross(fast);
    const Panel panel{.width = side,
                      .height = side,
                      .cornerMm = farMm * (ray - side / 2.0 * (fast + slow)),
                      .fastMm = farMm * fast,
                      .slowMm = farMm * slow};
    return setup.filling(Target(Detector{.panels = {panel}}));
}

class RockingRun : public StudyRun {
public:
    bool step(const Evidence& evidence) override
    {
        if (m_curve.traces.empty())
            begin(evidence);
        const double angle = m_angles[std::ssize(m_curve.x)];
        const auto turned = [&] { return turnedBy(m_atBragg, {angle, m_axis}, m_hkl); };
        if (const std::optional<std::vector<float>> counts = m_probe.step(evidence, turned)) {
            m_curve.x.push_back(angle / degree);
            m_curve.traces.front().y.push_back(std::accumulate(counts->begin(), counts->end(), 0.0));
        }
        return std::ssize(m_curve.x) == m_angles.size();
    }

    Finding finding() const override { return Finding::of(m_curve); }

private:
    void begin(const Evidence& evidence)
    {
        const Experiment& experiment = evidence.experiment;
        if (!experiment.scene.offers().spots())
            throw NoFinding("Only a single crystal has a rocking curve.");
        if (!evidence.overlay.spot)
            throw NoFinding("No spot is picked. Click on one (overlay.spot).");
        m_hkl = Miller(evidence.overlay.spot->data());
        const Eigen::AngleAxisd toBragg = turnToBragg(experiment, m_hkl);
        if (experiment.structureFactors().intensity(m_hkl) == 0.0 && !experiment.scene.offers().multiple)
            throw NoFinding(indicesText(m_hkl) +
                            " has no intensity: it is absent, or beyond the data or the detector's reach.");
        m_axis = toBragg.axis();
        m_atBragg = experiment;
        m_atBragg.rotation = toBragg * experiment.rotation;
        m_atBragg.goniometer.rangeDeg = 0.0;
        m_atBragg.fieldComponents = 0;
        m_atBragg.sampling = {.tolerance = 0.02};
        m_angles = rockingAngles(m_atBragg, m_hkl);
        m_curve = {.xTitle = "turn from Bragg's angle (°)",
                   .yTitle = experiment.radiation().quanta + (" in " + indicesText(m_hkl)),
                   .traces = {{}},
                   .mark = -toBragg.angle() / degree};
    }

    Miller m_hkl = Miller::Zero();
    Vector3 m_axis = Vector3::UnitY();
    Setup m_atBragg;
    Eigen::ArrayXd m_angles;
    Probe m_probe;
    Curve m_curve;
};

} // namespace

Study rockingStudy()
{
    return {.name = rockingSubject,
            .title = "Rocking curve",
            .start = inSteps<RockingRun>,
            .suits = [](const Offers& offers) { return offers.lattice; },
            .dependsOn = [](const Overlay& overlay) { return Overlay{.spot = overlay.spot}; }};
}

} // namespace fringelight
