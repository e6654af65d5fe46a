#include "engine/nexus/nexus.h"

#include "engine/nexus/instrument.h"
#include "engine/scene/scenefile.h"

namespace fringelight {
namespace {

using hdf5::Node;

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

NexusWriter::NexusWriter(const PendingFile& file, const Scene& scene, const Experiment& first)
    : m_path(file.finalPath())
{
    const DataLayout& layout = first.detector->layout;
    writing(m_path, [&] {
        m_file = Node::create(file.temporaryPath());
        m_file.attribute("default", "entry").attribute("creator", "Fringelight " FRINGELIGHT_VERSION);
        const Node entry = m_file.group("entry", "NXentry").attribute("default", "data");
        entry.text("definition", "NXmx");
        entry.text("start_time", QDateTime::currentDateTimeUtc().toString(Qt::ISODate));
        if (!scene.title.isEmpty())
            entry.text("title", scene.title);

        const Node data = entry.group("data", "NXdata").attribute("signal", "data");
        m_data = data.table("data", H5T_NATIVE_FLOAT, {layout.shape.begin(), layout.shape.end()}, 1);
        m_data.attribute("units", "photons").attribute("interpretation", "image");
        m_file.group("entry_1", "NXcollection").group("data_1", "NXcollection").link("data", m_data);
        writeInstrument(entry, first);

        const Node simulation = entry.group("simulation", "NXcollection");
        simulation.text("scene", sceneText(scene, m_path, Checksums::Store));
        m_lattice = simulation.table("lattice", H5T_NATIVE_DOUBLE, {3, 3}, 64).attribute("units", "angstrom");
        if (scene.sampling.mode == SamplingMode::Auto)
            m_errorEstimate = simulation.table("error_estimate", H5T_NATIVE_DOUBLE, {}, 512);
    });
}

void NexusWriter::append(const std::shared_ptr<const FrameRecord>& frame)
{
    m_chunks.push_back(std::async(std::launch::async, [frame] {
        const std::vector<float> data = frame->experiment->detector->toData(frame->image, 0.0F);
        return hdf5::packChunk(std::as_bytes(std::span(data)));
    }));
    const size_t affordable = (size_t(1) << 24U) / frame->image.size();
    writing(m_path, [&] {
        while (m_chunks.size() > std::min<size_t>(std::thread::hardware_concurrency(), affordable))
            writeOldestChunk();
        const Matrix3 columns = frame->experiment->lattice.transpose();
        m_lattice.append(std::vector(columns.data(), columns.data() + columns.size()));
        if (frame->errorEstimate)
            m_errorEstimate.append(std::vector{*frame->errorEstimate});
    });
}

void NexusWriter::writeOldestChunk()
{
    m_data.appendPacked(m_chunks.front().get());
    m_chunks.pop_front();
}

void NexusWriter::finish()
{
    writing(m_path, [&] {
        while (!m_chunks.empty())
            writeOldestChunk();
        m_file.flush();
    });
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

} // namespace fringelight
