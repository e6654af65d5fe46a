#include "engine/studies/spots.h"
#include "tests/support/spots.h"

namespace fringelight {
namespace {

/// fluence · rₑ² · (the crystal's volume)/V², in Å⁻³.
double strengthOf(const Experiment& experiment)
{
    const auto& crystal = crystalIn(experiment.scene);
    const double cellVolume = experiment.latticeInLab().determinant();
    const double volume = crystal.sizeUm ? pi / 6.0 * std::pow(angstromPerUm * *crystal.sizeUm, 3)
                                         : toVector(crystal.cells).prod() * cellVolume;
    return 1e24 * electronRadiusM * electronRadiusM * volume / (cellVolume * cellVolume);
}

/// The formula of the blocks' lattice factor, averaged over sub-pixels, for a crystal too small to cast a shadow.
Image blocksByPixel(const Experiment& experiment)
{
    constexpr int side = 12;
    const Panel& panel = experiment.detector->panels.front();
    const Vector3 cells = toVector(crystalIn(experiment.scene).cells);
    const double scale =
        strengthOf(experiment) * experiment.latticeInLab().determinant() * cells.prod() * spotF * spotF;
    Image image(panel.pixelCount());
    for (int i = 0; i < std::ssize(image) * side * side; ++i) {
        const std::div_t fine = std::div(i, panel.width * side);
        const Vector3 r = panel.at((fine.rem + 0.5) / side, (fine.quot + 0.5) / side);
        const Eigen::Array3d hkl = experiment.latticeInLab() * experiment.qOf(r);
        const double solidAngle =
            std::abs(panel.fastMm.cross(panel.slowMm).dot(r)) / std::pow(r.norm(), 3) / (side * side);
        image[size_t(fine.quot / side) * panel.width + fine.rem / side] +=
            scale * solidAngle * std::exp(-pi * (cells.array() * (hkl - hkl.round())).square().sum());
    }
    return image;
}

/// The photons within so many pixels of a point.
double photonsNear(const Rendered& rendered, const Vector2& point, int radius)
{
    double sum = 0.0;
    for (int s = int(point.y()) - radius; s <= int(point.y()) + radius; ++s)
        for (int f = int(point.x()) - radius; f <= int(point.x()) + radius; ++f)
            sum += rendered.at(f, s);
    return sum;
}

/// A few dozen spots.
Scene quartzInPinkBeam()
{
    Scene scene = automatic(smallScene());
    crystalIn(scene) = {.structure = "builtin:quartz", .cells = {500, 500, 500}, .sizeUm = 50.0, .mosaicDeg = 0.3};
    scene.physics.beam = {.energyEv = 20'000.0, .bandwidth = 0.3};
    scene.physics.detector = {.pixels = {96, 96}, .pixelMm = {1.0, 1.0}, .distanceMm = 50.0};
    return scene;
}

class TestMosaic : public QObject {
    Q_OBJECT

private slots:
    void aTurnGivesDarwinsTotal_data()
    {
        QTest::addColumn<QStringList>("settings");
        QTest::newRow("blocks alone") << QStringList{};
        QTest::newRow("with a mosaic") << QStringList{"crystal.mosaic_deg=0.2"};
        QTest::newRow("blocks of a million cells") << QStringList{"crystal.cells=1000000"};
        QTest::newRow("in a divergent band") << QStringList{"beam.divergence_mrad=2", "beam.bandwidth=0.004"};
        QTest::newRow("in a Gaussian band") << QStringList{"beam.bandwidth=0.002", "beam.spectrum=gaussian"};
        QTest::newRow("about a slanting axis") << QStringList{"goniometer.axis=[1,0.4,0.3]", "crystal.mosaic_deg=0.1"};
    }

    /// fluence · rₑ² · λ³ · |F|² · volume/V² / (range · |axis·(u × ẑ)|)
    void aTurnGivesDarwinsTotal()
    {
        QFETCH(const QStringList, settings);
        double theta = 0.0;
        const Rendered rendered =
            render(mosaicSpot(settings + QStringList{"goniometer.range_deg=3", "goniometer.start_deg=-1.5"}, &theta));
        const Experiment& experiment = rendered.experiment();
        const double lorentz = 1.0 / std::abs(experiment.goniometer.direction().y() * std::sin(2.0 * theta));
        COMPARE_WITHIN(total(rendered.data),
                       strengthOf(experiment) * spotF * spotF * std::pow(experiment.spectrum.meanK(), -3) * lorentz /
                           (3.0 * degree),
                       0.003);
    }

    /// There the two crossings of a turn are one, and the Lorentz factor is infinite. The mean of stills is not.
    void aReflectionBesideTheAxisIsTheMeanOfItsStills()
    {
        const Scene scene = mosaicSpot({"goniometer.axis=[1,0,0]", "crystal.mosaic_deg=0.2", "detector.pixel_mm=0.4"});
        double mean = 0.0;
        for (int i = 0; i < 40; ++i)
            mean +=
                total(
                    render(with(scene, {QStringLiteral("goniometer.start_deg=%1").arg(-7.0 + 0.4 * (i + 0.5))})).data) /
                40.0;
        COMPARE_WITHIN(total(render(with(scene, {"goniometer.start_deg=-7", "goniometer.range_deg=16"})).data), mean,
                       0.005);
    }

    /// F is then of second order in the mosaic's angles, whose squared sum has an exponential distribution.
    void exactBackReflectionKeepsBothRoots()
    {
        const double sigma = 1.0 * degree / fwhmPerSigma;
        const double k = 0.25 / std::cos(sigma);
        Scene scene = mosaicSpot({"crystal.mosaic_deg=1", "crystal.cells=1000000", "crystal.cell=[2,2,2,90,90,90]",
                                  "detector.pixel_mm=0.5"});
        scene.physics.orientation = {};
        scene.physics.beam.energyEv = evAngstrom * k;
        scene.physics.detector.beamCenterPx.reset();
        scene.physics.detector.twoThetaDeg = 180.0;
        const Rendered rendered = render(scene);
        const double densityOfError = std::exp(-0.5) / (0.5 * sigma * sigma);
        COMPARE_WITHIN(total(rendered.data),
                       strengthOf(rendered.experiment()) * spotF * spotF * densityOfError / (k * k), 0.02);
    }

    void smallBlocksFollowTheirLatticeFactor()
    {
        Random random(4);
        for (int trial = 0; trial < 4; ++trial) {
            Scene scene = mosaicSpot({"crystal.size_um=0.5", "detector.pixels=[40,30]", "detector.pixel_mm=0.5",
                                      "sampling.tolerance=0.005"});
            for (int& cells : crystalIn(scene).cells)
                cells = int(random.uniform(4.0, 20.0));
            scene.physics.orientation.turnDeg = {random.normal(), random.normal(), random.normal()};
            const Rendered rendered = render(scene);
            QCOMPARE_LT(misplacedShare(rendered.data, blocksByPixel(rendered.experiment())), 0.006);
        }
    }

    void aSpotIsAsWideAsTheBallsShadow()
    {
        double theta = 0.0;
        const Moments moments(render(mosaicSpot(
            {"crystal.size_um=1500", "crystal.cells=100000", "goniometer.range_deg=1", "goniometer.start_deg=-0.5"},
            &theta)));
        COMPARE_WITHIN(moments.variance.y(), 15.0 * 15.0 / 5.0, 0.005);
        COMPARE_WITHIN(moments.variance.x(), 15.0 * 15.0 / 5.0 / std::pow(std::cos(2.0 * theta), 2), 0.005);
    }

    void noSpotIsLost_data()
    {
        QTest::addColumn<bool>("perfect");
        QTest::newRow("a mosaic crystal") << false;
        QTest::newRow("a perfect crystal") << true;
    }

    /// Each Laue spot has fluence · rₑ² · |F|² · volume/V² · λ²/(2 sin²θ · Δk), summed over its harmonics.
    void noSpotIsLost()
    {
        QFETCH(const bool, perfect);
        Scene scene = automatic(quartzInPinkBeam(), 0.1);
        scene = with(scene, {"beam.bandwidth=0.9", "beam.divergence_mrad=5", "beam.polarization_factor=false",
                             "crystal.cells=3000", "crystal.mosaic_deg=0.05", "crystal.overall_b_angstrom2=3",
                             "detector.pixels=400", "detector.pixel_mm=0.25", "detector.distance_mm=40",
                             "detector.two_theta_deg=100"});
        const Rendered rendered = render(perfect ? madePerfect(scene) : scene);
        const Experiment& experiment = rendered.experiment();
        const Band& band = experiment.spectrum.bands.front();
        std::vector<Spot> spots =
            landedSpots(*experiment.detector, excitedReflections(experiment, detectedQMax(experiment)));
        for (Spot& spot : spots) {
            const Vector3 q = experiment.latticeInLab().inverse() * spot.hkl.cast<double>();
            const bool isWhole = std::abs(braggK(q) - band.k) < 0.47 * band.width;
            spot.photons = isWhole ? strengthOf(experiment) * experiment.structureFactors().intensity(spot.hkl) * 2.0 /
                                         (q.squaredNorm() * band.width)
                                   : NAN;
        }
        const double strongest = std::ranges::max(rendered.data);
        double faintest = 1.0;
        int checked = 0;
        for (const Spot& spot : spots) {
            double expected = 0.0;
            for (const Spot& other : spots)
                if (const double apart = (other.position - spot.position).norm(); apart < 13.0)
                    expected += apart < 1e-3 ? other.photons : NAN;
            if (!(expected > 1e-5 * strongest) || spot.position.minCoeff() < 7.0 || spot.position.maxCoeff() > 392.0)
                continue;
            const double found = photonsNear(rendered, spot.position, 6);
            COMPARE_WITHIN(perfect ? std::min(found, expected) : found, expected, 0.05); // others' rods may add to it
            faintest = std::min(faintest, expected / strongest);
            ++checked;
        }
        QCOMPARE_GT(checked, 30);
        QCOMPARE_LT(faintest, 1e-3);
    }

    void theErrorIsWhatItSays()
    {
        Random random(12);
        for (int trial = 0; trial < 5; ++trial) {
            Scene scene = quartzInPinkBeam();
            setRotation(scene, random.rotation());
            crystalIn(scene).sizeUm = std::exp(random.uniform(3.0, 8.0));
            crystalIn(scene).mosaicDeg = random.uniform(0.0, 2.0);
            scene.physics.beam.divergenceMrad = random.uniform(0.0, 40.0);
            scene.physics.beam.bandwidth = std::exp(random.uniform(-6.0, -1.0));
            scene.physics.goniometer.rangeDeg = random.uniform(0.0, 10.0);
            const Image truth = render(automatic(scene, 0.002)).data;
            const Rendered rough = render(automatic(scene, 0.02));
            QCOMPARE_LT(rough.frame.progress.error.value_or(1.0), 0.02);
            QCOMPARE_LT(misplacedShare(rough.data, truth), 1.2 * rough.frame.progress.error.value_or(0.0));
            QCOMPARE_LT(rootError(rough.data, truth), 0.04);
        }
    }

    void aFrameIsTheSameWhateverCameBefore()
    {
        const Scene scene =
            with(quartzInPinkBeam(), {"series.frames=3", "series.orientation=random", "series.size_spread=0.3"});
        Resolver resolver;
        Renderer renderer(testDevice(), resolver);
        renderer.render(Request(scene, 2));
        const std::vector<float> alone = renderer.readImage();
        renderer.render(Request(scene, 0));
        QVERIFY(renderer.readImage() != alone);
        renderer.start(Request(scene, 1), Audience::Live); // and is given up
        renderer.step();
        renderer.render(Request(scene, 2));
        QVERIFY(renderer.readImage() == alone);
        QVERIFY(crystalIn(renderer.frame().experiment->scene).sizeUm != 50.0);
    }

    void noBeamIsADarkImageWithoutError()
    {
        const Scene dark = with(quartzInPinkBeam(), {"beam.fluence_per_m2=0"});
        for (const Scene& scene : {dark, madePerfect(dark)}) {
            const Rendered rendered = render(scene);
            QCOMPARE(total(rendered.data), 0.0);
            QCOMPARE_LT(rendered.frame.progress.error.value_or(1.0), 1e-4);
        }
    }

    void panelsShareASpotBetweenThem()
    {
        Scene scene = mosaicSpot({"crystal.size_um=800", "beam.bandwidth=0.01", "detector.pixels=60"});
        const Rendered whole = render(scene);
        const Panel& panel = whole.experiment().detector->panels.front();
        for (const double row : {0.0, 30.0}) {
            const Vector3 corner = panel.at(0.0, row);
            scene.physics.detector.panels.push_back(
                {60, 30, corner.x(), corner.y(), corner.z(), -0.05, 0, 0, 0, -0.05, 0});
        }
        QCOMPARE_LT(misplacedShare(render(scene).data, whole.data), 0.015);
    }

    /// Quartz's Dauphiné twin is a half turn about c.
    void latticesAddByTheirShares()
    {
        Scene scene = automatic(quartzInPinkBeam(), 0.003);
        const Image main = render(scene).data;
        Scene turned = scene;
        setRotation(turned, scene.physics.orientation.rotation() * Eigen::AngleAxisd(pi, Vector3::UnitZ()));
        Image mixed = render(turned).data;
        std::ranges::transform(main, mixed, mixed.begin(),
                               [](double one, double other) { return 0.7 * one + 0.3 * other; });
        QCOMPARE_GT(misplacedShare(main, mixed), 0.05);
        QCOMPARE_LT(
            misplacedShare(render(with(scene, {"crystal.twin_law=-h,-k,l", "crystal.twin_fraction=0.3"})).data, mixed),
            0.006);
        QCOMPARE_LT(
            misplacedShare(
                render(with(scene, {"crystal.second_turn_deg=[0,0,180]", "crystal.second_fraction=0.3"})).data, mixed),
            0.006);
        VERIFY_CONTAINS(refusal([&] { resolved(with(scene, {"crystal.twin_law=h,k"})); }), "no twin law");
        VERIFY_CONTAINS(refusal([&] { resolved(with(scene, {"crystal.twin_law=l,k,h"})); }), "no turn or mirror");
    }

    void aCrystalMustNotReachTheDetector()
    {
        VERIFY_CONTAINS(refusal([] { resolved(with(quartzInPinkBeam(), {"crystal.size_um=100000"})); }),
                        "reaches the detector");
    }
};

const bool enrolledMosaic = enroll<TestMosaic>("mosaic");

} // namespace
} // namespace fringelight

#include "test_mosaic.moc"
