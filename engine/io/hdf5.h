// The little of HDF5's C interface that we need, with handles that close themselves and errors that throw.
#pragma once

#include <QString>
#include <QStringList>

#include <hdf5.h>

#include <complex>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

namespace fringelight::hdf5 {

using Shape = std::vector<hsize_t>;

/// Throws Error, with the library's own reason, if `status` is negative.
void check(int64_t status);

/// Any identifier: a file, a group, a dataset, a type. Copies share it.
class Handle {
public:
    Handle() = default;
    explicit Handle(hid_t id);
    operator hid_t() const { return *m_id; } // NOLINT(google-explicit-constructor): it stands in for the identifier

private:
    std::shared_ptr<const hid_t> m_id;
};

// clang-format off
inline hid_t typeOf(double /*unused*/) { return H5T_NATIVE_DOUBLE; }
inline hid_t typeOf(float /*unused*/) { return H5T_NATIVE_FLOAT; }
inline hid_t typeOf(int32_t /*unused*/) { return H5T_NATIVE_INT32; }
inline hid_t typeOf(int64_t /*unused*/) { return H5T_NATIVE_INT64; }
inline hid_t typeOf(uint8_t /*unused*/) { return H5T_NATIVE_UINT8; }
// clang-format on
/// The compound {r, i}, which h5py reads as complex.
hid_t typeOf(std::complex<float> /*unused*/);

/// A group or a dataset.
class Node {
public:
    Node() = default;
    explicit Node(hid_t id) : m_handle(id) {}
    static Node create(const QString& path);
    static Node open(const QString& path);
    static Node openToWrite(const QString& path);
    static bool isHdf5(const QString& path);

    hid_t id() const { return m_handle; }
    Node group(const QString& name, const QString& nexusClass) const;
    /// Gives `target` a further name, making the groups on the way. Does nothing if the name is taken.
    void link(const QString& name, const Node& target) const;
    bool has(const QString& name) const;
    /// Does nothing if there is nothing of that name.
    void remove(const QString& name) const;
    void flush() const;

    const Node& attribute(const QString& name, const QString& text) const;
    const Node& attribute(const QString& name, std::span<const double> numbers) const;

    Node text(const QString& name, const QString& value) const;
    QString readText(const QString& name) const;
    /// The paths of all datasets of numbers below this group.
    QStringList numberDatasets() const;
    Node dataset(const QString& name) const;
    QStringList namesIn(const QString& group) const;
    /// The other files in which a dataset has its values: the one that it is linked to, or those of a virtual one.
    QStringList filesBehind(const QString& name) const;
    /// Empty if there is no such attribute, or it is of another kind.
    QString textAttribute(const QString& name) const;
    std::vector<double> numbersAttribute(const QString& name) const;
    /// At most so many of a scalar's or a list's values.
    std::vector<double> firstNumbers(hsize_t most) const;
    Shape shape() const;
    /// The greatest value of a dataset's type, if that is unsigned and has 16 bits or more.
    std::optional<float> largestUnsigned() const;
    /// A dataset's values from `start` on, `count` of them along each dimension.
    template <typename T = float>
    std::vector<T> read(const Shape& start, const Shape& count) const
    {
        std::vector<T> values(std::accumulate(count.begin(), count.end(), hsize_t(1), std::multiplies()));
        readInto(values.data(), typeOf(T()), start, count);
        return values;
    }
    /// All of a dataset's values, as whole numbers.
    std::vector<int64_t> readIntegers() const;
    Node number(const QString& name, double value, const QString& units = {}) const;

    /// A dataset of that shape, which is a scalar if the shape is empty.
    template <typename T>
    Node array(const QString& name, const std::vector<T>& values, const Shape& shape) const
    {
        return write(name, typeOf(T()), shape, values.data());
    }

    /// An empty dataset that grows along a first dimension, in front of `row`. It is stored in compressed chunks of
    /// `chunkRows` rows.
    Node table(const QString& name, hid_t type, const Shape& row, hsize_t chunkRows) const;

    template <typename T>
    void append(const std::vector<T>& rows) const
    {
        appendRows(typeOf(T()), rows.data(), rows.size());
    }

    /// Appends a row that is a chunk by itself, as made by packChunk.
    void appendPacked(const std::vector<unsigned char>& chunk) const;

private:
    void readInto(void* values, hid_t type, const Shape& start, const Shape& count) const;
    Node write(const QString& name, hid_t type, const Shape& shape, const void* values) const;
    void appendRows(hid_t type, const void* values, size_t count) const;

    Handle m_handle;
};

/// Four-byte values, shuffled and deflated as a table's filters would do it. Any thread may call this.
std::vector<unsigned char> packChunk(std::span<const std::byte> values);

} // namespace fringelight::hdf5
