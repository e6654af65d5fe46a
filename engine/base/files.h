// Reading users' files, and writing ours without harming what was there.
#pragma once

#include <QByteArray>
#include <QString>

#include <chrono>
#include <cstdint>

namespace fringelight {

constexpr qsizetype mostFileBytes = 1 << 30;

/// A file's bytes, unpacked if it is gzipped. Throws InputError if it cannot be read or exceeds `mostBytes`.
QByteArray readBytes(const QString& path, qsizetype mostBytes = mostFileBytes);

/// The absolute name at the end of a chain of symbolic links, whether a file has it yet or not. Throws InputError.
QString linkTarget(const QString& path);

/// A file's SHA-256, in hexadecimal; empty if it cannot be read.
QString checksum(const QString& path);

/// Whether a name stands for something that comes with the program, rather than for a file.
inline bool isBuiltin(const QString& name)
{
    return name.startsWith("builtin:");
}

/// Tells whether what was read from a file is still good.
struct FileStamp {
    explicit FileStamp(const QString& file = {});

    QString path;
    std::chrono::milliseconds modified{}; ///< since 1970
    std::chrono::milliseconds replaced{}; ///< a copy that keeps the old time of modification still changes this
    int64_t size = 0;

    bool operator==(const FileStamp&) const = default;
};

/// Whether a file's name has # signs, for a number.
bool isNumbered(const QString& path);
/// With the number in place of the last run of those.
QString numberedName(const QString& path, int number);

} // namespace fringelight
