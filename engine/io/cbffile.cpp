// CBF as detectors write it: one frame, plain or in byte offsets, under a PILATUS's comments.
#include "engine/io/cbffile.h"

#include "engine/base/units.h"
#include "engine/io/imagefile.h"

#include <QRegularExpression>
#include <QtEndian>

namespace fringelight {
namespace {

const QByteArray cbfMarker("\x0c\x1a\x04\xd5");

/// Each pixel is the one before plus a byte. The least value of a size says that one twice as long follows.
std::vector<float> unpackOffsets(const InputFile& file, QByteArrayView packed, size_t count)
{
    std::vector<float> pixels;
    pixels.reserve(alignedLength(count));
    pixels.resize(count);
    const char* next = packed.begin();
    const auto take = [&]<typename T>(T /*type*/) {
        if (packed.end() - next < qsizetype(sizeof(T)))
            file.refuse(0, "it is cut short, in the middle of its pixels; copy it again");
        return qFromLittleEndian<T>(std::exchange(next, next + sizeof(T)));
    };
    uint32_t value = 0; // it wraps, as the writer's did
    for (float& pixel : pixels) {
        int64_t step = take(quint8());
        step -= step > INT8_MAX ? 256 : 0;
        if (step == INT8_MIN) {
            step = take(qint16());
            if (step == INT16_MIN) {
                step = take(qint32());
                step = step == INT32_MIN ? take(qint64()) : step;
            }
        }
        value += uint32_t(step);
        pixel = float(int32_t(value));
    }
    return pixels;
}

QByteArray packOffsets(const std::vector<int32_t>& pixels)
{
    QByteArray packed;
    const auto put = [&](auto number) {
        const auto stored = qToLittleEndian(number);
        packed.append(reinterpret_cast<const char*>(&stored), sizeof(stored));
    };
    for (int64_t before = 0; const int32_t pixel : pixels) {
        const int64_t step = pixel - std::exchange(before, pixel);
        put(qint8(std::abs(step) <= INT8_MAX ? step : INT8_MIN));
        if (std::abs(step) > INT8_MAX)
            put(qint16(std::abs(step) <= INT16_MAX ? step : INT16_MIN));
        if (std::abs(step) > INT16_MAX)
            put(qint32(step));
    }
    return packed;
}

} // namespace

ImageFile openCbf(InputFile& file)
{
    const qsizetype marker = file.bytes().indexOf(cbfMarker);
    if (marker < 0)
        file.refuse(0, "it holds no binary image, or is cut short; give a CBF as the detector wrote it");
    const QString text = QString::fromLatin1(file.bytes().left(marker));
    const auto field = [&](const QString& name) {
        return QRegularExpression("(?im)^" + name + R"(:\s*"?([^"\r\n]*))").match(text).captured(1).trimmed().toLower();
    };
    const auto number = [&](const QString& name) { return toNumber(field(name)).value_or(0.0); };
    ImageHeader header{
        checkedSides(file, number("X-Binary-Size-Fastest-Dimension"), number("X-Binary-Size-Second-Dimension"))};
    readPilatusHeader(text, header);
    const qsizetype start = marker + cbfMarker.size();
    ImageFile image{header};
    if (text.contains("x-CBF_BYTE_OFFSET", Qt::CaseInsensitive)) {
        const size_t count = size_t(header.pixels[0]) * header.pixels[1];
        if (std::cmp_greater(count, file.bytes().size() - start))
            file.refuse(0, "it is cut short, in the middle of its pixels; copy it again");
        image.read = [=, &file](int /*frame*/) {
            return unpackOffsets(file, QByteArrayView(file.bytes()).sliced(start), count);
        };
    } else if (!text.contains(QRegularExpression(R"((?i)conversions\s*=\s*"?x-CBF_(?!NONE))"))) {
        const QString type = field("X-Binary-Element-Type");
        const PixelType::Kind kind = type.contains("unsigned") ? PixelType::Unsigned : PixelType::Signed;
        image = plainFrames(file, header, double(start),
                            {type.contains("real") ? PixelType::Float : kind,
                             type.section('-', 0, 0).section(' ', -1).toInt() / 8,
                             field("X-Binary-Element-Byte-Order").startsWith("big")});
    } else {
        file.refuse(0, "its pixels are packed in a way that Fringelight does not read; convert it to byte offsets, as "
                       "with cif2cbf -c byte_offset");
    }
    image.read = [stored = image.read](int frame) {
        std::vector<float> pixels = stored(frame);
        std::ranges::replace_if(pixels, [](float value) { return value < 0.0F; }, NAN);
        return pixels;
    };
    return image;
}

bool turnsAgainstCbf(const Scene& scene)
{
    return scene.series.frames > 1 && isScan(scene) && scene.physics.goniometer.axis[0] > 0.0;
}

QByteArray cbfBytes(const Instrument& instrument, const Goniometer& goniometer, const std::vector<int32_t>& counts)
{
    const std::vector<Panel>& panels = instrument.detector->panels;
    const Panel& panel = panels.front();
    const std::optional<Vector2> center = panel.meet(Vector3::UnitZ());
    if (panels.size() > 1 || !center || !panel.fastMm.normalized().isApprox(-Vector3::UnitX(), 1e-6) ||
        !panel.slowMm.normalized().isApprox(-Vector3::UnitY(), 1e-6))
        throw KeyError("detector.geometry",
                       "a CBF's header describes one flat panel that faces the beam; give such a detector, "
                       "or write .h5 with .expt");
    // Readers take the axis to run along the rows, to the right, and want rising angles. One frame about the opposite
    // axis is the same as its reverse about theirs.
    const double sense = -goniometer.direction().x();
    const bool isReversed = sense < 0.0 && !turnsAgainstCbf(instrument.scene);
    const double startDeg = isReversed ? -goniometer.startDeg - goniometer.rangeDeg : goniometer.startDeg;
    const bool isTurned = goniometer.rangeDeg != 0.0 || goniometer.startDeg != 0.0;
    if (isTurned && std::abs(sense) < 1.0 - 1e-9)
        throw KeyError(
            "goniometer.axis",
            "a CBF's header has its axis along the detector's rows; give [-1, 0, 0], or write .h5 with .expt");
    const Sensor sensor = instrument.sensor.value_or(Sensor{SensorMaterial::Silicon, 0.001});
    const auto fixed = [](double number, int decimals) { return QString::number(number + 0.0, 'f', decimals); };
    const Beam& beam = instrument.scene.physics.beam;
    const QByteArray packed = packOffsets(counts);
    const QStringList lines{
        QStringLiteral("###CBF: VERSION 1.5, Fringelight ") + FRINGELIGHT_VERSION,
        "",
        "data_simulated",
        "",
        R"(_array_data.header_convention "PILATUS_1.2")",
        "_array_data.header_contents",
        ";",
        "# Detector: simulated, S/N 0",
        "# 2000-01-01T00:00:00.000",
        "# Pixel_size " + numberText(roundedTo(umPerMm * panel.fastMm.norm(), 9)) + "e-6 m x " +
            numberText(roundedTo(umPerMm * panel.slowMm.norm(), 9)) + "e-6 m",
        (sensor.material == SensorMaterial::Silicon ? "# Silicon" : "# CdTe") +
            (" sensor, thickness " + fixed(sensor.thicknessMm / 1e3, 6)) + " m",
        "# Exposure_time 1.0 s",
        "# Exposure_period 1.0 s",
        "# Count_cutoff " + fixed(std::min(instrument.scene.exposure.saturationPhotons.value_or(2e9), 2e9), 0) +
            " counts",
        "# Wavelength " + fixed(1.0 / instrument.spectrum.meanK(), 8) + " A",
        "# Detector_distance " + fixed(panel.cornerMm.z() / 1e3, 8) + " m",
        "# Beam_xy (" + fixed(center->x(), 4) + ", " + fixed(center->y(), 4) + ") pixels",
        "# Start_angle " + fixed(startDeg, 6) + " deg.",
        "# Angle_increment " + fixed(goniometer.rangeDeg, 6) + " deg.",
        "# Polarization " +
            fixed((1.0 + beam.degreeOfPolarization() * std::cos(2.0 * beam.polarizationAngleDeg * degree)) / 2.0, 4),
        turnsAgainstCbf(instrument.scene) ? "# Oscillation_axis X, CCW" : "# Oscillation_axis X, CW",
        ";",
        "",
        "_array_data.data",
        ";",
        "--CIF-BINARY-FORMAT-SECTION--",
        "Content-Type: application/octet-stream;",
        R"(     conversions="x-CBF_BYTE_OFFSET")",
        "Content-Transfer-Encoding: BINARY",
        "X-Binary-Size: " + QString::number(packed.size()),
        "X-Binary-ID: 1",
        R"(X-Binary-Element-Type: "signed 32-bit integer")",
        "X-Binary-Element-Byte-Order: LITTLE_ENDIAN",
        "X-Binary-Number-of-Elements: " + QString::number(counts.size()),
        "X-Binary-Size-Fastest-Dimension: " + QString::number(panel.width),
        "X-Binary-Size-Second-Dimension: " + QString::number(panel.height),
        "X-Binary-Size-Padding: 0",
        "",
        ""};
    return lines.join("\r\n").toUtf8() + cbfMarker + packed + "\r\n--CIF-BINARY-FORMAT-SECTION----\r\n;\r\n";
}

} // namespace fringelight
