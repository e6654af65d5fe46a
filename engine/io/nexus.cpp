#include "engine/io/nexus.h"

#include "engine/base/text.h"
#include "engine/base/threads.h"
#include "engine/io/scenefile.h"

#include <QDateTime>

#include <QFileInfo>
#include <numeric>

namespace fringelight {
namespace {

using hdf5::Node;

constexpr auto programName = "Fringelight " FRINGELIGHT_VERSION;
constexpr auto programPath = "/entry/program_name";
constexpr auto sumPath = "/entry/simulation/sum";

/// Runs a piece of writing, and names the file if it fails.
template <typename Write>
void writing(const QString& path, Write write)
{
    try {
        write();
    } catch (const Error& error) {
        throw Error(path + ": cannot be written: " + error.what());
    }
}

} // namespace

NexusEntry matrixEntry(const QString& path, const Matrix3& matrix, const QString& units)
{
    const Matrix3 columns = matrix.transpose();
    return {path, std::vector(columns.data(), columns.data() + columns.size()), {3, 3}, units};
}

NexusWriter::NexusWriter(PendingFile& file, const Scene& scene, const Instrument& instrument, FrameRange frames)
    : m_pending(file), m_path(file.finalPath()), m_scan(isScan(scene)), m_detector(instrument.detector)
{
    const QString text = sceneText(scene, m_path, Checksums::Store);
    if (scene.series.frames > 1)
        m_sum.resize(m_detector->imageStarts().back());
    if (!file.isInherited() || !resume(text, frames))
        begin(text, scene, instrument);
}

/// A file that cannot be read is given up. One with other frames is kept, under another name.
bool NexusWriter::resume(const QString& text, FrameRange frames)
{
    const QString name = QFileInfo(m_pending.partialPath()).fileName();
    try {
        m_file = Node::openToWrite(m_pending.partialPath());
        m_data = m_file.dataset("/entry/data/data");
        const std::vector<int64_t> numbers = m_file.dataset("/entry/simulation/frame").readIntegers();
        hdf5::Shape count = m_data.shape();
        if (numbers.empty() || count.empty() || numbers.size() != count.front())
            throw Error("it ends within a frame");
        if (m_file.readText("/entry/simulation/scene") != text || m_file.readText(programPath) != programName ||
            numbers.front() != frames.first || numbers.back() >= frames.end) {
            m_file = m_data = {};
            m_inheritance =
                name + " holds other frames, and is kept as " + QFileInfo(m_pending.setAside()).fileName() + '.';
            return false;
        }
        count.front() = 1;
        for (hdf5::Shape start(count.size()); start.front() < numbers.size() && !m_sum.empty(); ++start.front()) {
            throwIfInterrupted();
            const std::vector<double> data = m_data.read<double>(start, count);
            m_detector->forEachPixel([&](size_t inImage, size_t inData) { m_sum[inImage] += data.at(inData); });
        }
        m_file.remove(sumPath);
        m_frames = int(numbers.size());
        m_inheritance = "Going on from the " + counted(m_frames, "frame") + " in " + name + '.';
        return true;
    } catch (const Error&) {
        m_file = m_data = {};
        std::ranges::fill(m_sum, 0.0);
        m_inheritance = name + " holds no frame that can be used, so it is begun anew.";
        return false;
    }
}

void NexusWriter::begin(const QString& text, const Scene& scene, const Instrument& instrument)
{
    const DataLayout& layout = instrument.detector->layout;
    m_pending.begin();
    writing(m_path, [&] {
        m_file = Node::create(m_pending.partialPath());
        m_file.attribute("default", "entry").attribute("creator", programName);
        const Node entry = m_file.group("entry", "NXentry").attribute("default", "data");
        entry.text("definition", "NXmx");
        m_file.text(programPath, programName);
        for (const QString name : {"start_time", "end_time_estimated"}) // a simulated exposure takes no time
            entry.text(name, QDateTime::currentDateTimeUtc().toString(Qt::ISODate));
        if (!scene.look.title.isEmpty())
            entry.text("title", scene.look.title);

        const Node data = entry.group("data", "NXdata").attribute("signal", "data");
        m_data = data.table("data", scene.exposure.noise ? H5T_NATIVE_INT32 : H5T_NATIVE_FLOAT,
                            {layout.shape.begin(), layout.shape.end()}, 1);
        m_data.attribute("units", scene.physics.beam.radiation->quanta).attribute("interpretation", "image");
        const Node cxiEntry = m_file.group("entry_1", "NXcollection");
        cxiEntry.group("data_1", "NXcollection").link("data", m_data);
        if (m_path.endsWith(".cxi", Qt::CaseInsensitive))
            writeCxi(m_file, cxiEntry, instrument);
        writeInstrument(entry, instrument);

        const Node simulation = entry.group("simulation", "NXcollection");
        simulation.text("scene", text);
    });
}

template <typename T>
const Node& NexusWriter::appendRows(const QString& path, const std::vector<T>& rows, const hdf5::Shape& row,
                                    const QString& units)
{
    if (!m_tables.contains(path) && m_file.has(path))
        m_tables[path] = m_file.dataset(path);
    if (!m_tables.contains(path)) {

        const Node& table = m_tables[path] = m_file.table(
            path, hdf5::typeOf(T()), row,
            std::max<hsize_t>(1024 / std::accumulate(row.begin(), row.end(), hsize_t(1), std::multiplies()), 1));
        if (!units.isEmpty())
            table.attribute("units", units);
    }
    m_tables[path].append(rows);
    return m_tables[path];
}

void NexusWriter::append(const NexusFrame& frame)
{
    constexpr double checkpointMs = 1000.0;
    const std::scoped_lock held(PendingFile::busy());
    const std::shared_ptr<const RecordedImage>& image = frame.image;
    constexpr size_t mostWaitingPixels = 1 << 24;
    const auto pack = [detector = m_detector](const auto& pixels) {
        const auto data = detector->toData(pixels, {});
        return hdf5::packChunk(std::as_bytes(std::span(data)));
    };
    m_chunks.push_back(makeInPool([image, pack] { return std::visit(pack, *image); }));
    std::visit([&](const auto& pixels) { std::ranges::transform(m_sum, pixels, m_sum.begin(), std::plus()); }, *image);
    const size_t affordable = mostWaitingPixels / m_detector->layout.count();
    writing(m_path, [&] {
        while (m_chunks.size() > std::min<size_t>(std::thread::hardware_concurrency(), affordable))
            writeOldestChunk();
        if (m_scan)
            appendScanAngles(frame.goniometer);
        for (const NexusEntry& entry : frame.entries)
            append(entry);
    });
    ++m_frames;
    if (!m_sum.empty() && m_sinceCheckpoint.ms() > checkpointMs)
        checkpoint();
}

void NexusWriter::checkpoint()
{
    const std::scoped_lock held(PendingFile::busy());
    writing(m_path, [&] {
        while (!m_chunks.empty())
            writeOldestChunk();
        if (const QString& path = m_detector->layout.path; !path.isEmpty())
            m_file.link(QString(path).replace('%', '0'),
                        m_data); // "%" stands for an event's name, and the series is one
        m_file.flush();
    });
    if (m_frames > 0 && !m_sum.empty())
        m_pending.markWorthKeeping();
    m_sinceCheckpoint.restart();
}

void NexusWriter::append(const NexusEntry& entry)
{
    if (const QString group = entry.path.section('/', 0, -2); !m_tables.contains(entry.path) && !m_file.has(group))
        m_file.group(group, "NXcollection");
    const auto write = [&](const auto& values) {
        if (!entry.constant) {
            appendRows(entry.path, values, entry.shape, entry.units);
        } else if (!m_file.has(entry.path)) {
            const Node dataset = m_file.array(entry.path, values, entry.shape);
            if (!entry.units.isEmpty())
                dataset.attribute("units", entry.units);
        }
    };
    std::visit(write, entry.values);
}

void NexusWriter::appendScanAngles(const Goniometer& goniometer)
{
    const bool isFirst = !m_file.has(scanAxisPath);
    const Node& axis = appendRows(scanAxisPath, std::vector{goniometer.startDeg}, {}, "deg");
    if (isFirst)
        describeAxis(axis, "rotation", goniometer.direction(), ".");
    appendRows(scanAxisPath + QStringLiteral("_end"), std::vector{goniometer.startDeg + goniometer.rangeDeg}, {},
               "deg");
}

void NexusWriter::writeOldestChunk()
{
    m_data.appendPacked(m_chunks.front().get());
    m_chunks.pop_front();
}

void NexusWriter::finish()
{
    const std::scoped_lock held(PendingFile::busy());
    const DataLayout& layout = m_detector->layout;
    if (!m_sum.empty())
        writing(m_path, [&] {
            m_file.array(sumPath, m_detector->toData(m_sum, 0.0), {layout.shape.begin(), layout.shape.end()});
        });
    checkpoint();
}

bool carriesScene(const QString& path)
{
    try {
        return Node::open(path).has("/entry/simulation/scene");
    } catch (const Error&) {
        return true;
    }
}

QString readNexusScene(const QString& path)
{
    try {
        const Node file = Node::open(path);
        if (file.has("/entry/simulation/scene"))
            return file.readText("/entry/simulation/scene");
    } catch (const Error& error) {
        throw InputError(path,
                         QStringLiteral("cannot be read (%1); copy it again, or close the program that is writing it")
                             .arg(error.what()));
    }
    throw InputError(path, "carries no scene; give an HDF5 file that Fringelight exported");
}

Picture readNexusPicture(const QString& path)
{
    try {
        const Node data = Node::open(path).dataset("/entry/data/data");
        hdf5::Shape frame = data.shape();
        if (frame.size() < 3)
            throw Error("it has no frames");
        frame.front() = 1;
        if (std::accumulate(frame.begin(), frame.end(), 1.0, std::multiplies()) > mostPixels)
            throw Error("its frames are too large");
        std::vector<float> values = data.read(hdf5::Shape(frame.size()), frame);
        const PixelSize size(int(frame.back()), int(values.size() / std::max<hsize_t>(frame.back(), 1)));
        std::vector<float> lit;
        std::ranges::copy_if(values, std::back_inserter(lit), [](float photons) { return photons > 0.0F; });
        constexpr double belowDirectBeam = 0.99997; // of the lit pixels
        return Picture::ofSize(size, std::move(values), {quantile(lit, 0.5), quantile(lit, belowDirectBeam)});
    } catch (const Error& error) {
        throw InputError(path, QStringLiteral("cannot be read (%1); copy it again").arg(error.what()));
    }
}

} // namespace fringelight
