#include "engine/io/hdf5.h"
#include "engine/pipeline/export.h"
#include "engine/pipeline/opening.h"
#include "tests/support/imagefiles.h"

namespace fringelight {
namespace {

Detector sampleDetector()
{
    return detectorOf({.pixels = {7, 5}, .pixelMm = {0.172, 0.172}, .distanceMm = 250.0, .beamCenterPx = {{2.5, 4.0}}});
}

std::vector<int32_t> countsIn(const QString& path, int frame = 0)
{
    const std::vector<float> photons = readMeasured({.file = path, .frame = frame}, sampleDetector()).photons;
    return {photons.begin(), photons.begin() + 35};
}

bool isSampleGeometry(const Geometry& geometry)
{
    const Panel& panel = geometry.detector.panels.front();
    return panel.width == 7 && panel.height == 5 &&
           panel.toLab().isApprox(sampleDetector().panels.front().toLab(), 1e-9) &&
           std::abs(geometry.energyEv.value_or(0.0) - 12398.41984) < 1e-4;
}

void exportTo(const Scene& scene, const QString& path)
{
    Export task(scene, {path}, {});
    task.prepare(Resolver());
    while (!task.step(testDevice())) {
    }
}

Opened dropped(const QStringList& paths, const Scene& current = smallScene())
{
    Resolver resolver;
    return openFiles(paths, {}, current, resolver);
}

class TestImages : public QObject {
    Q_OBJECT

private slots:
    void eachFormatGivesItsPixelsInTheirOrder_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        for (const auto& [name, bytes] : sampleImages())
            QTest::newRow(qPrintable(name)) << bytes;
    }

    void eachFormatGivesItsPixelsInTheirOrder()
    {
        QFETCH(const QByteArray, bytes);
        QCOMPARE(countsIn(writeFile("image", bytes)), sampleCounts());
        if (!bytes.startsWith("\x89PNG"))
            QCOMPARE(countsIn(writeFile("image.gz", gzipped(bytes))), sampleCounts());
        VERIFY_CONTAINS(refusal([&] { countsIn(writeFile("short", bytes.chopped(24))); }), "cut short");
        VERIFY_CONTAINS(
            refusal([&] { readMeasured({.file = writeFile("image", bytes)}, *resolved(smallScene()).detector); }),
            "7 × 5");
    }

    void aHugeImageIsRefusedFromItsHeader()
    {
        for (const QByteArray& bytes :
             {sampleCbf().replace("Dimension: 7", "Dimension: 700000000"),
              sampleImages()["SMV"].replace("SIZE1=7", "SIZE1=700000000"), npyBytes({}, "90000, 90000")})
            VERIFY_CONTAINS(refusal([&] { readImageFacts(writeFile("huge", bytes)); }), "the limit is 268 million");
    }

    void framesRunThroughAFileOrThroughNumberedOnes()
    {
        std::vector<float> stack(70, 1.0F);
        std::fill_n(&stack[35], 35, 2.0F);
        const QString path = writeFile("stack.npy", npyBytes(stack, "2, 5, 7"));
        QCOMPARE(countsIn(path, 1).front(), 2);
        VERIFY_CONTAINS(refusal([&] { countsIn(path, 2); }), "2 frame(s)");
        for (int number = 98; number <= 102; ++number)
            writeFile(QStringLiteral("run7_%1.npy").arg(number, 3, 10, QChar('0')),
                      npyBytes(std::vector(35, float(number)), "5, 7"));
        QCOMPARE(countsIn(scratchPath("run7_098.npy"), 3).front(), 101);
        QCOMPARE(readMeasured({.file = scratchPath("run7_098.npy")}, sampleDetector()).frames, 5);
    }

    void aMasterFileLeadsToItsDataFiles()
    {
        {
            const hdf5::Node master = hdf5::Node::create(scratchPath("run_master.h5"));
            const hdf5::Node entry = master.group("entry", "NXentry");
            entry.group("instrument", "NXinstrument")
                .group("detector", "NXdetector")
                .array("flatfield", std::vector(35, 1.0F), {5, 7});
            const hdf5::Node data = entry.group("data", "NXdata");
            for (const int part : {1, 2, 3}) {
                const QByteArray name = "data_00000" + QByteArray::number(part);
                hdf5::check(
                    H5Lcreate_external("run_" + name + ".h5", "/data", data.id(), name, H5P_DEFAULT, H5P_DEFAULT));
                if (part < 3)
                    hdf5::Node::create(scratchPath("run_" + name + ".h5"))
                        .array("data", std::vector(70, 10 * part), {2, 5, 7});
            }
        }
        QCOMPARE(countsIn(scratchPath("run_master.h5"), 2).front(), 20);
        QCOMPARE(readMeasured({.file = scratchPath("run_master.h5")}, sampleDetector()).frames, 4);
        VERIFY_CONTAINS(refusal([&] { countsIn(scratchPath("run_master.h5"), 4); }),
                        "run_data_000003.h5, which is missing");
    }

    void everyProgramsGeometryIsTheSameDetector()
    {
        std::map<QString, QByteArray> files = sampleGeometries();
        for (const auto& [name, clean] : files)
            for (const QByteArray& bytes : asSaved(clean))
                if (name != "expt" || bytes.simplified().replace(" ", "").endsWith(
                                          clean.simplified().replace(" ", ""))) // JSON minds case
                    QVERIFY2(isSampleGeometry(readGeometry(writeFile("geometry", bytes))), bytes);
        for (const QString name : {"CBF", "SMV"})
            QVERIFY2(isSampleGeometry(readGeometry(writeFile("geometry", sampleImages()[name]))), qPrintable(name));
    }

    void everyProgramsCrystalIsTheSame()
    {
        for (const QByteArray& bytes : {sampleGeometries()["XPARM"], sampleGeometries()["expt"], sampleStream()}) {
            Scene scene = smallScene();
            crystalIn(scene).cell.reset();
            scene.physics.orientation = {.file = writeFile("indexed", bytes)};
            QVERIFY2(resolved(scene).latticeInLab().isApprox(Matrix3{{0, 10, 0}, {0, 0, 20}, {30, 0, 0}}, 1e-6), bytes);
            scene.physics.orientation.entry = 1;
            VERIFY_CONTAINS(refusal([&] { resolved(scene); }), "1 crystal");
        }
    }

    void aDroppedImageBringsItsExperiment()
    {
        Scene example = smallScene();
        example.look.title = "An example";
        const Opened opened = dropped({writeFile("still.cbf", sampleCbf())}, example);
        const Physics& physics = opened.scene.physics;
        QVERIFY(opened.warnings.isEmpty() && physics.detector.sensor == SensorMaterial::Silicon);
        QCOMPARE(physics.goniometer, (Goniometer{{-1.0, 0.0, 0.0}, 12.0, 0.25}));
        QCOMPARE(physics.beam.polarization, 0.98);
        QCOMPARE(resolved(opened.scene).path.sensor.value_or(Sensor()).thicknessMm, 0.32);
        QCOMPARE(total(render(opened.scene).data), 0.0); // no crystal is made up

        const Scene withCrystal = dropped({writeFile("small.pdb", smallPdb())}, opened.scene).scene;
        QVERIFY(withCrystal.physics.detector == physics.detector && withCrystal.physics.beam == physics.beam &&
                withCrystal.offers().rays);
        QCOMPARE(withCrystal.look.measured, opened.scene.look.measured);

        const Scene indexed =
            dropped({writeFile("indexed.expt", sampleGeometries()["expt"]), writeFile("bare.tif", sampleTiff())},
                    example)
                .scene;
        QVERIFY(resolved(indexed).latticeInLab().isApprox(Matrix3{{0, 10, 0}, {0, 0, 20}, {30, 0, 0}}));
        VERIFY_CONTAINS(dropped({scratchPath("bare.tif")}).warnings.join(' '), "does not say how it was taken");
    }

    void ourCbfReadsBackWhole()
    {
        const Scene scene =
            with(smallScene(),
                 {"exposure.noise=true", "beam.fluence_per_m2=1e28", "detector.beam_stop_mm=0.5", "series.frames=2",
                  "series.orientation=scan", "goniometer.range_deg=0.5", "goniometer.start_deg=10", "view.frame=1"});
        exportTo(scene, scratchPath("ours_###.cbf"));
        const Rendered second = render(scene);
        const Detector& detector = *second.experiment().detector;
        const MeasuredImage image = readMeasured({.file = scratchPath("ours_001.cbf"), .frame = 1}, detector);
        QCOMPARE(Image(image.photons.begin(), image.photons.begin() + std::ssize(second.data)), second.data);
        QCOMPARE(image.mask, detector.mask());
        const Geometry geometry = readGeometry(scratchPath("ours_002.cbf"));
        QVERIFY(geometry.detector.panels.front().toLab().isApprox(detector.panels.front().toLab(), 1e-6));
        QVERIFY(geometry.goniometer.value_or(Goniometer()).middle().isApprox(second.experiment().goniometer.middle()));
        QVERIFY(!geometry.sensor);
        const Scene single = with(scene, {"series.frames=1"});
        exportTo(single, scratchPath("single.cbf"));
        const Goniometer stated = readGeometry(scratchPath("single.cbf")).goniometer.value_or(Goniometer());
        QVERIFY(stated.axis[0] < 0.0 && stated.rangeDeg > 0.0 &&
                stated.middle().isApprox(single.physics.goniometer.middle()));
        VERIFY_CONTAINS(refusal([&] { exportTo(scene, scratchPath("one.cbf")); }), "####");
        VERIFY_CONTAINS(
            refusal([&] { exportTo(with(smallScene(), {"detector.two_theta_deg=20"}), scratchPath("swung.cbf")); }),
            "faces the beam");
    }
};

const bool enrolledImages = enroll<TestImages>("images");

} // namespace
} // namespace fringelight

#include "test_images.moc"
