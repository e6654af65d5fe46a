// A measured image in HDF5: NXmx, a Dectris master file, CXI, or any array of the detector's shape.
#include "engine/base/error.h"
#include "engine/io/hdf5.h"
#include "engine/io/imagefile.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <tuple>

namespace fringelight {
namespace {

const QString nexusDetector = "/entry/instrument/detector/";

QString shapeText(const hdf5::Shape& shape)
{
    QStringList sizes;
    for (const hsize_t size : shape)
        sizes << QString::number(size);
    return sizes.join(" × ");
}

/// How well a dataset's last dimensions hold a frame: 2 exactly, 1 with rows or columns to spare, and 0 not at all.
int fitOf(const hdf5::Shape& shape, const hdf5::Shape& frame)
{
    if (shape.size() < frame.size() || shape.size() > frame.size() + 2)
        return 0;
    const auto last = std::span(shape).last(frame.size());
    return std::ranges::equal(last, frame) ? 2 : int(std::ranges::equal(last, frame, std::greater_equal()));
}

/// The usual places come first. Masks, flat fields and other tables of the detector's shape are no images.
QStringList likelyDatasets(const hdf5::Node& file, const QString& usual)
{
    static const QRegularExpression table("(?i)mask|flat_?field|detectorSpecific|gain_?map|pedestal");
    QStringList paths = file.numberDatasets();
    paths.removeIf([&](const QString& path) { return path != usual && path.contains(table); });
    std::ranges::stable_sort(paths, std::greater(), [&](const QString& path) {
        const bool isUsual = path == usual || path.startsWith("/entry/data/") || path.startsWith("/entry_1/data_1/");
        return std::tuple(path == usual, isUsual, isUsual || path.section('/', -1).startsWith("data"));
    });
    return paths;
}

/// The datasets of a master file's data files, in order; none if it is no master.
QStringList masterLinks(const hdf5::Node& file)
{
    QStringList links = file.has("/entry") && file.has("/entry/data") ? file.namesIn("/entry/data") : QStringList();
    links = links.filter(QRegularExpression(R"(^data_\d+$)"));
    return links.replaceInStrings(QRegularExpression("^"), "/entry/data/");
}

/// One that should hold a dataset's values and is not there; empty if there is none.
QString missingFile(const hdf5::Node& file, const QString& path, const QString& filePath)
{
    const QDir folder = QFileInfo(filePath).dir();
    for (const QString& other : file.filesBehind(path))
        if (!folder.exists(other) && !folder.exists(QFileInfo(other).fileName()))
            return other;
    return {};
}

hdf5::Node linkedDataset(const hdf5::Node& file, const QString& path, const QString& filePath)
{
    if (const QString missing = missingFile(file, path, filePath); !missing.isEmpty())
        throw InputError(filePath,
                         "its frames (" + path + ") are in " + missing + ", which is missing; put that beside it");
    return file.dataset(path);
}

hsize_t framesIn(const hdf5::Shape& shape, size_t frameRank)
{
    return std::accumulate(shape.begin(), shape.end() - ptrdiff_t(frameRank), hsize_t(1), std::multiplies());
}

/// That frame of a dataset; or the only one, if it has just one for all.
template <typename T>
std::vector<T> frameOf(const hdf5::Node& dataset, const hdf5::Shape& frame, hsize_t index)
{
    const hdf5::Shape shape = dataset.shape();
    hdf5::Shape start(shape.size());
    hdf5::Shape count(shape.size() - frame.size(), 1);
    for (size_t axis = count.size(); axis-- > 0; index /= shape[axis])
        start[axis] = index % shape[axis];
    count.insert(count.end(), frame.begin(), frame.end());
    return dataset.read<T>(start, count);
}

/// With NaN for its dead pixels. Throws Error.
std::vector<float> maskedFrame(const hdf5::Node& file, const QString& path, const hdf5::Shape& frame, hsize_t index)
{
    const hdf5::Node dataset = file.dataset(path);
    std::vector<float> data = frameOf<float>(dataset, frame, index);
    if (const std::optional<float> dead = dataset.largestUnsigned())
        std::ranges::replace(data, *dead, NAN);
    constexpr uint32_t faults = 0xFFFF; // the higher bits of NXmx's mask only describe a pixel, as a virtual one
    const QStringList all = file.numberDatasets();
    for (const QString& place : {nexusDetector + "pixel_mask", nexusDetector + "detectorSpecific/pixel_mask",
                                 path.section('/', 0, -2) + "/mask"}) {
        if (!all.contains(place) || fitOf(file.dataset(place).shape(), frame) == 0 ||
            framesIn(file.dataset(place).shape(), frame.size()) == 0)
            continue;
        const std::vector<int64_t> mask = frameOf<int64_t>(file.dataset(place), frame, index);
        for (size_t i = 0; i < data.size(); ++i)
            data[i] = (mask[i] & faults) != 0 ? NAN : data[i];
        break;
    }
    return data;
}

/// The datasets that hold the frames, one after another.
QStringList stackOf(const hdf5::Node& file, const Measured& measured, const DataLayout& layout,
                    const hdf5::Shape& frame)
{
    if (const QStringList links = masterLinks(file); measured.dataset.isEmpty() && !links.isEmpty())
        return links;
    const QStringList paths =
        measured.dataset.isEmpty() ? likelyDatasets(file, layout.path) : QStringList{measured.dataset};
    for (const int fit : {2, 1})
        for (const QString& path : paths)
            if (fitOf(file.dataset(path).shape(), frame) == fit &&
                (fit == 2 || path == layout.path || path == measured.dataset))
                return {path};
    return paths.mid(0, 1);
}

/// A length in mm, or an angle in degrees. Without a known unit, it is multiplied by the usual factor.
std::optional<double> quantityAt(const hdf5::Node& file, const QStringList& all, const QString& path,
                                 double usualFactor = 1.0)
{
    static const std::map<QString, double> factors{{"m", 1e3},         {"cm", 10.0},     {"mm", 1.0},
                                                   {"um", 1e-3},       {"micron", 1e-3}, {"nm", 1e-6},
                                                   {"angstrom", 1e-7}, {"a", 1e-7},      {"rad", 1.0 / degree}};
    if (!all.contains(path))
        return std::nullopt;
    const hdf5::Node dataset = file.dataset(path);
    const std::vector<double> values = dataset.firstNumbers(1);
    const QString unit = dataset.textAttribute("units").toLower();
    return values.empty() ? std::nullopt
                          : std::optional(values.front() * (factors.contains(unit) ? factors.at(unit) : usualFactor));
}

ImageHeader nexusHeader(const hdf5::Node& file)
{
    const QStringList all = file.numberDatasets();
    const auto at = [&](const QString& path, double usualFactor = 1.0) {
        return quantityAt(file, all, path, usualFactor);
    };
    ImageHeader header;
    for (const QString& detector : {nexusDetector, QStringLiteral("/entry_1/instrument_1/detector_1/")}) {
        if (const std::optional<double> width = at(detector + "x_pixel_size", 1e3))
            header.pixelMm = {*width, at(detector + "y_pixel_size", 1e3).value_or(*width)};
        for (const char* name : {"detector_distance", "distance"})
            header.distanceMm = header.distanceMm ? header.distanceMm : at(detector + name, 1e3);
    }
    if (const std::optional<double> x = at(nexusDetector + "beam_center_x"))
        header.beamCenterPx = {*x, at(nexusDetector + "beam_center_y").value_or(0.0)};
    for (const char* path : {"/entry/instrument/beam/incident_wavelength", "/entry/sample/beam/incident_wavelength"})
        if (const std::optional<double> mm = at(path, 1e-7))
            header.wavelengthAngstrom = 1e7 * *mm;
    if (const double mm = at(nexusDetector + "sensor_thickness", 1e3).value_or(0.0);
        mm > 0.0 && file.has(nexusDetector + "sensor_material"))
        header.sensor = {file.readText(nexusDetector + "sensor_material").startsWith("Cd")
                             ? SensorMaterial::CadmiumTelluride
                             : SensorMaterial::Silicon,
                         mm};
    header.twoThetaDeg = at(nexusDetector + "goniometer/two_theta").value_or(0.0);
    for (const QString omega : {"/entry/sample/goniometer/omega", "/entry/sample/transformations/omega"}) {
        if (!all.contains(omega))
            continue;
        const std::vector<double> angles = file.dataset(omega).firstNumbers(2);
        const std::vector<double> axis = file.dataset(omega).numbersAttribute("vector");
        const double step = angles.size() > 1 ? angles[1] - angles[0] : at(omega + "_increment").value_or(0.0);
        header.goniometer = {axis.size() == 3 ? std::array{axis[0], axis[1], axis[2]} : std::array{-1.0, 0.0, 0.0},
                             angles.empty() ? 0.0 : angles[0], step};
    }
    return header;
}

/// Puts the library's own errors in words for the user.
template <typename Read>
auto readingHdf5(const QString& path, Read read)
{
    try {
        return read(hdf5::Node::open(path));
    } catch (const InputError&) {
        throw;
    } catch (const Error& error) {
        throw InputError(
            path, QStringLiteral("cannot be read (%1); check measured.dataset, and for a compressed file that its "
                                 "filter is installed (bitshuffle, LZ4) or in HDF5_PLUGIN_PATH")
                      .arg(error.what()));
    }
}

} // namespace

StoredFrame readHdf5Frame(const Measured& measured, const DataLayout& layout)
{
    return readingHdf5(measured.file, [&](const hdf5::Node& file) {
        const hdf5::Shape frame(layout.shape.begin(), layout.shape.end());
        const QStringList stack = stackOf(file, measured, layout, frame);
        hsize_t before = 0;
        StoredFrame found;
        for (const QString& path : stack) {
            if (!found.values.empty() && !missingFile(file, path, measured.file).isEmpty())
                break;
            const hdf5::Shape shape = linkedDataset(file, path, measured.file).shape();
            if (fitOf(shape, frame) < (path == layout.path || path == measured.dataset ? 1 : 2))
                throw InputError(measured.file, "has no image of this detector's " + shapeText(frame) + " pixels (" +
                                                    path + " is " + shapeText(shape) +
                                                    "); open its geometry first, or set detector.pixels");
            if (found.values.empty() && measured.frame - before < framesIn(shape, frame.size()))
                found.values = maskedFrame(file, path, frame, measured.frame - before);
            before += framesIn(shape, frame.size());
        }
        found.frames = int(std::min<hsize_t>(before, INT32_MAX));
        if (!found.values.empty())
            return found;
        if (stack.isEmpty())
            throw InputError(measured.file, "has no image; give a file with an array of the detector's shape");
        throw KeyError("measured.frame",
                       QStringLiteral("the file has %1 frame(s); give a number below that").arg(before));
    });
}

ImageFile openHdf5Image(InputFile& input)
{
    return readingHdf5(input.path(), [&](const hdf5::Node& file) -> ImageFile {
        ImageHeader header = nexusHeader(file);
        const QStringList all = file.numberDatasets();
        const std::optional<double> width =
            quantityAt(file, all, nexusDetector + "detectorSpecific/x_pixels_in_detector");
        const std::optional<double> height =
            quantityAt(file, all, nexusDetector + "detectorSpecific/y_pixels_in_detector");
        const QStringList links = masterLinks(file);
        QStringList paths = links.isEmpty() ? likelyDatasets(file, {}) : links.mid(0, 1);
        if (!links.isEmpty() && width && height) { // which serves even without the data files
            header.pixels = checkedSides(input, *width, *height);
            return {header};
        }
        for (const QString& path : paths) {
            if (const hdf5::Shape shape = linkedDataset(file, path, input.path()).shape();
                shape.size() >= 2 && shape.back() > 4) {
                header.pixels = checkedSides(input, double(shape.back()), double(shape[shape.size() - 2]));
                return {header};
            }
        }
        input.refuse(0, "has no image; give a file with an array of rows and columns");
    });
}

} // namespace fringelight
