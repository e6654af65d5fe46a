// The effects that make a picture real. Attenuation coefficients are NIST's, at 10 keV.
#include "tests/support/spots.h"

namespace fringelight {
namespace {

constexpr double siliconPerMm = 33.89 * 2.33 / 10.0;
constexpr double airPerMm = 5.120 * 1.205e-3 / 10.0;
const QStringList turning{"goniometer.range_deg=1", "goniometer.start_deg=-0.5"};

/// A sample that scatters nothing, in a beam of 1e12 photons.
Scene emptyBeam(const QStringList& settings)
{
    Scene scene = mosaicSpot({"crystal.constant_f=0", "crystal.size_um=1", "beam.photons=1e12", "detector.pixels=200",
                              "detector.pixel_mm=0.5"});
    scene.physics.detector.beamCenterPx.reset();
    return with(scene, settings);
}

double weightNear(const Spectrum& spectrum, double wavelength)
{
    double weight = 0.0;
    for (const Band& band : spectrum.bands)
        weight += band.width == 0.0 && std::abs(band.k * wavelength - 1.0) < 0.005 ? band.weight : 0.0;
    return weight;
}

class TestRealism : public QObject {
    Q_OBJECT

    static void bothCrystals()
    {
        QTest::addColumn<bool>("perfect");
        QTest::newRow("ray by ray") << false;
        QTest::newRow("pixel by pixel") << true;
    }

private slots:
    void theSensorHasItsEfficiencyAndParallax_data() { bothCrystals(); }

    /// Photons are stopped at a mean path of 1/μ − L/(exp(μL) − 1), for a path L through the sensor.
    void theSensorHasItsEfficiencyAndParallax()
    {
        QFETCH(const bool, perfect);
        double theta = 0.0;
        const Scene mosaic = mosaicSpot(turning + QStringList{"beam.divergence_mrad=1"}, &theta);
        const Scene scene = perfect ? madePerfect(mosaic) : mosaic;
        const Moments bare(render(scene));
        const Moments sensed(render(with(scene, {"detector.sensor=si", "detector.sensor_mm=0.2"})));
        const double path = 0.2 / std::cos(2.0 * theta);
        const double meanPath = 1.0 / siliconPerMm - path / std::expm1(siliconPerMm * path);
        COMPARE_WITHIN(sensed.photons / bare.photons, -std::expm1(-siliconPerMm * path), 0.005);
        COMPARE_WITHIN(bare.mean.x() - sensed.mean.x(), meanPath * std::sin(2.0 * theta) / 0.05, 0.02);
        COMPARE_WITHIN(sensed.mean.y(), bare.mean.y(), 1e-3);
    }

    void aBuiltInDetectorKnowsItsSensorButLeavesItOff()
    {
        const Scene scene = with(smallScene(), {"detector.geometry=builtin:jungfrau-1m"});
        QVERIFY(!resolved(scene).path.sensor);
        QCOMPARE(resolved(with(scene, {"detector.sensor=si"})).path.sensor.value_or(Sensor()).thicknessMm, 0.32);
    }

    void airWeakensAndTheArmHidesASpot_data() { bothCrystals(); }

    void airWeakensAndTheArmHidesASpot()
    {
        QFETCH(const bool, perfect);
        double theta = 0.0;
        const Scene mosaic = mosaicSpot(turning, &theta);
        const Scene scene = perfect ? madePerfect(mosaic) : mosaic;
        const double bare = total(render(scene).data);
        const Scene inAir = with(scene, {"air.upstream_mm=0"});
        const double ofAir = total(render(with(inAir, {"crystal.constant_f=0"})).data);
        COMPARE_WITHIN((total(render(inAir).data) - ofAir) / bare, std::exp(-airPerMm * 100.0 / std::cos(2.0 * theta)),
                       0.003);
        const Scene stopped = with(scene, {"beam_stop.diameter_mm=2", "beam_stop.arm_mm=1"});
        COMPARE_WITHIN(total(render(with(stopped, {"beam_stop.arm_deg=180"})).data), bare, 1e-6);
        QCOMPARE(total(render(with(stopped, {"beam_stop.arm_deg=0"})).data), 0.0);
        COMPARE_WITHIN(total(render(with(stopped, {"beam_stop.arm_deg=0", "beam_stop.arm_transmission=0.3"})).data),
                       0.3 * bare, 1e-3);
    }

    /// Straight ahead, a molecule of air scatters as all its electrons together.
    void airScattersFromAllAlongTheBeam()
    {
        COMPARE_WITHIN(xRays.airIntensity(0.0), 0.7808 * 14 * 14 + 0.2095 * 16 * 16 + 0.0097 * 18 * 18, 0.003);
        const Rendered rendered =
            render(emptyBeam({"air.upstream_mm=40", "beam_stop.diameter_mm=4", "beam_stop.distance_mm=25"}));
        const Experiment& experiment = rendered.experiment();
        for (const int f : {103, 112, 120, 150, 199}) {
            const Vector3 pixel = experiment.detector->panels.front().at(f + 0.5, 100.5);
            double expected = 0.0;
            for (int step = 0; step < 65'000; ++step) {
                const double z = -40.0 + 1e-3 * (step + 0.5);
                const Vector3 ray = pixel - z * Vector3::UnitZ();
                const double s = experiment.qOf(ray).norm() / 2.0;
                if (ray.head<2>().norm() * (25.0 - z) / ray.z() > 2.0)
                    expected += 1e12 * 2.504e25 * 1e-6 * electronRadiusM * electronRadiusM * xRays.airIntensity(s) *
                                0.25 * ray.z() / std::pow(ray.norm(), 3) * std::exp(-airPerMm * (z + ray.norm()));
            }
            COMPARE_WITHIN(rendered.at(f, 100), expected, 0.01);
        }
    }

    void theStopCastsItsShadowOnTheBackground()
    {
        const Rendered open = render(emptyBeam({"exposure.water_um=10"}));
        const Rendered shadowed = render(emptyBeam(
            {"exposure.water_um=10", "beam_stop.diameter_mm=4", "beam_stop.distance_mm=25", "beam_stop.arm_mm=1"}));
        double hidden = 0.0;
        for (size_t i = 0; i < open.data.size(); ++i)
            hidden += 0.25 * (1.0 - shadowed.data[i] / open.data[i]);
        COMPARE_WITHIN(hidden, pi * 8.0 * 8.0 + 4.0 * (50.0 - 7.916),
                       0.003); // 7.916 is the disc's mean height under the arm
        QCOMPARE(shadowed.at(100, 190), 0.0);
        QCOMPARE(shadowed.at(100, 10), open.at(100, 10));
    }

    /// A ball's transmission has closed forms straight ahead and straight back (International Tables C, 6.3.3).
    void theCrystalAbsorbs()
    {
        Scene scene = mosaicSpot({"crystal.size_um=400", "beam.bandwidth=0.02", "detector.pixel_mm=0.2"});
        crystalIn(scene).constantF.reset();
        crystalIn(scene).structure = "builtin:silicon";
        const auto transmission = [](const Scene& clear) {
            return total(render(with(clear, {"crystal.absorption=true"})).data) / total(render(clear).data);
        };
        const double x = 0.2 * siliconPerMm;

        Scene back = with(scene, {"crystal.cell=[4.96,4.96,4.96,90,90,90]", "orientation.quaternion=[1,0,0,0]",
                                  "detector.beam_center_px=[30,30]", "detector.two_theta_deg=180"});
        const double y = x * std::pow(5.431 / 4.96, 3); // in the smaller cell that puts 008 there
        COMPARE_WITHIN(transmission(back),
                       3.0 / (4.0 * y) * (0.5 - (1.0 - (1.0 + 4.0 * y) * std::exp(-4.0 * y)) / (16.0 * y * y)), 0.01);

        const Cell thin{100.0, 1.2657, 1.2657, 90.0, 90.0, 90.0}; // of the same volume, with 400 near the beam
        crystalIn(scene).cell = thin;
        aimAt(scene, thin, {4, 0, 0}, 0.0);
        scene.physics.detector.beamStopMm = 4.0;
        COMPARE_WITHIN(transmission(scene), 1.5 / std::pow(x, 3) * (0.5 - std::exp(-2.0 * x) * (0.5 + x + x * x)),
                       0.01);
    }

    /// A thin beam through the middle has the whole diameter to cross, however little is left of it.
    void aThickCrystalKeepsItsSpots()
    {
        const Cell thin{100.0, 1.2657, 1.2657, 90.0, 90.0, 90.0};
        Scene scene = mosaicSpot({"crystal.size_um=5000", "beam.focus_um=10", "beam.bandwidth=0.02",
                                  "detector.pixel_mm=0.05", "beam.fluence_per_m2=1e36"});
        crystalIn(scene) = {.structure = "builtin:silicon", .cell = thin, .cells = {100, 9000, 9000}, .sizeUm = 5000.0};
        aimAt(scene, thin, {4, 0, 0}, 0.0);
        const double transmission =
            total(render(with(scene, {"crystal.absorption=true"})).data) / total(render(scene).data);
        COMPARE_WITHIN(-std::log(transmission), 5.0 * siliconPerMm, 0.01);
    }

    void aNarrowBeamLightsACylinder()
    {
        const Scene scene = mosaicSpot(turning + QStringList{"crystal.size_um=1000", "crystal.cells=100000"});
        const Moments narrow(render(with(scene, {"beam.focus_um=400"})));
        COMPARE_WITHIN(narrow.photons / total(render(scene).data), 1.0 - std::pow(1.0 - 0.4 * 0.4, 1.5), 0.003);
        COMPARE_WITHIN(narrow.variance.y(), 4.0 * 4.0 / 4.0, 0.03); // nearly an even disc
    }

    void divergencesActApart_data()
    {
        QTest::addColumn<QStringList>("settings");
        QTest::addColumn<bool>("perfect");
        QTest::newRow("a mosaic crystal") << QStringList{"crystal.size_um=1"} << false;
        QTest::newRow("a perfect crystal") << QStringList{} << true;
        QTest::newRow("a fixed grid") << QStringList{"sampling.mode=fixed", "sampling.tilts=400", "crystal.cells=100",
                                                     "sampling.wavelengths=40", "sampling.subpixels=1"}
                                      << true;
    }

    /// In a white beam, the lattice planes are a mirror. Across the scattering plane a ray keeps the beam's tilt.
    void divergencesActApart()
    {
        QFETCH(const QStringList, settings);
        QFETCH(const bool, perfect);
        double theta = 0.0;
        const Scene mosaic = mosaicSpot(
            QStringList{"beam.bandwidth=0.05", "crystal.cells=5000", "detector.pixel_mm=0.08"} + settings, &theta);
        const auto variances = [&](double horizontal, double vertical) {
            Scene scene = perfect ? madePerfect(mosaic) : mosaic;
            scene.physics.beam.divergenceMrad = horizontal;
            scene.physics.beam.verticalDivergenceMrad = vertical;
            return Moments(render(scene)).variance;
        };
        const double pixelsPerMrad = 1e-3 * 100.0 / std::cos(2.0 * theta) / 0.08 / fwhmPerSigma;
        const Eigen::Array2d round = variances(3.0, 3.0);
        COMPARE_WITHIN(variances(3.0, 7.0).y() - round.y(), (49.0 - 9.0) * pixelsPerMrad * pixelsPerMrad, 0.06);
        COMPARE_WITHIN(variances(3.0, 7.0).x(), round.x(), 0.06);
        COMPARE_WITHIN(variances(7.0, 3.0).y(), round.y(), 0.06);
    }

    void aTubeHasItsLimitItsLinesAndItsFilter()
    {
        const Scene scene = with(smallScene(), {"beam.anode=cu", "beam.tube_kv=40"});
        const Experiment tube = resolved(scene);
        COMPARE_WITHIN(1.0 / tube.spectrum.highestK(), 12.398 / 40.0, 1e-4); // Duane and Hunt
        const double betaShare = weightNear(tube.spectrum, 1.3922) / weightNear(tube.spectrum, 1.5418);
        COMPARE_WITHIN(betaShare, 0.14, 0.15);
        COMPARE_WITHIN(weightNear(tube.spectrum, 1.5418), 0.6, 0.3);
        const Spectrum filtered = resolved(with(scene, {"beam.filter=ni", "beam.filter_um=20"})).spectrum;
        COMPARE_WITHIN(weightNear(filtered, 1.3922) / weightNear(filtered, 1.5418),
                       betaShare * std::exp(-(279.0 - 48.8) * 8.9 * 20e-4), 0.15);
        QCOMPARE(resolved(with(scene, {"beam.tube_kv=8.5"})).spectrum.bands.size(), size_t(1)); // below the K edge
        VERIFY_CONTAINS(
            refusal([&] { resolved(with(scene, {"beam.tube_kv=5", "beam.filter=pd", "beam.filter_um=1000"})); }),
            "nothing gets through");
        QCOMPARE(tube.beam.degreeOfPolarization(), 0.0);
        QCOMPARE(resolved(with(scene, {"beam.polarization=0.5"})).beam.degreeOfPolarization(), 0.5);
        const Experiment doublet = resolved(with(smallScene(), {"beam.anode=cu"}));
        QCOMPARE(doublet.beam.degreeOfPolarization(), 1.0);
        VERIFY_CONTAINS(doublet.notes.back().text, "fully polarised");
    }

    /// A ring holds photons · thickness · rₑ² · λ³ · multiplicity · |F|²/V² / (4 sin θ).
    void aSecondPhaseAddsItsRings()
    {
        const Rendered rendered = render(emptyBeam({"exposure.powder=builtin:silicon", "exposure.powder_um=2"}));
        const double wavelength = 1.239842;
        const double sinTheta = wavelength * std::numbers::sqrt3 / (2.0 * 5.43102);
        const double f111 = 4.0 * std::numbers::sqrt2 * 10.54 * std::exp(-0.46 * std::pow(sinTheta / wavelength, 2));
        COMPARE_WITHIN(total(rendered.data),
                       1e12 * 2e4 * std::pow(1e10 * electronRadiusM, 2) * std::pow(wavelength, 3) * 8.0 * f111 * f111 /
                           std::pow(5.43102, 6) / (4.0 * sinTheta),
                       0.01);

        PowderLines ice = *resolved(emptyBeam({"exposure.powder=builtin:ice"})).secondPhase;
        std::erase_if(ice, [](const PowderLine& line) { return line.strength < 1e-6; });
        for (size_t i = 0; const double spacing : {3.895, 3.661, 3.438, 2.667, 2.249})
            COMPARE_WITHIN(1.0 / ice.at(i++).q, spacing, 1e-3);
    }
};

const bool enrolledRealism = enroll<TestRealism>("realism");

} // namespace
} // namespace fringelight

#include "test_realism.moc"
