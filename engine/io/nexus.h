// Results as NeXus NXmx files; docs/files.md lists what is where.
#pragma once

#include "engine/base/files.h"
#include "engine/base/pendingfile.h"
#include "engine/base/stopwatch.h"
#include "engine/detector/picture.h"
#include "engine/io/nexusinstrument.h"
#include "engine/scene/series.h"

#include <deque>
#include <future>
#include <map>

namespace fringelight {

/// Panel after panel: expected photons, or counts.
using RecordedImage = std::variant<std::vector<float>, std::vector<int32_t>>;

/// A matrix row by row.
NexusEntry matrixEntry(const QString& path, const Matrix3& matrix, const QString& units = {});

/// All that a file holds of one frame.
struct NexusFrame {
    std::shared_ptr<const RecordedImage> image;
    Goniometer goniometer; ///< as it stands for this frame
    std::vector<NexusEntry> entries;
};

/// Streams frames into a file, in memory that does not grow with their number. Throws Error.
class NexusWriter {
public:
    /// `scene` is what the file will carry. The instrument is that of the first frame. If an earlier run has left
    /// the first of these frames of the same scene, it goes on from them.
    NexusWriter(PendingFile& file, const Scene& scene, const Instrument& instrument, FrameRange frames);

    /// How many it holds.
    int frames() const { return m_frames; }
    /// What the user should be told of what an earlier run had left; empty if nothing.
    const QString& inheritance() const { return m_inheritance; }

    void append(const NexusFrame& frame);
    /// Makes the partial file a sound one of the frames so far. A series does that by itself every second.
    void checkpoint();
    void finish();

private:
    void begin(const QString& text, const Scene& scene, const Instrument& instrument);
    bool resume(const QString& text, FrameRange frames);
    void append(const NexusEntry& entry);
    void appendScanAngles(const Goniometer& goniometer);
    void writeOldestChunk();
    /// Adds rows to a table in the file, which is made when it is first used.
    template <typename T>
    const hdf5::Node& appendRows(const QString& path, const std::vector<T>& rows, const hdf5::Shape& row = {},
                                 const QString& units = {});

    PendingFile& m_pending;
    QString m_path;
    QString m_inheritance;
    int m_frames = 0;
    Stopwatch m_sinceCheckpoint;
    bool m_scan;
    std::shared_ptr<const Detector> m_detector;
    hdf5::Node m_file;
    hdf5::Node m_data;
    std::map<QString, hdf5::Node> m_tables;
    std::vector<double> m_sum;
    std::deque<std::future<std::vector<unsigned char>>> m_chunks; ///< being compressed on other threads
};

/// Whether an HDF5 file is one that we exported, or so damaged that nobody can tell.
bool carriesScene(const QString& path);

/// The scene that an exported file carries, as TOML. Throws InputError.
QString readNexusScene(const QString& path);

/// The first frame of an exported file, as it lies in the data. Throws InputError.
Picture readNexusPicture(const QString& path);

} // namespace fringelight
