// Electrons in a slab: the laws of dynamical diffraction, and where the beams land.
#include "engine/sampling/blochwaves.h"
#include "engine/studies/kikuchi.h"
#include "tests/support/slabs.h"

#include <Eigen/Eigenvalues>

namespace fringelight {
namespace {

/// A beam's share of the electrons, from the pixels near its place.
double shareIn(const Rendered& image, const Miller& hkl, int within = 1)
{
    const Experiment& experiment = image.experiment();
    const Vector3 g = experiment.latticeInLab().inverse() * hkl.cast<double>();
    const Vector2 at = experiment.detector->panels[0]
                           .meet(g + experiment.spectrum.meanK() * Vector3::UnitZ())
                           .value_or(Vector2::Zero());
    double sum = 0.0;
    for (int s = -within; s <= within; ++s)
        for (int f = -within; f <= within; ++f)
            sum += image.at(int(at.x()) + f, int(at.y()) + s);
    return sum / slabElectrons;
}

/// The same equations by eigenvectors, in double precision.
Eigen::ArrayXd sharesByEigenvectors(const Slab& slab, std::span<const SlabBeam> beams, const Incidence& tilt)
{
    const Vector3 k = slab.waveOf(tilt);
    const Eigen::MatrixXcd h =
        Eigen::MatrixXcd::NullaryExpr(std::ssize(beams), std::ssize(beams), [&](Eigen::Index i, Eigen::Index j) {
            const double diagonal = i == j ? k.squaredNorm() - (k + beams[i].g).squaredNorm() : 0.0;
            return (diagonal + slab.potential(beams[i].hkl - beams[j].hkl)) /
                   std::sqrt((k + beams[i].g).z() * (k + beams[j].g).z());
        });
    const Eigen::ComplexEigenSolver<Eigen::MatrixXcd> bloch(h);
    const Eigen::VectorXcd phases = (std::complex(0.0, pi * slab.thickness) * bloch.eigenvalues().array()).exp();
    return (bloch.eigenvectors() * phases.asDiagonal() * bloch.eigenvectors().inverse().col(0)).array().abs2();
}

class TestSlab : public QObject {
    Q_OBJECT

private slots:
    /// Hirsch and others' table has 757 Å for silicon's 220 at 100 kV, from older form factors and at rest.
    void twoBeamsFollowTheirFormula()
    {
        const Experiment experiment =
            resolved(with(siliconSlab({1, -1, 7}),
                          {"orientation.diffract=[2,2,0]", "beam.voltage_kv=100", "crystal.thickness_nm=120"}));
        const Slab slab(experiment);
        const Miller hkl(2, 2, 0);
        const std::vector<SlabBeam> beams{{}, {hkl, experiment.latticeInLab().inverse() * hkl.cast<double>()}};
        const double extinction = slab.k / std::abs(slab.potential(hkl));
        COMPARE_WITHIN(extinction, 757.0, 0.05);
        std::vector<Incidence> tilts;
        for (int i = -10; i <= 10; ++i)
            tilts.emplace_back(3e-4 * i * beams[1].g.head<2>().normalized());
        BlochWaves waves(testDevice());
        waves.start(slab, beams, tilts);
        const BeamShares& shares = waves.finish();
        for (Eigen::Index i = 0; i < shares.cols(); ++i) {
            const double w = extinction * 3e-4 * double(i - 10) * beams[1].g.norm();
            const double known =
                std::pow(std::sin(pi * slab.thickness / extinction * std::hypot(1.0, w)), 2) / (1.0 + w * w);
            QCOMPARE_LT(std::abs(shares(1, i) - known), 2e-3);
        }
    }

    void theSeriesIsTheMatrixExponential()
    {
        for (int trial = 0; trial < 6; ++trial) {
            Random random(1, trial);
            Scene scene = with(siliconSlab({1, 1, trial}), {"crystal.structure=builtin:zinc-blende"});
            crystalIn(scene).thicknessNm = 2.0 * std::pow(150.0, random.uniform());
            crystalIn(scene).absorption = trial % 2 == 1;
            scene.physics.holderDeg = {random.uniform(-2.0, 2.0), random.uniform(-2.0, 2.0)};
            const Slab slab(resolved(scene));
            std::vector<SlabBeam> beams = slab.beams();
            beams.resize(size_t(random.uniform(20.0, 70.0)));
            std::vector<Incidence> tilts(trial < 3 ? 1 : 3 * testDevice().units() + 6);
            std::ranges::generate(tilts, [&] { return Incidence(0.01 * random.normal(), 0.01 * random.normal()); });
            BlochWaves waves(testDevice());
            waves.start(slab, beams, tilts, 3);
            const Eigen::ArrayXd last = waves.finish().rightCols<1>().cast<double>();
            QCOMPARE_LT((last - sharesByEigenvectors(slab, beams, tilts.back())).abs().sum(), 1e-3 * last.sum());
        }
    }

    void theCurrentIsConserved_data()
    {
        QTest::addColumn<QStringList>("settings");
        QTest::newRow("points") << QStringList();
        QTest::newRow("discs within a pixel") << QStringList{"beam.convergence_mrad=0.2"};
        QTest::newRow("discs of two pixels") << QStringList{"beam.convergence_mrad=2"};
        QTest::newRow("discs that overlap, on a slanting panel")
            << QStringList{"beam.convergence_mrad=7", "detector.tilt_deg=[20,10,0]"};
        QTest::newRow("precession") << QStringList{"beam.precession_deg=0.5"};
        QTest::newRow("an oscillation") << QStringList{"goniometer.range_deg=1", "beam.convergence_mrad=0.5"};
    }

    void theCurrentIsConserved()
    {
        QFETCH(const QStringList, settings);
        const Scene scene = with(
            siliconSlab({1, 1, 0}),
            QStringList{"detector.distance_mm=100", "crystal.thickness_nm=12", "sampling.tolerance=0.05"} + settings);
        COMPARE_WITHIN(total(render(scene).data), slabElectrons, 3e-3);
    }

    /// I = (γ |F| λ t / V)², with F = 8 f for silicon's 220.
    void aThinSlabIsKinematic()
    {
        const Scene thin = with(siliconSlab({0, 0, 1}), {"crystal.thickness_nm=0.1"});
        const double f = electrons.formFactor(14, {}).at(8.0 / (5.43102 * 5.43102)).real() *
                         std::exp(-0.46 * 2.0 / (5.43102 * 5.43102));
        const double known = std::pow(1.39139 * 8.0 * f * 0.0250793 * 1.0 / std::pow(5.43102, 3), 2);
        COMPARE_WITHIN(shareIn(render(thin), {2, 2, 0}), known, 5e-3);
        COMPARE_WITHIN(shareIn(render(with(thin, {"crystal.method=single_scattering"})), {2, 2, 0}), known, 1e-3);

        // A box of one layer, summed over its spot, is the same for the electrons that meet it.
        const double areaM2 = std::pow(12 * 5.43102e-10, 2);
        Scene box = with(thin, {"crystal.method=kinematic", "crystal.cells=[12,12,1]", "crystal.transform=nearest",
                                "beam.fluence_per_m2=" + QString::number(slabElectrons / areaM2)});

        const Vector3 g = resolved(box).latticeInLab().inverse() * Vector3(2, 2, 0);
        box.physics.detector = {.pixels = {60, 60}, .pixelMm = {0.03, 0.03}, .distanceMm = 400.0};
        box.physics.detector.shiftMm = {400.0 * 0.0250793 * g.x(), 400.0 * 0.0250793 * g.y()};
        COMPARE_WITHIN(total(render(box).data) / slabElectrons, known * 5.43102 * 5.43102, 0.04);
    }

    void aForbiddenReflectionNeedsTwoSteps()
    {
        const Scene along110 = with(siliconSlab({1, 1, 0}), {"crystal.thickness_nm=1", "sampling.tolerance=1e-4"});
        const double thin = shareIn(render(along110), {0, 0, 2});
        COMPARE_WITHIN(shareIn(render(with(along110, {"crystal.thickness_nm=0.5"})), {0, 0, 2}), thin / 16.0, 0.1);
        QCOMPARE(shareIn(render(with(along110, {"crystal.method=single_scattering"})), {0, 0, 2}), 0.0);
        QCOMPARE_LT(shareIn(render(siliconSlab({0, 0, 1})), {2, 0, 0}), 1e-5); // no two beams of that zone add up to it
    }

    void discsHaveTheCrystalsSymmetry()
    {
        const auto asymmetry = [](const QString& structure, const std::array<int, 3>& zone, const auto& mapped) {
            const Rendered image =
                render(with(siliconSlab(zone), {"crystal.structure=" + structure, "beam.convergence_mrad=3",
                                                "detector.distance_mm=800", "sampling.tolerance=0.03"}));
            Image other;
            for (int i = 0; i < std::ssize(image.data); ++i)
                other.push_back(std::apply([&](int f, int s) { return image.at(f, s); },
                                           mapped(i % image.width, i / image.width, image.width - 1)));
            return misplacedShare(other, image.data);
        };
        const auto quarterTurn = [](int f, int s, int last) { return std::pair(s, last - f); };
        const auto leftToRight = [](int f, int s, int last) { return std::pair(last - f, s); };
        const auto halfTurn = [](int f, int s, int last) { return std::pair(last - f, last - s); };
        QCOMPARE_LT(asymmetry("builtin:silicon", {0, 0, 1}, quarterTurn), 5e-3);
        QCOMPARE_LT(asymmetry("builtin:silicon", {0, 0, 1}, leftToRight), 5e-3);
        QCOMPARE_LT(asymmetry("builtin:silicon", {1, 1, 0}, halfTurn), 0.01);
        QCOMPARE_GT(asymmetry("builtin:zinc-blende", {1, 1, 0}, halfTurn), 0.05); // Friedel's law fails
    }

    void theToleranceIsMet_data()
    {
        QTest::addColumn<QStringList>("settings");
        QTest::newRow("silicon") << QStringList();
        QTest::newRow("gold") << QStringList{"crystal.structure=builtin:gold", "crystal.thickness_nm=15",
                                             "crystal.absorption=true"};
        QTest::newRow("quartz, off its axis") << QStringList{"crystal.structure=builtin:quartz",
                                                             "orientation.holder_deg=[1,2]", "crystal.thickness_nm=60"};
        QTest::newRow("discs") << QStringList{"beam.convergence_mrad=2", "crystal.thickness_nm=20"};
        QTest::newRow("precession") << QStringList{"beam.precession_deg=0.7", "crystal.thickness_nm=15"};
    }

    void theToleranceIsMet()
    {
        QFETCH(const QStringList, settings);
        const Scene scene = with(siliconSlab({1, 1, 0}), settings);
        const Image truth = render(with(scene, {"sampling.tolerance=0.001"})).data;
        const Rendered usual = render(with(scene, {"sampling.tolerance=0.02"}));
        QCOMPARE_LT(usual.frame.progress.error.value_or(1.0), 0.02);
        QCOMPARE_LT(misplacedShare(usual.data, truth), 0.02);
        QCOMPARE_LT(rootError(usual.data, truth), 0.04);
    }

    /// By the optical theorem, a thin crystal loses the electrons that its atoms scatter diffusely.
    void absorptionIsTheDiffuseScattering()
    {
        double crossSection = 0.0; // of an atom, in Å²
        for (int i = 0; i < 4000; ++i) {
            const double q = 0.005 * (i + 0.5);
            crossSection += std::norm(1.39139 * 0.0250793 * electrons.formFactor(14, {}).at(q * q)) *
                            -std::expm1(-0.46 * q * q / 2.0) * 2.0 * pi * q * 0.005;
        }
        const Scene scene = with(siliconSlab({1, 1, 0}),
                                 {"crystal.absorption=true", "crystal.thickness_nm=0.3", "detector.distance_mm=60"});
        const double lost = 1.0 - total(render(scene).data) / slabElectrons;
        COMPARE_WITHIN(lost, crossSection * 8.0 / std::pow(5.43102, 3) * 3.0, 0.05);
    }

    void thePlotIsOfThePatternsOwnBeams()
    {
        const Scene scene = with(siliconSlab({1, 1, 0}), {"overlay.beams=[[1,-1,1],[0,0,2]]"});
        const Curve curve = plotted(scene, "thickness");
        const auto at = size_t(std::ranges::lower_bound(curve.x, 29.9) - curve.x.begin());
        QCOMPARE(curve.traces.size(), size_t(3));
        COMPARE_WITHIN(curve.traces[2].y[at], shareIn(render(scene), {0, 0, 2}), 0.03);
        const Findings both = studied(with(scene, {"overlay.kinematic=true"}));
        QVERIFY(both.isKinematic && both.measured->values != both.picture->values);
    }

    void aKikuchiLinePassesThroughItsSpotAtBragg()
    {
        const Experiment experiment = resolved(with(siliconSlab({1, 1, 1}), {"orientation.diffract=[2,-2,0]"}));
        const Vector3 g = experiment.latticeInLab().inverse() * Vector3(2, -2, 0);
        const Vector3 spot = Vector3::UnitZ() + g / experiment.spectrum.meanK();
        const std::vector<KikuchiLine> lines = kikuchiLines(experiment, Vector3::UnitZ(), 0.03);
        for (const auto& [hkl, through] : {std::pair{Miller(2, -2, 0), spot}, {Miller(-2, 2, 0), Vector3::UnitZ()}}) {
            const auto line = std::ranges::find(lines, hkl, &KikuchiLine::hkl);
            QVERIFY(line != lines.end());
            QCOMPARE_LT(std::abs((line->rays[8] - through).dot(g.normalized())), 1e-7);
        }
    }

    void theHolderSteersFromZoneToZone()
    {
        Scene turned = with(siliconSlab({0, 0, 1}), {"goniometer.axis=[1,2,0]", "goniometer.start_deg=20"});
        const Zone aim = zonesAround(resolved(turned)).front();
        steerTo(turned.physics, aim.direction);
        QCOMPARE_LT(zonesAround(resolved(turned)).front().offDeg, 1e-4);

        Scene scene = siliconSlab({0, 0, 1});
        for (const Miller& uvw : {Miller(1, 1, 2), Miller(1, 1, 1), Miller(0, 1, 1)}) {
            const std::vector<Zone> zones = zonesAround(resolved(scene));
            steerTo(scene.physics, std::ranges::find(zones, uvw, &Zone::uvw)->direction);
            QCOMPARE(zonesAround(resolved(scene)).front().uvw, uvw);
            QCOMPARE_LT(zonesAround(resolved(scene)).front().offDeg, 1e-4);
        }
        const auto [alpha, beta] = scene.physics.holderDeg;
        COMPARE_WITHIN(std::cos(alpha * degree) * std::cos(beta * degree), std::sqrt(0.5), 1e-6);
    }

    void whatIsNoSlabIsRefused()
    {
        for (const auto& [setting, said] :
             std::map<QString, QString>{{"crystal.structure=builtin:protein", R"("kinematic")"},
                                        {"crystal.constant_f=1", "phases"},
                                        {"crystal.powder=true", "powder"},
                                        {"beam.moderator_kelvin=300", "beam.radiation"},
                                        {"beam.radiation=neutron", "beam.radiation"},
                                        {"goniometer.range_deg=20", "series.frames"}})
            VERIFY_CONTAINS(refusal([&given = setting] { resolved(with(siliconSlab({0, 0, 1}), {given})); }), said);
    }
};

const bool enrolledSlab = enroll<TestSlab>("slab");

} // namespace
} // namespace fringelight

#include "test_slab.moc"
