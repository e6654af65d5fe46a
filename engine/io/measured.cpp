// A frame of a measured image, laid out as a detector has its images.
#include "engine/io/hdf5.h"
#include "engine/io/imagefile.h"

#include <QDir>
#include <QRegularExpression>

namespace fringelight {
namespace {

/// The file whose number is so much higher; empty if the name has none.
QString numberedAfter(const QString& path, int step)
{
    const QRegularExpressionMatch number = QRegularExpression(R"(\d{1,9}(?=(\.[A-Za-z]\w*)*$))").match(path);
    return number.hasMatch() ? QString(path).replace(number.capturedStart(), number.capturedLength(),
                                                     QString::number(number.captured().toLongLong() + step)
                                                         .rightJustified(number.capturedLength(), '0'))
                             : QString();
}

/// With the file itself.
int numberedFrom(const QString& path)
{
    int last = 0;
    for (int step = 1 << 20; step > 0; step /= 2) // they are taken to have no gaps
        if (QFileInfo::exists(numberedAfter(path, last + step)) &&
            QFileInfo::exists(numberedAfter(path, last + (step + 1) / 2)))
            last += step;
    return last + 1;
}

/// An image that is larger than a geometry's panels is cut to them.
StoredFrame readPlainFrame(const Measured& measured, const Detector& detector)
{
    InputFile file(measured.file);
    const ImageFile image = openImage(file);
    if (measured.frame >= image.frames) {
        const QString next = image.frames == 1 ? numberedAfter(measured.file, measured.frame) : QString();
        if (!QFileInfo::exists(next))
            throw KeyError("measured.frame",
                           withNumbers("the file has %1 frame(s)", image.frames) +
                               (next.isEmpty() ? "" : ", and there is no " + QFileInfo(next).fileName()) +
                               "; give a lower number");
        return {readPlainFrame({.file = next}, detector).values,
                std::max(numberedFrom(measured.file), measured.frame + 1)};
    }
    const auto [width, height] = image.header.pixels;
    const std::vector<size_t>& shape = detector.layout.shape;
    const size_t columns = shape.back();
    const size_t rows = detector.layout.count() / columns;
    const bool isLarger = !detector.layout.path.isEmpty() && std::cmp_greater_equal(width, columns) &&
                          std::cmp_greater_equal(height, rows);
    if (!isLarger && (std::cmp_not_equal(width, columns) || std::cmp_not_equal(height, rows)))
        file.refuse(0, withNumbers("it has %1 × %2 pixels, and the detector %3 × %4; give it as detector.geometry too, "
                                   "or set detector.pixels",
                                   width, height, columns, rows));
    std::vector<float> pixels;
    try {
        pixels = image.read(measured.frame);
    } catch (const InputError&) {
        throw;
    } catch (const Error& error) {
        file.refuse(0, error.what());
    }
    for (size_t row = 1; row < rows && std::cmp_greater(width, columns); ++row)
        std::copy_n(&pixels[row * width], columns, &pixels[row * columns]);
    return {std::move(pixels), image.frames > 1 ? image.frames : numberedFrom(measured.file)};
}

} // namespace

MeasuredImage readMeasured(const Measured& measured, const Detector& detector)
{
    constexpr double mostPhotons = 1e37; // so that none is taken for a mark of a Picture
    const bool isHdf5 = QFileInfo(measured.file).isFile() && hdf5::Node::isHdf5(measured.file);
    auto [data, frames] = isHdf5 ? readHdf5Frame(measured, detector.layout) : readPlainFrame(measured, detector);
    const size_t length = detector.imageStarts().back();
    MeasuredImage image{.mask = std::vector<uint8_t>(length), .frames = frames};
    const Panel& first = detector.panels.front();
    if (detector.panels.size() == 1 && detector.layout.fastAxis > detector.layout.slowAxis &&
        first.pixelCount() == detector.layout.count()) {
        image.photons = std::move(data); // which saves a large frame's memory
        image.photons.resize(first.pixelCount());
        image.photons.resize(length, NAN);
    } else {
        image.photons.assign(length, NAN);
        detector.forEachPixel(
            [&, &stored = data](size_t inImage, size_t inData) { image.photons[inImage] = stored[inData]; });
    }
    const double perValue = 1.0 / measured.gain;
    for (size_t i = 0; i < length; ++i) {
        const bool isData = std::isfinite(image.photons[i]);
        image.mask[i] = isData ? 0 : 1;
        image.photons[i] = isData ? float(std::clamp(image.photons[i] * perValue, -mostPhotons, mostPhotons)) : 0.0F;
    }
    return image;
}

ImageFacts readImageFacts(const QString& path)
{
    InputFile file(path);
    const ImageHeader header = openImage(file).header;
    return {header.pixels, geometryOf(header)};
}

} // namespace fringelight
