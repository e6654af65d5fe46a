// A measured image in HDF5.
#include "engine/base/error.h"
#include "engine/io/hdf5.h"
#include "engine/io/readers.h"

#include <QFileInfo>

#include <tuple>

namespace fringelight {
namespace {

QString shapeText(const hdf5::Shape& shape)
{
    QStringList sizes;
    for (const hsize_t size : shape)
        sizes << QString::number(size);
    return sizes.join(" × ");
}

bool holdsFrames(const hdf5::Shape& shape, const hdf5::Shape& frame)
{
    return shape == frame ||
           (shape.size() == frame.size() + 1 && std::equal(frame.begin(), frame.end(), shape.begin() + 1));
}

/// The usual places come first, and masks and other tables of the detector's shape last.
QStringList likelyDatasets(const hdf5::Node& file, const DataLayout& layout)
{
    QStringList paths = file.numberDatasets();
    std::ranges::stable_sort(paths, std::greater(), [&](const QString& path) {
        const bool isUsual = path == layout.path || path.startsWith("/entry/data/");
        const bool isData = isUsual || path.section('/', -1).startsWith("data");
        return std::tuple(path == layout.path, isUsual, isData, isData || !path.contains("mask"));
    });
    return paths;
}

/// NXmx's mask, or where Dectris keeps it; zeros if the file has none of that shape.
std::vector<int64_t> ownMask(const hdf5::Node& file, const hdf5::Shape& frame, size_t count)
{
    for (const QString place : {"pixel_mask", "detectorSpecific/pixel_mask"})
        if (const QString path = "/entry/instrument/detector/" + place;
            file.has(path) && file.dataset(path).shape() == frame)
            return file.dataset(path).readIntegers();
    return std::vector<int64_t>(count);
}

/// A frame of the data, with NaN for its dead pixels. Throws Error.
std::vector<float> readFrame(const hdf5::Node& file, const hdf5::Node& dataset, const hdf5::Shape& frame, int index)
{
    hdf5::Shape count = dataset.shape();
    hdf5::Shape start(count.size());
    const hsize_t frames = count.size() > frame.size() ? std::exchange(count[0], 1) : 1;
    if (std::cmp_greater_equal(index, frames))
        throw KeyError("measured.frame",
                       QStringLiteral("the file has %1 frame(s); give a number below that").arg(frames));
    start[0] = hsize_t(index);
    std::vector<float> data = dataset.read(start, count);
    const std::optional<float> dead = dataset.largestUnsigned();
    constexpr int64_t faults = 0xFFFF; // the higher bits of NXmx's mask only describe a pixel, as a virtual one
    const std::vector<int64_t> mask = ownMask(file, frame, data.size());
    for (size_t i = 0; i < data.size(); ++i)
        if (data[i] == dead || (mask[i] & faults) != 0)
            data[i] = NAN;
    return data;
}

hdf5::Node datasetFor(const hdf5::Node& file, const Measured& measured, const DataLayout& layout,
                      const hdf5::Shape& frame)
{
    QStringList others;
    for (const QString& path :
         measured.dataset.isEmpty() ? likelyDatasets(file, layout) : QStringList{measured.dataset}) {
        const hdf5::Node dataset = file.dataset(path);
        if (holdsFrames(dataset.shape(), frame))
            return dataset;
        if (dataset.shape().size() >= 2)
            others << path + " is " + shapeText(dataset.shape());
    }
    throw InputError(measured.file, "has no image of this detector's " + shapeText(frame) + " pixels" +
                                        (others.isEmpty() ? "" : " (" + others.mid(0, 3).join(", ") + ')') +
                                        "; open its geometry first, or set detector.pixels");
}

} // namespace

MeasuredImage readHdf5Image(const Measured& measured, const Detector& detector)
{
    if (!QFileInfo(measured.file).isFile() || !hdf5::Node::isHdf5(measured.file))
        throw InputError(measured.file, "is missing or is no HDF5 file; give a measured image in HDF5");
    std::vector<float> data;
    try {
        const hdf5::Shape frame(detector.layout.shape.begin(), detector.layout.shape.end());
        const hdf5::Node file = hdf5::Node::open(measured.file);
        data = readFrame(file, datasetFor(file, measured, detector.layout, frame), frame, measured.frame);
    } catch (const InputError&) {
        throw;
    } catch (const Error& error) {
        throw InputError(measured.file, QStringLiteral("cannot be read (%1); check measured.dataset, and for a "
                                                       "compressed file that HDF5_PLUGIN_PATH has its filter")
                                            .arg(error.what()));
    }
    constexpr double mostPhotons = 1e37; // so that none is taken for a mark of a Picture
    const size_t length = detector.imageStarts().back();
    MeasuredImage image{std::vector<float>(length), std::vector<uint8_t>(length, 1)};
    detector.forEachPixel([&](size_t inImage, size_t inData) {
        if (!std::isfinite(data[inData]))
            return;
        image.photons[inImage] = float(std::clamp(data[inData] / measured.gain, -mostPhotons, mostPhotons));
        image.mask[inImage] = 0;
    });
    return image;
}

} // namespace fringelight
