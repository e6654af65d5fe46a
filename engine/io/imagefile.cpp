#include "engine/io/imagefile.h"

#include "engine/base/units.h"

#include <QFloat16>
#include <QRegularExpression>
#include <QtEndian>

namespace fringelight {
namespace {

template <typename T>
void decodeAs(const char* stored, bool bigEndian, std::span<float> pixels)
{
    for (float& pixel : pixels) {
        const T value = bigEndian ? qFromBigEndian<T>(stored) : qFromLittleEndian<T>(stored);
        pixel = std::is_unsigned_v<T> && sizeof(T) > 1 && value == std::numeric_limits<T>::max() ? NAN : float(value);
        if constexpr (std::is_same_v<T, double>)
            pixel = std::isfinite(value) ? float(std::clamp(value, -1e38, 1e38)) : NAN;
        stored += sizeof(T);
    }
}

} // namespace

void decodePixels(const char* stored, PixelType type, std::span<float> pixels)
{
    using Decoder = void (*)(const char*, bool, std::span<float>);
    static const std::array<std::map<int, Decoder>, 3> decoders{
        {{{1, decodeAs<quint8>}, {2, decodeAs<quint16>}, {4, decodeAs<quint32>}, {8, decodeAs<quint64>}},
         {{1, decodeAs<qint8>}, {2, decodeAs<qint16>}, {4, decodeAs<qint32>}, {8, decodeAs<qint64>}},
         {{2, decodeAs<qfloat16>}, {4, decodeAs<float>}, {8, decodeAs<double>}}}};
    if (!decoders[type.kind].contains(type.bytes))
        throw Error(withNumbers("its pixels have %1 bytes each; give 1, 2, 4 or 8", type.bytes));
    decoders[type.kind].at(type.bytes)(stored, type.bigEndian, pixels);
}

std::array<int, 2> checkedSides(const InputFile& file, double width, double height)
{
    constexpr double mostImagePixels = 1 << 28;
    if (!(width >= 1.0 && height >= 1.0))
        file.refuse(0, "its header does not give the image's width and height; the file may be damaged");
    if (width * height > mostImagePixels)
        file.refuse(0, withNumbers("it claims %1 × %2 pixels, and the limit is 268 million; the file may be damaged",
                                   width, height));
    return {int(width), int(height)};
}

ImageFile plainFrames(InputFile& file, const ImageHeader& header, double offset, PixelType type, double frames)
{
    const size_t count = size_t(header.pixels[0]) * header.pixels[1];
    const double needed = offset + frames * double(count) * type.bytes;
    if (!(offset >= 0.0 && frames >= 1.0 && type.bytes >= 1 && needed <= double(file.bytes().size())))
        file.refuse(0, withNumbers("it is cut short: its header promises %1 bytes, and it has %2; copy it again",
                                   needed, file.bytes().size()));
    return {header, int(frames), [=, &file](int frame) {
                std::vector<float> pixels(count);
                decodePixels(file.bytes().constData() + size_t(offset) + size_t(frame) * count * type.bytes, type,
                             pixels);
                return pixels;
            }};
}

void readPilatusHeader(const QString& text, ImageHeader& header)
{
    const auto numbersAfter = [&](const QString& name) {
        static const QRegularExpression number(R"([-+]?\d+\.?\d*(e[-+]?\d+)?)",
                                               QRegularExpression::CaseInsensitiveOption);
        std::vector<double> numbers;
        const QString rest = QRegularExpression("(?im)^#\\s*" + name + R"(\b([^\r\n]*))").match(text).captured(1);
        for (const QRegularExpressionMatch& match : number.globalMatch(rest))
            numbers.push_back(toNumber(match.captured()).value_or(0.0));
        return numbers;
    };
    const auto first = [&](const QString& name) {
        const std::vector<double> numbers = numbersAfter(name);
        return numbers.empty() ? 0.0 : numbers.front();
    };
    constexpr double mmPerM = 1e3;
    if (const std::vector<double> size = numbersAfter("Pixel_size"); size.size() == 2)
        header.pixelMm = {mmPerM * size[0], mmPerM * size[1]};
    if (const std::vector<double> center = numbersAfter("Beam_xy"); center.size() == 2)
        header.beamCenterPx = {center[0], center[1]};
    header.distanceMm = mmPerM * first("Detector_distance");
    header.wavelengthAngstrom = first("Wavelength");
    header.twoThetaDeg = first("Detector_2theta");
    for (const auto& [name, material] :
         {std::pair{"Silicon", SensorMaterial::Silicon}, {"CdTe", SensorMaterial::CadmiumTelluride}})
        if (const double thickness = first(name + QStringLiteral(" sensor"));
            thickness > 2e-6) // thinner stands for none
            header.sensor = {material, mmPerM * thickness};
    if (const double fraction = first("Polarization"); fraction > 0.0 && fraction <= 1.0) // in the horizontal plane
        header.polarization = roundedTo(2.0 * fraction - 1.0, 4);
    const bool isUpright = text.contains(QRegularExpression("(?im)Oscillation_axis.*SLOW"));
    const double sense = text.contains(QRegularExpression("(?im)Oscillation_axis.*CCW")) ? 1.0 : -1.0;
    header.goniometer = {isUpright ? std::array{0.0, -1.0, 0.0} : std::array{sense, 0.0, 0.0}, first("Start_angle"),
                         first("Angle_increment")};
}

std::optional<Geometry> geometryOf(const ImageHeader& header)
{
    const auto isLength = [](double mm) { return mm > 1e-6 && mm < 1e7; };
    const std::array pixelMm = header.pixelMm.value_or(std::array{0.0, 0.0});
    if (!std::ranges::all_of(pixelMm, isLength))
        return std::nullopt;
    DetectorSettings settings{.pixels = header.pixels, .pixelMm = pixelMm, .beamCenterPx = header.beamCenterPx};
    if (!std::ranges::all_of(settings.beamCenter(), [](double px) { return std::abs(px) < 1e7; }) ||
        settings.beamCenter() == std::array{0.0, 0.0})
        settings.beamCenterPx.reset(); // as a detector writes it that has not been told
    Geometry geometry{.hasDistance = isLength(header.distanceMm.value_or(0.0)),
                      .sensor = header.sensor,
                      .goniometer = header.goniometer,
                      .polarization = header.polarization};
    if (geometry.hasDistance)
        settings.distanceMm = header.distanceMm;
    geometry.detector = detectorOf(settings);
    if (geometry.hasDistance && std::abs(header.twoThetaDeg) <= 180.0) {
        const Vector3 axis = header.goniometer.value_or(Goniometer{{-1.0, 0.0, 0.0}}).direction(); // the arm shares it
        geometry.detector.panels.front().turn(turnBy(header.twoThetaDeg * degree * axis).matrix());
    }
    if (const double wavelength = header.wavelengthAngstrom.value_or(0.0); wavelength >= 0.001 && wavelength <= 1e6)
        geometry.energyEv = evAngstrom / wavelength;
    return geometry;
}

} // namespace fringelight
