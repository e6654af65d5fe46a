#include "engine/detector/canvas.h"
#include "engine/detector/geometry.h"
#include "engine/scene/parameter.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

constexpr auto twoPanels = R"(; Two panels, each in its own plane of the data
photon_energy = 9.5 keV
clen = 80 mm
res = 5000
data = /entry_1/instrument_1/detector_1/data
dim0 = %
dim2 = ss
dim3 = fs
coffset = 0.002

left/dim1 = 1
left/min_fs = 0
left/max_fs = 29
left/min_ss = 2
left/max_ss = 21
left/corner_x = 5
left/corner_y = -10.5
left/fs = x
left/ss = y

right/dim1 = 0
right/min_fs = 0
right/max_fs = 19
right/min_ss = 0
right/max_ss = 29
right/corner_x = -5
right/corner_y = 10
right/fs = +0.01x -0.99y
right/ss = -1.0x -1e-2y +0.1z
right/coffset = -0.001

bad_wire/min_fs = 3
bad_wire/max_fs = 4
bad_wire/min_ss = 0
bad_wire/max_ss = 5
bad_wire/panel = left

bad_shadow/min_x = 30
bad_shadow/max_x = 100
bad_shadow/min_y = -100
bad_shadow/max_y = 100
)";

Scene withGeometry(const QByteArray& text)
{
    Scene scene = smallScene();
    scene.physics.beam = {};
    scene.physics.detector = {.geometry = writeFile("a.geom", text)};
    return scene;
}

class TestDetector : public QObject {
    Q_OBJECT

private slots:
    void panelsAreWhereTheFileSays()
    {
        const Experiment experiment = resolved(withGeometry(twoPanels));
        const Detector& detector = *experiment.detector;
        COMPARE_WITHIN(experiment.nominalEnergyEv, 9500.0, 1e-12);
        QCOMPARE(detector.layout.shape, (std::vector<size_t>{2, 30, 30}));
        QCOMPARE(detector.panels[0].dataStart, 30U * 30U + 2U * 30U);
        QVERIFY(detector.panels[0].at(1, 2).isApprox(Vector3(1.2, -1.7, 82.0)));
        QVERIFY(detector.panels[1].at(10, 10).isApprox(Vector3(-2.98, 0.0, 79.2)));
        const std::vector<uint8_t> mask = detector.toData<uint8_t>(detector.mask(), 0);
        QCOMPARE(std::ranges::count(mask, 1), 2 * 4 + 5 * 20);
        QCOMPARE(mask[30 * 30 + 5 * 30 + 4], 1);
    }

    void aDistanceMovesTheMeanCorner()
    {
        Scene scene = withGeometry(QByteArray(twoPanels).replace("80 mm", "/motors/z"));
        VERIFY_CONTAINS(refusal([&] { resolved(scene); }), "distance_mm");
        scene.physics.detector.distanceMm = 200.0;
        COMPARE_WITHIN(resolved(scene).detector->panels[0].cornerMm.z(), 201.5, 1e-12);
    }

    void geometriesReadAsSaved()
    {
        const Detector clean = *resolved(withGeometry(twoPanels)).detector;
        for (const QByteArray& variant :
             asSaved(twoPanels) + QByteArrayList{QByteArray(twoPanels).replace(" = ", "\t=\t"),
                                                 QByteArray(twoPanels).replace(" = ", "=")}) {
            const Detector read = *resolved(withGeometry(variant)).detector;
            QVERIFY2(read.panels == clean.panels && read.badRegions == clean.badRegions, variant);
        }
    }

    void badGeometriesAreExplained()
    {
        for (const auto& [good, bad, message] : std::vector<std::tuple<const char*, const char*, const char*>>{
                 {"corner_y = -10.5", "corner_y = -10,5", "a.geom:17: corner_y is \"-10,5\""},
                 {"80 mm", "80 inches", "a.geom:3:"},
                 {"left/fs = x", "", "a.geom:11: left lacks fs"},
                 {"left/fs = x", "left/fs = 0.5y", "parallel"},
                 {"left/fs = x", "left/fs = right", "a.geom:18:"},
                 {"left/dim1 = 1", "left/dim1 = 0", "the same pixels"},
                 {"max_fs = 29", "max_fs = 999999999", "2³⁰"},
                 {"panel = left", "panel = middle", "no panel"},
                 {"res = 5000", "res 5000", "a.geom:4:"},
                 {"9.5 keV", "/beam/energy", "beam.energy_ev"}})
            VERIFY_CONTAINS(refusal([&, from = good, to = bad] {
                                resolved(withGeometry(QByteArray(twoPanels).replace(from, to)));
                            }),
                            message);
    }

    void aPanelOrItsRimCanBeLeftOut()
    {
        const auto masked = [](const QByteArray& line) {
            const QByteArray sound = QByteArray(twoPanels).first(QByteArray(twoPanels).indexOf("bad_wire"));
            const Detector detector = readGeometry(writeFile("left-out.geom", sound + line)).detector;
            return std::ranges::count(detector.toData<uint8_t>(detector.mask(), 0), 1);
        };
        QCOMPARE(masked("left/no_index = 0"), 0);
        QCOMPARE(masked("left/no_index = true"), 30 * 20);
        QCOMPARE(masked("right/mask_edge_pixels = 2"), 20 * 30 - 16 * 26);
    }

    void anExportedGeometryGivesTheSameData()
    {
        Scene arm = smallScene();
        arm.physics.beam.bandwidth = 0.0;
        arm.physics.detector.twoThetaDeg = 130.0;
        arm.physics.detector.pixelMm = {0.3, 0.2};
        for (const Scene& scene : {withGeometry(twoPanels), arm}) {
            const Rendered original = render(scene);
            const Rendered again = render(withGeometry(
                geometryText(*original.experiment().detector, original.experiment().nominalEnergyEv).toUtf8()));
            QCOMPARE(again.experiment().detector->layout.shape, original.experiment().detector->layout.shape);
            QCOMPARE_LT(rootError(again.data, original.data), 1e-4);
        }
    }

    void presetsHaveTheMakersFormats()
    {
        const std::map<QString, std::vector<size_t>> formats{{"pilatus3-300k", {619, 487}},
                                                             {"pilatus3-6m", {2527, 2463}},
                                                             {"eiger2-4m", {2162, 2068}},
                                                             {"eiger2-16m", {4362, 4148}},
                                                             {"jungfrau-4m", {2164, 2068}}};
        for (const auto& [name, shape] : formats)
            QCOMPARE(presetGeometry("builtin:" + name).detector.layout.shape, shape);
        QCOMPARE(std::ranges::count(presetGeometry("builtin:pilatus3-1m").detector.mask(), 0), 10 * 487 * 195);
        for (const auto& [title, name] : parameter("detector.geometry").builtins)
            QVERIFY(!presetGeometry(name).detector.panels.empty());
    }

    void theArmSwingsTowardsX()
    {
        Scene scene = smallScene();
        scene.physics.detector = {.pixels = {2, 2}, .distanceMm = 50.0, .twoThetaDeg = 90.0};
        const Experiment experiment = resolved(scene);
        QVERIFY(experiment.detector->panels[0].at(1, 1).isApprox(Vector3(50, 0, 0)));
        QCOMPARE(Canvas(*experiment.detector).size, PixelSize(2, 2));
    }

    /// Seen from the sample with +y up, +x is to the left.
    void thePictureIsAsSeenFromTheSample()
    {
        Scene scene = smallScene();
        scene.physics.detector.panels = {{4, 3, 2, 1, 100, 1, 0, 0, 0, 1, 0}, {2, 5, -1, -1, 100, 0, -1, 0, -1, 0, 0}};
        Resolver resolver;
        Renderer renderer(testDevice(), resolver);
        renderer.render(Request(scene));
        const std::vector<float> image = renderer.readImage();
        const Picture picture = renderer.readPicture();
        QCOMPARE(picture.info.size, PixelSize(12, 7));
        QCOMPARE(picture.values[0], image[2 * 4 + 3]);
        QCOMPARE(picture.values[6 * 12 + 11], image[panelAlignment + 4 * 2 + 1]);
        QCOMPARE(std::ranges::count(picture.values, noPanel), 12 * 7 - 22);
    }

    void theScatteringRangeBoundsEveryPixel()
    {
        Random random(10);
        for (int i = 0; i < 200; ++i) {
            const Detector detector{.panels = {{.width = 40,
                                                .height = 30,
                                                .cornerMm = 30.0 * random.direction(),
                                                .fastMm = random.direction(),
                                                .slowMm = random.direction()}}};
            const auto [least, greatest] = detector.scatteringRange();
            for (int j = 0; j < 200; ++j) {
                const double chord = (detector.panels[0].at(random.uniform(0, 40), random.uniform(0, 30)).normalized() -
                                      Vector3::UnitZ())
                                         .norm();
                QVERIFY(chord >= least - 1e-9 && chord <= greatest + 1e-9);
            }
        }
    }
};

const bool enrolledDetector = enroll<TestDetector>("detector");

} // namespace
} // namespace fringelight

#include "test_detector.moc"
