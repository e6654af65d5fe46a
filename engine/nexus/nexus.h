// Results as NeXus NXmx files; docs/files.md lists what is where.
#pragma once

#include "engine/model/experiment.h"
#include "engine/nexus/hdf5.h"
#include "engine/scene/files.h"

#include <deque>
#include <future>

namespace fringelight {

/// One finished frame.
struct FrameRecord {
    std::shared_ptr<const Experiment> experiment;
    std::vector<float> image; ///< panel after panel
    std::optional<double> errorEstimate;
};

/// Streams frames into a file, which keeps a temporary name until it is committed. Throws Error.
class NexusWriter {
public:
    /// `scene` is what the file will carry, and `first` describes the instrument.
    NexusWriter(const PendingFile& file, const Scene& scene, const Experiment& first);

    void append(const std::shared_ptr<const FrameRecord>& frame);
    void finish();

private:
    void writeOldestChunk();

    QString m_path;
    hdf5::Node m_file;
    hdf5::Node m_data;
    hdf5::Node m_lattice;
    hdf5::Node m_errorEstimate;
    std::deque<std::future<std::vector<unsigned char>>> m_chunks; ///< being compressed on other threads
};

/// The scene that an exported file carries, as TOML. Throws InputError.
QString readNexusScene(const QString& path);

} // namespace fringelight
