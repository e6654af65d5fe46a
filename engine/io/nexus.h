// Results as NeXus NXmx files; docs/files.md lists what is where.
#pragma once

#include "engine/base/files.h"
#include "engine/detector/picture.h"
#include "engine/io/nexusinstrument.h"

#include <deque>
#include <future>
#include <map>
#include <variant>

namespace fringelight {

/// Panel after panel: expected photons, or counts.
using RecordedImage = std::variant<std::vector<float>, std::vector<int32_t>>;

/// Numbers for one dataset of the file.
struct NexusEntry {
    QString path;
    std::variant<std::vector<double>, std::vector<float>, std::vector<int32_t>, std::vector<ComplexFloat>> values;
    hdf5::Shape shape; ///< of one row, of which there may be any number
    QString units;
    bool constant = false; ///< whether the first frame's one row is the whole dataset
};

/// A matrix row by row.
NexusEntry matrixEntry(const QString& path, const Matrix3& matrix, const QString& units = {});

/// Streams frames into a file, in memory that does not grow with their number. Throws Error.
class NexusWriter {
public:
    /// `scene` is what the file will carry. The instrument is that of the first frame.
    NexusWriter(const PendingFile& file, const Scene& scene, const Instrument& instrument);

    /// The goniometer is as it stands for this frame.
    void append(const std::shared_ptr<const RecordedImage>& image, const Goniometer& goniometer);
    void append(const NexusEntry& entry);
    void finish();

private:
    void appendScanAngles(const Goniometer& goniometer);
    void writeOldestChunk();
    /// Adds rows to a table in the file, which is made when it is first used.
    template <typename T>
    const hdf5::Node& appendRows(const QString& path, const std::vector<T>& rows, const hdf5::Shape& row = {},
                                 const QString& units = {});

    QString m_path;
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
