#include "engine/base/text.h"
#include "engine/fit/fit.h"
#include "tests/support/photographs.h"
#include "tests/support/slabs.h"

namespace fringelight {
namespace {

struct Fitted {
    Scene scene;
    FitResult result;
};

std::optional<Fitted> fitted(Scene scene, const QString& image, const QString& refine = {})
{
    scene.look.measured.file = image;
    scene.look.fit.refine = refine;
    Fit fit(scene, Resolver());
    try {
        while (!fit.step(testDevice())) {
        }
    } catch (const NoOrientation&) {
        return std::nullopt;
    }
    return Fitted{fit.scene(), fit.result()};
}

/// For a fit that must succeed.
Fitted fitOf(const Scene& scene, const QString& image, const QString& refine = {})
{
    if (std::optional<Fitted> found = fitted(scene, image, refine))
        return *found;
    throw Error("no orientation");
}

Scene unturned(Scene scene)
{
    scene.physics.orientation = {};
    return scene;
}

/// The angle from the true orientation to the nearest that gives the same lattice, in degrees.
double degreesOff(const Experiment& truth, const Matrix3& rotation)
{
    const Matrix3& axes = truth.sample->lattice()->axes;
    const Matrix3 found = axes * rotation.transpose();
    const Matrix3 equivalent = (found * truth.latticeInLab().inverse()).array().round().matrix() * truth.latticeInLab();
    const Matrix3 between = equivalent.inverse() * found;
    return between.isUnitary(1e-3) ? Eigen::AngleAxisd(between).angle() / degree : 180.0;
}

/// Of any crystal system, with a few atoms anywhere in it.
CrystalSettings randomCrystal(Random& random, double least, double most)
{
    const auto edge = [&] { return least * std::pow(most / least, random.uniform()); };
    const auto angle = [&] { return random.uniform(95.0, 112.0); };
    const double a = edge();
    const std::array<Cell, 6> cells{{{a, edge(), edge(), angle(), angle(), 180.0 - angle()},
                                     {a, edge(), edge(), 90, angle(), 90},
                                     {a, edge(), edge(), 90, 90, 90},
                                     {a, a, edge(), 90, 90, 90},
                                     {a, a, edge(), 90, 90, 120},
                                     {a, a, a, 90, 90, 90}}};
    CrystalSettings crystal{
        .cell = cells[size_t(random.uniform(0.0, 6.0))], .sizeUm = 300.0, .mosaicDeg = random.uniform(0.1, 0.4)};
    for (int i = 0; i < 8; ++i)
        crystal.atoms.push_back({14.0, random.uniform(), random.uniform(), random.uniform(), 1.0, 0.2 * a});
    crystal.cells.fill(int(3000.0 / a));
    return crystal;
}

struct Exposing {
    double leastEdge = 0.0;
    double mostEdge = 0.0;
    QStringList settings;
};

const std::map<QString, Exposing>& exposings()
{
    static const std::map<QString, Exposing> all{
        {"a still", {40.0, 130.0, {}}},
        {"a still of a small cell",
         {12.0, 25.0, {"beam.energy_ev=17000", "detector.distance_mm=70", "beam.bandwidth=0.003"}}},
        {"an oscillation", {40.0, 130.0, {"goniometer.range_deg=1", "goniometer.start_deg=30"}}},
        {"a wide oscillation of a small cell",
         {6.0,
          15.0,
          {"beam.energy_ev=17000", "detector.distance_mm=60", "goniometer.range_deg=10", "detector.two_theta_deg=15"}}},
        {"a pink beam", {30.0, 90.0, {"beam.bandwidth=0.04"}}},
        {"a white beam",
         {6.0,
          25.0,
          {"beam.energy_ev=16000", "beam.bandwidth=0.9", "detector.distance_mm=110", "crystal.mosaic_deg=0.1"}}},
        {"back reflection",
         {3.0,
          7.0,
          {"beam.energy_ev=14000", "beam.bandwidth=1", "detector.distance_mm=50", "detector.two_theta_deg=180",
           "crystal.mosaic_deg=0.1"}}}};
    return all;
}

/// A fifth of all spots then, each as strong as one of the true ones.
void addFalseSpots(Rendered& image, Random& random)
{
    std::vector<double> tops;
    for (size_t i = image.width + 1; i + image.width + 1 < image.data.size(); ++i)
        if (image.data[i] > 12.0 &&
            std::ranges::all_of(std::array{1, image.width - 1, image.width, image.width + 1}, [&](int step) {
                return image.data[i] > image.data[i - step] && image.data[i] >= image.data[i + step];
            }))
            tops.push_back(image.data[i]);
    for (size_t i = 0; 4 * i < tops.size(); ++i)
        addBlob(image, {random.uniform(0.0, image.width), random.uniform(0.0, image.width)},
                5.0 * tops[size_t(random.uniform(0.0, double(tops.size())))]);
}

/// Without its orientation, and with up to 2% of error in the distance, in the cell's size, or in each of its edges.
Scene asKnown(Scene scene, Random& random)
{
    const double error = 1.0 + random.uniform(-0.02, 0.02);
    const auto where = int(random.uniform(0.0, 3.0));
    Cell cell = crystalIn(scene).cell.value_or(Cell());
    const Cell own = cell;
    for (size_t i = 0; i < 3 && where > 0; ++i)
        cell[i] =
            i > 0 && own[i] == own[0] ? cell[0] : own[i] * (where == 1 ? error : 1.0 + random.uniform(-0.02, 0.02));
    crystalIn(scene).cell = cell;
    scene.physics.detector.distanceMm = scene.physics.detector.distanceMm.value_or(0.0) * (where == 0 ? error : 1.0);
    return unturned(scene);
}

int trials()
{
    return qEnvironmentVariableIsSet("FRINGELIGHT_FIT_TRIALS") ? qEnvironmentVariableIntValue("FRINGELIGHT_FIT_TRIALS")
                                                               : 20;
}

Scene nanocrystal()
{
    Scene scene = with(proteinStill(), {"crystal.cells=[7,12,9]", "crystal.mosaic_deg=0", "detector.pixels=300",
                                        "detector.distance_mm=420", "detector.beam_stop_mm=2"});
    crystalIn(scene).sizeUm.reset();
    return scene;
}

class TestFit : public QObject {
    Q_OBJECT

private slots:
    void spotsAreFoundWhereTheyWerePut()
    {
        Random random(1);
        Rendered image{.data = Image(size_t(700) * 700), .width = 700};
        for (size_t i = 0; i < image.data.size(); ++i) // a slope, and a ring
            image.data[i] =
                0.03 * double(i % 700) +
                15.0 * std::exp(-std::pow(
                           (std::hypot(double(i % 700) - 350.0, std::floor(double(i) / 700.0) - 350.0) - 250.0) / 25.0,
                           2));
        const std::vector<Vector2> places{{100.3, 200.8}, {400.5, 30.1}, {405.7, 30.9}, {600.0, 350.0}, {650.2, 650.6}};
        for (double photons = 9000.0; const Vector2& place : places)
            addBlob(image, place, photons -= 1500.0);
        addBlob(image, {300.0, 300.0}, 9000.0);
        const Detector detector = *resolved(proteinStill()).detector;
        MeasuredImage measured = readMeasured({.file = photograph(image, 2.0, random)}, detector);
        std::fill_n(&measured.mask[size_t(290) * 700], 20 * 700, 1);
        const std::vector<Peak> peaks = findPeaks(detector, measured).peaks;

        QCOMPARE(peaks.size(), places.size());
        for (size_t i = 0; i < places.size(); ++i)
            QCOMPARE_LT((peaks[i].position - places[i]).norm(), 0.15);
    }

    void randomCrystalsAreFound_data()
    {
        QTest::addColumn<int>("seed");
        for (int seed = 0; const auto& [name, exposing] : exposings())
            QTest::newRow(qPrintable(name)) << ++seed;
    }

    void randomCrystalsAreFound()
    {
        QFETCH(const int, seed);
        const Exposing& exposing = exposings().at(QTest::currentDataTag());
        int right = 0;
        for (int trial = 0; trial < trials(); ++trial) {
            Random random(seed, trial);
            Scene scene = proteinStill();
            scene.physics.sample = randomCrystal(random, exposing.leastEdge, exposing.mostEdge);
            scene = with(scene, exposing.settings);
            setRotation(scene, random.rotation());
            Rendered image = exposed(scene);
            addFalseSpots(image, random);
            const std::optional<Fitted> found = fitted(asKnown(scene, random), photograph(image, 3.0, random));
            const double off = found ? degreesOff(image.experiment(), found->result.rotation) : NAN;
            const auto isTrue = [&](const Matrix3& rival) { return degreesOff(image.experiment(), rival) < 1.0; };
            const bool isOffered = found && (off < 1.0 || std::ranges::any_of(found->result.rivals, isTrue));
            QVERIFY2(!found || isOffered, qPrintable(withNumbers("trial %1 is off by %2°", trial, off)));
            right += isOffered ? 1 : 0;
        }
        qInfo("%d of %d", right, trials());
        QCOMPARE_GE(right, 0.95 * trials());
    }

    void nothingIsMadeOfRandomSpots()
    {
        Random random(2);
        for (const int count : {0, 6, 40, 600}) {
            Rendered image{.data = Image(size_t(700) * 700), .width = 700};
            for (int i = 0; i < count; ++i)
                addBlob(image, {random.uniform(0.0, 700.0), random.uniform(0.0, 700.0)}, random.uniform(200.0, 2000.0));
            QVERIFY(!fitted(proteinStill(), photograph(image, 3.0, random)));
        }
    }

    void nothingIsMadeOfAWrongCell()
    {
        for (int trial = 0; trial < trials(); ++trial) {
            Random random(3, trial);
            const auto& [name, exposing] = *std::next(exposings().begin(), trial % std::ssize(exposings()));
            Scene scene = proteinStill();
            CrystalSettings crystal = randomCrystal(random, exposing.leastEdge, exposing.mostEdge);
            scene.physics.sample = crystal;
            scene = with(scene, exposing.settings);
            setRotation(scene, random.rotation());
            const QString image = photograph(exposed(scene), 3.0, random);
            const Cell own = crystal.cell.value_or(Cell());
            crystalIn(scene).cell = {1.13 * own[0], 0.87 * own[1], 1.31 * own[2], own[3], own[4] - 4.0, own[5]};
            const std::optional<Fitted> found = fitted(scene, image);
            // A white beam cannot tell a cell from one whose edges are simple multiples, but it says that this is off.
            QVERIFY2(!found || (found->result.isLaue && found->result.warnings.join(' ').contains("crystal.cell")),
                     qPrintable(name + ": " + QString::number(trial)));
        }
    }

    void aCellAndADistanceAreRefined()
    {
        Random random(4);
        const Scene truth = with(proteinStill(), {"detector.distance_mm=110", "detector.beam_center_px=[341.5,356]",
                                                  "detector.tilt_deg=[0.8,-0.5,0]", "detector.sensor=si"});
        const Rendered image = exposed(truth, 300);
        const auto [scene, result] =
            fitOf(with(unturned(truth), {"detector.distance_mm=111.5", "detector.beam_center_px=[343,354.5]",
                                         "detector.tilt_deg=[0,0,0]", "crystal.cell=[58.6,70.3,93.5,90,104.5,90]"}),
                  photograph(image, 3.0, random),
                  "crystal.cell, detector.distance_mm, detector.beam_center_px, detector.tilt_deg");
        QCOMPARE_LT(degreesOff(image.experiment(), result.rotation), 0.05);
        QCOMPARE_LT(result.residualPx, 0.4);
        QCOMPARE_GT(result.explained, 0.95 * result.spots);
        QCOMPARE(result.keys.size(), size_t(4));
        QCOMPARE(result.keys[0].values[3], 90.0);
        for (const auto& [row, values, uncertainties] : result.keys) {
            const Numbers wanted = std::get<Numbers>(row->field.get(truth));
            for (size_t i = 0; i < values.size(); ++i) {
                QVERIFY2(std::abs(values[i] - wanted[i]) <= 5.0 * uncertainties[i], qPrintable(fitSummary(result)));
                QCOMPARE_LT(uncertainties[i], 0.1);
            }
        }
    }

    void panelsAroundTheSampleServe()
    {
        Random random(5);
        Scene truth = with(proteinStill(), {"crystal.cell=[21,26,33,90,90,90]", "goniometer.range_deg=3"});
        truth.physics.detector = {.panels = {{500, 300, 50, 70, 90, -0.2, 0, 0, 0, -0.2, 0.04},
                                             {500, 300, 70, -10, 60, -0.17, 0, 0.1, 0, -0.2, 0}}};
        const Rendered image = exposed(truth);
        QCOMPARE_LT(
            degreesOff(image.experiment(), fitOf(unturned(truth), photograph(image, 3.0, random)).result.rotation),
            0.1);
    }

    void aSecondLatticeIsOffered()
    {
        Random random(6);
        const Scene truth =
            with(proteinStill(), {"crystal.second_turn_deg=[11,23,-40]", "crystal.second_fraction=0.4"});
        const Rendered image = exposed(truth, 100);
        auto [scene, result] = fitOf(unturned(proteinStill()), photograph(image, 3.0, random));
        QVERIFY(result.second);
        addSecondLattice(scene, result.second.value_or(SecondLattice()), result.explained);
        QCOMPARE_LT(rootError(render(scene).data, render(truth).data), 0.4);
    }

    void intensitiesTellTheTurnsOfALatticeApart()
    {
        Random random(7);
        const Scene truth =
            with(proteinStill(), {"crystal.structure=builtin:quartz", "crystal.cell=[4.916,4.916,5.405,90,90,120]",
                                  "beam.energy_ev=30000", "detector.distance_mm=70", "goniometer.range_deg=30"});
        Scene known = truth;
        crystalIn(known).constantF.reset();
        const Rendered image = exposed(known);
        const Scene scene = fitOf(unturned(known), photograph(image, 3.0, random)).scene;
        QCOMPARE_LT(rootError(render(scene).data, render(known).data), 0.25);
    }

    void mosaicAndSizeFollowFromTheSpotsShapes()
    {
        Random random(8);
        const Scene truth =
            with(proteinStill(), {"crystal.size_um=700", "crystal.mosaic_deg=0.6", "sampling.tolerance=0.01"});
        const Scene scene = fitOf(with(truth, {"crystal.size_um=300", "crystal.mosaic_deg=0.25"}),
                                  photograph(exposed(truth, 300), 3.0, random), "crystal.mosaic_deg, crystal.size_um")
                                .scene;
        COMPARE_WITHIN(crystalIn(scene).mosaicDeg, 0.6, 0.08);
        COMPARE_WITHIN(crystalIn(scene).sizeUm.value_or(0.0), 700.0, 0.08);
    }

    void theFluenceIsScaledToTheSpots()
    {
        Random random(9);
        const Scene truth = with(proteinStill(), {"beam.fluence_per_m2=3e19"});
        const Scene scene = fitOf(proteinStill(), photograph(render(truth), 3.0, random), "beam.fluence_per_m2").scene;
        COMPARE_WITHIN(scene.physics.beam.fluence(), 3e19, 0.05);
    }

    void fringesCountANanocrystalsCells()
    {
        int right = 0;
        for (int trial = 0; trial < trials() / 4; ++trial) {
            Random random(10, trial);
            Scene truth = nanocrystal();
            for (int& cells : crystalIn(truth).cells)
                cells = int(random.uniform(5.0, 16.0));
            setRotation(truth, random.rotation());
            const Rendered image = exposed(truth, 30, 2000.0);
            const std::optional<Fitted> found =
                fitted(with(unturned(truth), {"crystal.cells=8"}), photograph(image, 0.2, random), "crystal.cells");
            if (!found)
                continue;
            QCOMPARE_LT(degreesOff(image.experiment(), found->result.rotation), 0.1);
            QCOMPARE(crystalIn(found->scene).cells, crystalIn(truth).cells);
            ++right;
        }
        QCOMPARE_GE(right, 0.95 * std::floor(trials() / 4.0));
    }

    void aZoneAxisPatternIsIndexed()
    {
        const QStringList structures{"silicon", "quartz", "perovskite", "hcp", "zinc-blende", "gold"};
        const std::array<std::array<int, 3>, 7> zones{
            {{1, 1, 0}, {0, 0, 1}, {1, 1, 1}, {1, 1, 2}, {0, 1, 3}, {1, 0, 0}, {1, 2, 3}}};
        int right = 0;
        for (int trial = 0; trial < trials(); ++trial) {
            Random random(11, trial);
            const std::array zone = zones[trial % zones.size()];
            Scene truth = with(siliconSlab(zone), {"crystal.structure=builtin:" + structures[trial % structures.size()],
                                                   "detector.pixels=512", "detector.distance_mm=600",
                                                   "exposure.point_spread_px=3", "sampling.tolerance=0.1"});
            truth.physics.orientation.turnDeg = {random.uniform(-0.4, 0.4), random.uniform(-0.4, 0.4),
                                                 random.uniform(0.0, 360.0)};
            const Rendered image = exposed(truth, 300, 200.0);
            Scene known = unturned(truth);
            known.physics.detector.distanceMm = 600.0 * random.uniform(0.98, 1.02);
            const std::optional<Fitted> found = fitted(known, photograph(image, 3.0, random), "detector.distance_mm");
            if (!found)
                continue;
            const BravaisLattice lattice(*image.experiment().sample->lattice());
            std::vector rotations = found->result.rivals;
            rotations.insert(rotations.end(), {found->result.rotation, image.experiment().rotation});
            QVERIFY2(!found->result.zones.empty() &&
                         distinctZones(lattice, rotations).size() == found->result.zones.size(),
                     qPrintable(QString::number(trial) + ": " + fitSummary(found->result)));
            ++right;
        }
        QCOMPARE_GE(right, 0.95 * trials());
    }

    /// A cell that is nearly cubic looks nearly the same along a and along c.
    void zonesThatLookAlikeAreListed()
    {
        Random random(12);
        const Scene truth = with(siliconSlab({1, 0, 0}),
                                 {"crystal.structure=builtin:perovskite", "crystal.cell=[3.9,3.9,3.93,90,90,90]",
                                  "detector.pixels=512", "detector.distance_mm=600", "exposure.point_spread_px=3"});
        const FitResult result = fitOf(unturned(truth), photograph(exposed(truth, 300, 200.0), 3.0, random)).result;
        QCOMPARE(result.zones.size(), size_t(2));
        VERIFY_CONTAINS(fitSummary(result), "cannot tell it from");
    }

    void discsGiveThicknessAndTilt_data()
    {
        QTest::addColumn<QStringList>("settings");
        QTest::newRow("silicon") << QStringList{"crystal.thickness_nm=87"};
        QTest::newRow("a polar crystal") << QStringList{"crystal.structure=builtin:zinc-blende",
                                                        "crystal.thickness_nm=46"};
    }

    void discsGiveThicknessAndTilt()
    {
        QFETCH(const QStringList, settings);
        Random random(13);
        const Scene truth =
            with(siliconSlab({1, 1, 0}),
                 settings + QStringList{"beam.convergence_mrad=3.5", "detector.pixels=600", "detector.distance_mm=1100",
                                        "crystal.absorption=true", "orientation.turn_deg=[0.1,-0.06,25]",
                                        "sampling.tolerance=0.05"});
        const Rendered image = exposed(truth, 3000, 1000.0);
        const auto [scene, result] =
            fitOf(with(unturned(truth), {"crystal.thickness_nm=60", "detector.distance_mm=1110"}),
                  photograph(image, 10.0, random), "detector.distance_mm, crystal.thickness_nm");

        COMPARE_WITHIN(crystalIn(scene).thicknessNm, crystalIn(truth).thicknessNm, 0.02);
        QCOMPARE_LT(rootError(render(scene).data, render(truth).data), 0.15);
    }

    void theTurnsAlignTheNearestZone()
    {
        const Matrix3 aligned =
            5.43 * Rotation::FromTwoVectors(Vector3(1, 1, 1), Vector3::UnitZ()).matrix().transpose();
        const Matrix3 lattice = aligned * turnBy(Vector3(3.0, -4.0, 0.0) * degree).matrix().transpose();
        const auto [uvw, offDeg, turnDeg] = nearestZone(lattice);
        QCOMPARE(uvw, Miller(1, 1, 1));
        COMPARE_WITHIN(offDeg, 5.0, 1e-9);
        const Vector3 axis =
            Orientation{.turnDeg = {turnDeg[0], turnDeg[1], 0.0}}.rotation() * (lattice.transpose() * Vector3::Ones());
        QCOMPARE_LT(axis.head<2>().norm(), 1e-9);
    }

    void whatCannotBeRefinedIsRefused()
    {
        VERIFY_CONTAINS(refusal([] { with(proteinStill(), {R"(fit.refine=["view.zoom"])"}); }), "cannot be refined");
        VERIFY_CONTAINS(refusal([] { with(proteinStill(), {"fit.refine=[detector.distance]"}); }),
                        "detector.distance_mm");
        VERIFY_CONTAINS(refusal([] { fitted(proteinStill(), "any.cbf", "crystal.twin_fraction"); }), "no effect");
        VERIFY_CONTAINS(refusal([] { fitted(proteinStill(), ""); }), "measured.file");
    }
};

const bool enrolledFit = enroll<TestFit>("fit");

} // namespace
} // namespace fringelight

#include "test_fit.moc"
