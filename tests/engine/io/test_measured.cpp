#include "engine/studies/readout.h"
#include "tests/support/measured.h"

namespace fringelight {
namespace {

/// Some pixels near the corners and in the middle of the small scene's 50 × 38, none of them mirroring another.
const std::set<size_t> markedPixels{0, 7 * 50 + 3, 7 * 50 + 4, 19 * 50 + 25, 36 * 50 + 48};

QString readoutOfPixel(const Findings& findings, size_t pixel)
{
    const Experiment& experiment = *findings.frame.experiment;
    const std::div_t place = std::div(int(pixel), 50);
    return readout(experiment, experiment.canvas->pointOn(0, {place.rem + 0.5, place.quot + 0.5}), nullptr,
                   findings.measured.get());
}

class TestMeasured : public QObject {
    Q_OBJECT

private slots:
    void deadPixelsAreMasked_data()
    {
        QTest::addColumn<hid_t>("type");
        QTest::addColumn<double>("value");
        QTest::addColumn<int>("maskBits");
        QTest::newRow("NaN") << H5T_NATIVE_FLOAT << double(NAN) << 0;
        QTest::newRow("infinity") << H5T_NATIVE_DOUBLE << HUGE_VAL << 0;
        QTest::newRow("the largest uint16") << H5T_NATIVE_UINT16 << 65'535.0 << 0;
        QTest::newRow("the largest uint32") << H5T_NATIVE_UINT32 << 4'294'967'295.0 << 0;
        QTest::newRow("dead in the file's mask") << H5T_NATIVE_INT32 << 0.0 << 2;
        QTest::newRow("noisy in the file's mask") << H5T_NATIVE_FLOAT << 9000.0 << 16;
    }

    void deadPixelsAreMasked()
    {
        QFETCH(const hid_t, type);
        QFETCH(const double, value);
        QFETCH(const int, maskBits);
        Scene scene = smallScene();
        Image image = flatImage(scene, 40.0);
        std::vector<int32_t> mask(maskBits != 0 ? image.size() : 0);
        for (const size_t pixel : markedPixels) {
            image[pixel] = value;
            if (maskBits != 0)
                mask[pixel] = maskBits;
        }
        scene.look.measured = {.file = writeFile("dead.h5", measuredFile(scene, image, type, mask)), .gain = 2.0};

        const Findings findings = studied(scene, {radialSubject});

        QCOMPARE(findings.problem, "");
        const auto radial = found<Curve>(findings, radialSubject);
        QCOMPARE_GT(radial.x.size(), size_t(20));
        for (size_t ring = 1; ring + 1 < radial.x.size(); ++ring) // the two ends have next to no pixels
            QCOMPARE(radial.traces.at(1).y[ring], 20.0);
        for (size_t pixel = 0; pixel < image.size(); ++pixel)
            VERIFY_CONTAINS(readoutOfPixel(findings, pixel), markedPixels.contains(pixel) ? "masked" : " 20 measured");
    }

    void otherValuesAreData_data()
    {
        QTest::addColumn<hid_t>("type");
        QTest::addColumn<double>("value");
        QTest::newRow("a negative float") << H5T_NATIVE_FLOAT << -3.5;
        QTest::newRow("a negative integer") << H5T_NATIVE_INT32 << -1.0;
        QTest::newRow("just below the largest uint16") << H5T_NATIVE_UINT16 << 65'534.0;
        QTest::newRow("the largest uint16 in a uint32") << H5T_NATIVE_UINT32 << 65'535.0;
        QTest::newRow("the largest uint8") << H5T_NATIVE_UINT8 << 255.0;
    }

    void otherValuesAreData()
    {
        QFETCH(const hid_t, type);
        QFETCH(const double, value);
        Scene scene = smallScene();
        const Image image = flatImage(scene, value);
        const std::vector<int32_t> virtualPixels(image.size(), INT32_MIN); // bit 31 of NXmx's mask is no fault
        scene.look.measured.file = writeFile("alive.h5", measuredFile(scene, image, type, virtualPixels));

        const Findings findings = studied(scene, {radialSubject});

        QCOMPARE(found<Curve>(findings, radialSubject).traces.at(1).y.at(10), value);
        VERIFY_CONTAINS(readoutOfPixel(findings, 0).replace(u'−', '-'), QString::number(value) + " measured");
    }
};

const bool enrolledMeasured = enroll<TestMeasured>("measured");

} // namespace
} // namespace fringelight

#include "test_measured.moc"
