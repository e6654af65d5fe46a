#include "tests/support/reference.h"

namespace fringelight {
namespace {

constexpr Cell smallCell{11.0, 13.0, 17.0, 81.0, 97.0, 108.0};
constexpr double k = 9000.0 / evAngstrom;
const Vector3 reflection(3, -2, 5);

/// One spot of a large crystal, in the middle of the detector and in the horizontal plane.
Scene oneSpot(double bandwidth, double* theta = nullptr)
{
    Scene scene = automatic(smallScene());
    crystalIn(scene) = {.constantF = 50.0, .cell = smallCell, .cells = {20'000, 20'000, 20'000}};
    scene.physics.beam = {.energyEv = 9000.0, .bandwidth = bandwidth, .polarizationFactor = false};
    scene.physics.detector = {.pixels = {41, 41}, .pixelMm = {0.1, 0.1}, .distanceMm = 100.0};
    scene.physics.goniometer.axis = {0, 1, 0};
    const double angle = aimAt(scene, smallCell, reflection, 0.0);
    if (theta != nullptr)
        *theta = angle;
    return scene;
}

/// Tilts and powders converge slowly. A law about sums over many pixels holds although each pixel is rougher.
Scene roughly(const Scene& scene)
{
    return automatic(scene, 0.02);
}

/// The full width at half height of the Gaussian that has the variance of these weights, in steps.
double gaussianWidth(const Image& weights, double lessVariance = 0.0)
{
    Vector3 moments = Vector3::Zero();
    for (size_t i = 0; i < weights.size(); ++i)
        moments += weights[i] * Vector3(1.0, double(i), double(i * i));
    moments /= moments[0];
    return fwhmPerSigma * std::sqrt(moments[2] - moments[1] * moments[1] - lessVariance);
}

Image alongSlow(const Rendered& rendered)
{
    Image rows(rendered.data.size() / rendered.width);
    for (size_t i = 0; i < rendered.data.size(); ++i)
        rows[i / rendered.width] += rendered.data[i];
    return rows;
}

/// The cells of a shape, by its definition.
std::vector<Vector3> cellsOf(CrystalShape shape, const std::array<int, 3>& n, double gammaDeg)
{
    std::vector<Vector3> cells;
    const int cut = (std::min(n[0], n[1]) - 1) / 2;
    forEachIndex(Miller::Zero(), Miller(n.data()) - Miller::Ones(), [&](const Miller& at) {
        const Vector3 fromMiddle = at.cast<double>() - (toVector(n) - Vector3::Ones()) / 2.0;
        const int j = gammaDeg >= 90.0 ? at[1] : n[1] - 1 - at[1];
        if (shape == CrystalShape::Ellipsoid ? (2.0 * fromMiddle).cwiseQuotient(toVector(n)).norm() <= 1.0
                                             : at[0] - j < n[0] - cut && j - at[0] < n[1] - cut)
            cells.push_back(fromMiddle);
    });
    return cells;
}

/// A strip of detector along a radius, through the ring of a reflection.
Scene ringOf(const Vector3& hkl, int cells, double* theta)
{
    Scene scene = automatic(smallScene());
    crystalIn(scene) = {
        .constantF = 50.0, .cell = Cell{4, 4, 4, 90, 90, 90}, .cells = {cells, cells, cells}, .powder = true};
    scene.physics.beam = {.energyEv = 9000.0, .polarizationFactor = false};
    scene.physics.detector = {.pixels = {1001, 1}, .pixelMm = {0.002, 0.002}, .distanceMm = 100.0};
    *theta = std::asin(hkl.norm() / 4.0 / k / 2.0);
    scene.physics.detector.twoThetaDeg = 2.0 * *theta / degree;
    return scene;
}

class TestEffects : public QObject {
    Q_OBJECT

private slots:
    /// A = F · Σ exp(2πi hkl·n), with the cells counted from the middle one.
    void theFieldIsTheSumOverCells()
    {
        Scene scene = with(smallScene(), {"crystal.structure=" + writeFile("field.pdb", smallPdb()),
                                          "crystal.cells=[4,5,6]", "detector.pixels=[16,8]", "detector.pixel_mm=1"});
        crystalIn(scene).constantF.reset();
        for (const QString shape : {"box", "ellipsoid", "hexagonal_prism"}) {
            scene = with(scene, {"crystal.shape=" + shape});
            const Experiment experiment = resolved(scene);
            std::vector<Vector3> cells = cellsOf(crystalIn(scene).shape, {4, 5, 6}, 108.0);
            if (shape == "box") {
                cells.clear();
                forEachIndex(Miller::Zero(), {3, 4, 5},
                             [&](const Miller& n) { cells.emplace_back(n.cast<double>() - Vector3(1.5, 2.0, 2.5)); });
            }
            FieldImage truth;
            for (int pixel = 0; pixel < 16 * 8; ++pixel) {
                const std::div_t place = std::div(pixel, 16);
                const Vector3 hkl =
                    experiment.latticeInLab() *
                    experiment.qOf(experiment.detector->panels[0].at(place.rem + 0.5, place.quot + 0.5));
                std::complex<double> sum;
                for (const Vector3& cell : cells)
                    sum += std::polar(1.0, 2.0 * pi * hkl.dot(cell - Vector3(0.5, 0.0, 0.5)));
                truth.push_back(sum * std::complex<double>(
                                          experiment.structureFactors().amplitude(hkl.array().round().cast<int>())));
            }
            QCOMPARE_LT(relativeError(renderField(scene).front(), truth), 1e-3);
        }
    }

    void theExactFieldSquaredIsTheIntensity()
    {
        Scene scene = with(smallScene(), {"crystal.structure=builtin:quartz", "crystal.transform=exact",
                                          "beam.bandwidth=0", "sampling.subpixels=1"});
        crystalIn(scene).constantF.reset();
        const FieldImage field = renderField(scene).front();
        Image expected = referenceImage(scene, smallCell, [](const Vector3& /*hkl*/) { return 1.0; });
        for (size_t i = 0; i < expected.size(); ++i)
            expected[i] *= std::norm(field[i]);
        QCOMPARE_LT(misplacedShare(render(scene).data, expected), 1e-3);
    }

    void shapesEqualTheSumOverCells()
    {
        Random random(9);
        for (int i = 0; i < 28; ++i) {
            Scene scene = randomScene(random, 10);
            scene.physics.sampling = {.mode = SamplingMode::Fixed, .subpixels = 1, .wavelengths = 1};
            crystalIn(scene).shape = i % 2 == 0 ? CrystalShape::Ellipsoid : CrystalShape::HexagonalPrism;
            for (int& cells : crystalIn(scene).cells)
                cells = i < 4 ? std::array{12, 12, 1, 1}[i] : int(random.uniform(1, 13));
            const Cell cell = crystalIn(scene).cell.value_or(Cell{});
            const std::vector<Vector3> cells = cellsOf(crystalIn(scene).shape, crystalIn(scene).cells, cell[5]);
            const Image expected = referenceImage(scene, cell, [&](const Vector3& hkl) {
                std::complex<double> sum;
                for (const Vector3& at : cells)
                    sum += std::polar(100.0, 2.0 * pi * hkl.dot(at));
                return std::norm(sum);
            });
            QCOMPARE_LT(rootError(render(scene).data, expected), 1e-3);
        }
        QCOMPARE(cellsOf(CrystalShape::HexagonalPrism, {7, 7, 1}, 120.0).size(), 37U); // a centred hexagonal number
    }

    void shapesConverge()
    {
        for (const CrystalShape shape : {CrystalShape::Ellipsoid, CrystalShape::HexagonalPrism}) {
            for (const int cells : {9, 60}) {
                Scene scene = smallScene();
                crystalIn(scene).shape = shape;
                crystalIn(scene).cells = {cells, cells, cells};
                scene.physics.sampling = {.mode = SamplingMode::Fixed, .subpixels = cells / 2 + 4, .wavelengths = 16};
                QCOMPARE_LT(misplacedShare(render(automatic(scene)).data, render(scene).data), 0.01);
            }
        }
    }

    void aSpotGoesAsTheVolume()
    {
        Scene scene = oneSpot(0.02);
        const double box = total(render(scene).data);
        crystalIn(scene).shape = CrystalShape::Ellipsoid;
        COMPARE_WITHIN(total(render(scene).data), pi / 6.0 * box, 0.015);
        crystalIn(scene).shape = CrystalShape::HexagonalPrism;
        COMPARE_WITHIN(total(render(scene).data), 0.75 * box, 0.015);
    }

    /// Across the scattering plane, a tilt of the crystal turns the ray by 2 sin θ times as much, and one of the beam
    /// by as much.
    void spotsHaveTheStatedWidthAndKeepTheirPhotons()
    {
        double theta = 0.0;
        const Scene plain = oneSpot(0.04, &theta);
        const double photons = total(render(plain).data);
        const double pixelAngle = 0.1 * std::cos(2.0 * theta) / 100.0;
        for (const bool mosaic : {true, false}) {
            Scene scene = plain;
            scene.physics.detector.pixels[0] = 101;
            aimAt(scene, smallCell, reflection, 0.0);
            crystalIn(scene).mosaicDeg = mosaic ? 0.2 : 0.0;
            scene.physics.beam.divergenceMrad = mosaic ? 0.0 : 3.0;
            const Rendered rendered = render(roughly(scene));
            COMPARE_WITHIN(total(rendered.data), photons, 0.015);
            COMPARE_WITHIN(gaussianWidth(alongSlow(rendered), 1.0 / 12.0) * pixelAngle,
                           mosaic ? 2.0 * std::sin(theta) * 0.2 * degree : 3e-3, 0.03);
        }
    }

    /// Turned through its Bragg angle, a reflection gives Darwin's Q·V = rₑ² λ³ |F|² V / (V_cell² sin 2θ) for each
    /// radian, however its rocking curve is widened.
    void rockingCurvesHaveTheStatedWidthAndKeepTheirArea()
    {
        double theta = 0.0;
        const Scene plain = oneSpot(0.0, &theta);
        const double area = 1e24 * std::pow(electronRadiusM * 50.0, 2) * std::pow(20'000 / k, 3) /
                            (cellAxes(smallCell).determinant() * std::sin(2.0 * theta));
        for (const double rangeDeg : {0.1, 7.0}) {
            Scene scene = plain;
            scene.physics.goniometer.rangeDeg = rangeDeg;
            scene.physics.goniometer.startDeg = -0.37 * rangeDeg;
            COMPARE_WITHIN(total(render(scene).data) * rangeDeg * degree, area, 0.01);
        }
        for (const bool mosaic : {true, false}) {
            Scene scene = plain;
            crystalIn(scene).mosaicDeg = mosaic ? 0.1 : 0.0;
            scene.physics.beam.divergenceMrad = mosaic ? 0.0 : 100.0 * degree;
            Image curve;
            // Out to 3σ. Further out there is little light, and it converges slowly.
            for (int step = -5; step <= 5; ++step) {
                scene.physics.goniometer.startDeg = 0.025 * step;
                curve.push_back(total(render(roughly(scene)).data));
            }
            COMPARE_WITHIN(gaussianWidth(curve) * 0.025, 0.1, 0.02);
            COMPARE_WITHIN(total(curve) * 0.025 * degree, area, 0.015);
        }
    }

    void bothSamplersAgreeOnAllTiltsTogether()
    {
        Scene scene = smallScene();
        scene.physics.detector.pixels = {30, 22};
        crystalIn(scene).mosaicDeg = 0.4;
        scene.physics.beam.divergenceMrad = 2.0;
        scene.physics.beam.spectrum = SpectrumShape::Gaussian;
        scene.physics.goniometer = {.axis = {1, 2, 0.3}, .startDeg = 5.0, .rangeDeg = 1.5};
        scene.physics.sampling = {.mode = SamplingMode::Fixed, .subpixels = 8, .wavelengths = 12, .tilts = 1024};
        QCOMPARE_LT(misplacedShare(render(automatic(scene)).data, render(scene).data), 0.012);
    }

    /// A Laue spot picks one wavelength, so its photons follow the spectrum's density there.
    void aLaueSpotReadsTheSpectrum()
    {
        Scene scene = oneSpot(0.02);
        const double flat = total(render(scene).data);
        scene.physics.beam.spectrum = SpectrumShape::Gaussian;
        COMPARE_WITHIN(total(render(scene).data), flat * fwhmPerSigma / std::sqrt(2.0 * pi), 0.01);
        scene.physics.beam.spectrum = SpectrumShape::TwoColor;
        scene.physics.beam.separation = 0.1;
        scene.physics.beam.upperShare = 0.25;
        scene.physics.beam.energyEv = 9000.0 / 1.05;
        COMPARE_WITHIN(total(render(scene).data), 0.25 * 1.05 * flat, 0.01);
        scene.physics.beam = {.spectrumFile = writeFile("triangle.txt", "8820 0\n9000 7\n9180 0\n"),
                              .polarizationFactor = false};
        COMPARE_WITHIN(total(render(scene).data), flat, 0.01);
    }

    /// Scherrer's constant for the integral breadth of a cube's h00 is 1. A ring gets m·Q·V·cos θ / 2 photons.
    void powderRingsFollowScherrerAndDarwin()
    {
        for (const int cells : {1000, 2000}) {
            double theta = 0.0;
            const Rendered strip = render(roughly(ringOf({2, 0, 0}, cells, &theta)));
            const double breadth = total(strip.data) / std::ranges::max(strip.data) * 2e-5;
            COMPARE_WITHIN(breadth, 1.0 / (k * 4.0 * cells * std::cos(theta)), 0.03);
            const double ring = total(strip.data) * 2.0 * pi * std::sin(2.0 * theta) / 2e-5;
            const double darwin =
                1e24 * std::pow(electronRadiusM * 50.0, 2) * std::pow(cells / k, 3) / (64.0 * std::sin(2.0 * theta));
            COMPARE_WITHIN(ring, 6.0 * darwin * std::cos(theta) / 2.0, 0.02);
        }
    }

    /// Debye's formula is the exact average over orientations: Σ over pairs of cells of sin(2πqr)/(2πqr).
    void aPowderFollowsDebye()
    {
        for (const CrystalShape shape : {CrystalShape::Ellipsoid, CrystalShape::HexagonalPrism}) {
            Scene scene = smallScene();
            crystalIn(scene) = {
                .constantF = 10.0, .cell = smallCell, .cells = {3, 4, 3}, .shape = shape, .powder = true};
            scene.physics.detector = {.pixels = {30, 22},
                                      .pixelMm = {1.0, 1.0},
                                      .distanceMm = 100.0,
                                      .beamCenterPx = {{3.0, 4.0}},
                                      .beamStopMm = 3.0};
            scene.physics.orientation = {};
            scene.physics.sampling.subpixels = 4;
            const std::vector<Vector3> cells = cellsOf(shape, crystalIn(scene).cells, smallCell[5]);
            const Matrix3 axes = cellAxes(smallCell);
            const Image expected =
                referenceImage(scene, smallCell, [&, toQ = Matrix3(axes.inverse())](const Vector3& hkl) {
                    double sum = 0.0;
                    for (const Vector3& one : cells) {
                        for (const Vector3& other : cells) {
                            const double phase =
                                2.0 * pi * (toQ * hkl).norm() * (axes.transpose() * (one - other)).norm();
                            sum += phase == 0.0 ? 100.0 : 100.0 * std::sin(phase) / phase;
                        }
                    }
                    return sum;
                });
            const Rendered rendered = render(scene);
            QCOMPARE_LT(misplacedShare(rendered.data, expected), 0.01);
            QCOMPARE_LT(rootError(rendered.data, expected), 0.02);
        }
    }

    void aCrystalWiderThanTheFocusIsPointedOut()
    {
        Scene scene = smallScene();
        scene.physics.beam.photons = 1e12;
        scene.physics.beam.focusUm = 2.0;
        COMPARE_WITHIN(total(render(scene).data), total(render(smallScene()).data) / pi, 1e-5);
        QVERIFY(Resolver().resolve(Request(scene)).notes.empty());
        scene.physics.beam.focusUm = 0.01;
        VERIFY_CONTAINS(Resolver().resolve(Request(scene)).notes.at(0).text, "wider than");
    }
};

const bool enrolledEffects = enroll<TestEffects>("effects");

} // namespace
} // namespace fringelight

#include "test_effects.moc"
