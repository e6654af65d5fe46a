#include "engine/studies/spots.h"

#include "engine/base/error.h"
#include "engine/base/units.h"
#include "engine/sampling/slab.h"

namespace fringelight {
namespace {

/// How close a reflection comes to diffracting, and where it goes then.
struct Approach {
    double miss = HUGE_VAL; ///< outwards from the Ewald sphere, in Å⁻¹
    Vector3 ray = Vector3::UnitZ();
};

/// At the wavelength of the spectrum that suits it best.
Approach approach(const Vector3& q, const Spectrum& spectrum)
{
    const double bragg = braggK(q);
    Approach best;
    for (const Band& band : spectrum.bands) {
        const double k = band.nearest(bragg);
        const Vector3 ray = q + k * Vector3::UnitZ();
        if (const double miss = ray.norm() - k; std::abs(miss) < std::abs(best.miss))
            best = {miss, ray};
    }
    return best;
}

/// The angles of the oscillation at which a reflection may be closest: where it crosses the sphere of the mean
/// wavelength, or as near to there as the range allows.
std::vector<double> likelyAngles(const Vector3& q, const Goniometer& goniometer, double k)
{
    if (goniometer.rangeDeg == 0.0)
        return {0.0};
    const Orbit orbit(q, goniometer.direction());
    const double opening = orbit.turnTo(-q.squaredNorm() / (2.0 * k));
    const double half = goniometer.rangeDeg * degree / 2.0;
    std::vector<double> angles;
    for (const double sign : {-1.0, 1.0})
        angles.push_back(std::clamp(std::remainder(orbit.top() + sign * opening, 2.0 * pi), -half, half));
    if (std::abs(angles[0] - angles[1]) < milliradian) // the two crossings are one
        angles.pop_back();
    return angles;
}

/// With a margin of how far from the Ewald sphere a reflection can be and still be touched.
EwaldShell touchedShell(const Setup& setup, double qMax)
{
    const double margin =
        peakAxes(setup).norm() + qMax * (tiltSpread(setup) + setup.goniometer.rangeDeg * degree / 2.0);
    return {setup.latticeInLab(), setup.spectrum, margin, qMax};
}

double photonsAround(const Vector2& center, double radius, const Panel& panel, const float* pixels)
{
    double sum = 0.0;
    for (int s = std::max(int(center.y() - radius), 0); s < std::min<double>(center.y() + radius, panel.height); ++s)
        for (int f = std::max(int(center.x() - radius), 0); f < std::min<double>(center.x() + radius, panel.width); ++f)
            if ((Vector2(f + 0.5, s + 0.5) - center).norm() <= radius)
                sum += pixels[size_t(s) * panel.width + f];
    return sum;
}

/// The ellipsoid of the peak at q, as a covariance: the crystal's own, and the tilts' at right angles to q.
Matrix3 peakSpread(const Matrix3& turn, const Matrix3& peak, const Vector3& q, double tilt)
{
    return turn * peak * (turn * peak).transpose() +
           tilt * tilt * (q.squaredNorm() * Matrix3::Identity() - turn * q * (turn * q).transpose());
}

/// All beams that are likely to be seen, forbidden ones too.
Excitations excitedInSlab(const Setup& setup, double qMax)
{
    constexpr double leastShare = 1e-5;
    const Slab slab(setup);
    Excitations excited;
    for (const SlabBeam& beam : slab.beams())
        if (!beam.hkl.isZero() && beam.share > leastShare && beam.g.norm() <= qMax)
            excited.push_back({beam.hkl, (beam.g + slab.k * Vector3::UnitZ()).normalized(), beam.share});
    return excited;
}

} // namespace

Excitations excitedReflections(const Setup& setup, double qMax)
{
    if (setup.sample->lattice()->slabAngstrom > 0.0)
        return excitedInSlab(setup, qMax);
    const StructureFactors& factors = setup.structureFactors();
    const Matrix3 peak = peakAxes(setup);
    const double tilt = tiltSpread(setup);
    const double k = setup.spectrum.meanK();
    Excitations excited;
    const auto tryReflection = [&](const Miller& hkl, const Vector3& q) {
        if (factors.intensity(hkl) == 0.0)
            return;
        for (const double angle : likelyAngles(q, setup.goniometer, k)) {
            const Matrix3 turn = Eigen::AngleAxisd(angle, setup.goniometer.direction()).matrix();
            const auto [miss, ray] = approach(turn * q, setup.spectrum);
            const Vector3 normal = ray.normalized();
            const double width = (normal.transpose() * turn * peak).norm() + q.norm() * tilt;
            if (std::abs(miss) > width)
                continue;
            const Matrix3 spread = peakSpread(turn, peak, q, tilt);
            // The sphere cuts the peak's ellipsoid, and is brightest where it comes nearest in the peak's own measure.
            excited.push_back({.hkl = hkl,
                               .ray = (ray - miss * spread * normal / normal.dot(spread * normal)).normalized(),
                               .strength = factors.intensity(hkl) * std::pow(1.0 - std::pow(miss / width, 2), 3)});
        }
    };
    const EwaldShell shell = touchedShell(setup, qMax);
    for (int h = -shell.highestH(); h <= shell.highestH(); ++h) {
        throwIfInterrupted();
        shell.forEachWith(h, tryReflection);
    }
    return excited;
}

Excitations excitedWithin(const Setup& setup, double effort)
{
    constexpr double shrink = 0.9;
    double qMax = detectedQMax(setup);
    while (touchedShell(setup, qMax).effort() > effort)
        qMax *= shrink;
    return excitedReflections(setup, qMax);
}

double tiltSpread(const Setup& setup)
{
    return setup.sample->mosaicDeg() * degree + milliradian * setup.beam.widestDivergenceMrad();
}

Matrix3 peakAxes(const Setup& setup)
{
    constexpr double dynamicalWidth = 0.005; // in Å⁻¹: that of a strong reflection, however thick the slab
    if (const double thickness = setup.sample->lattice()->slabAngstrom; thickness > 0.0)
        return Vector3(1e-4, 1e-4, std::max(1.0 / thickness, dynamicalWidth)).asDiagonal();
    return setup.latticeInLab().inverse() * setup.sample->lattice()->cells.cwiseInverse().asDiagonal();
}

double spotRadius(const Setup& setup, const Miller& hkl)
{
    const Matrix3 toQ = setup.latticeInLab().inverse();
    const double blur = (toQ * hkl.cast<double>()).norm() * setup.sample->mosaicDeg() * degree +
                        setup.spectrum.meanK() * milliradian * setup.beam.widestDivergenceMrad();
    constexpr double zeros = 3.0; // of the lattice factor: the peak and two fringes
    constexpr double blurWidths = 2.0;
    const double halfwayToNeighbor = toQ.colwise().norm().minCoeff() / 2.0;
    const double radiusQ =
        std::min(zeros * peakAxes(setup).colwise().norm().maxCoeff() + blurWidths * blur, halfwayToNeighbor);
    const bool isSlab = setup.sample->lattice()->slabAngstrom > 0.0;
    return radiusQ / setup.spectrum.meanK() + (isSlab ? milliradian * setup.beam.convergenceMrad : 0.0);
}

double detectedQMax(const Setup& setup)
{
    return setup.qRange().second + setup.latticeInLab().inverse().colwise().norm().minCoeff();
}

std::vector<Spot> landedSpots(const Detector& detector, const Excitations& excited)
{
    std::vector<Spot> spots;
    for (size_t i = 0; i < detector.panels.size(); ++i) {
        const Matrix3 toPanel = detector.panels[i].toLab().inverse();
        for (const Excitation& each : excited)
            if (const Vector3 hit = toPanel * each.ray; hit.z() > 0.0 && detector.panels[i].contains(hit.hnormalized()))
                spots.push_back(
                    {.hkl = each.hkl, .panel = int(i), .position = hit.hnormalized(), .strength = each.strength});
    }
    return spots;
}

std::vector<Spot> predictSpots(const Setup& setup, const std::vector<float>& expected)
{
    constexpr double mostEffort = 5e7;
    if (touchedShell(setup, detectedQMax(setup)).effort() > mostEffort)
        throw KeyError("output.spots", "more than 50 million reflections are near to diffracting, which is the limit; "
                                       "move the detector back, narrow the band, or give false");
    const Detector& detector = *setup.detector;
    const std::vector<size_t> starts = detector.imageStarts();
    std::vector<Spot> spots = landedSpots(detector, excitedReflections(setup, detectedQMax(setup)));
    for (Spot& spot : spots) {
        const Panel& panel = detector.panels[spot.panel];
        const double pixelsPerRadian = panel.at(spot.position.x(), spot.position.y()).norm() / panel.fastMm.norm();
        const double blurMm = setup.sample->radiusMm() + setup.path.sensor.value_or(Sensor()).thicknessMm;
        spot.photons = photonsAround(spot.position,
                                     spotRadius(setup, spot.hkl) * pixelsPerRadian + blurMm / panel.fastMm.norm() + 1.0,
                                     panel, &expected[starts[spot.panel]]);
    }
    return spots;
}

Study excitedStudy()
{
    constexpr double effort = 4e6; // under a second
    return {.name = excitedSubject,
            .form = StudyForm::Aid,
            .start = inOneStep([](const Evidence& evidence) { return excitedWithin(evidence.experiment, effort); }),
            .suits = [](const Offers& offers) { return offers.spots(); },
            .isImplied =
                [](const Questions& questions) {
                    return questions.overlay.labels || questions.overlay.predicted ||
                           questions.subjects.contains(ewaldSubject);
                }};
}

} // namespace fringelight
