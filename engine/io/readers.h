// The readers behind the list in formats.cpp, and what they share. All throw InputError.
#pragma once

#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/io/formats.h"

namespace fringelight {

constexpr qsizetype mostTableBytes = 64 << 20;

/// A file that is read when its content is first needed.
class InputFile {
public:
    explicit InputFile(const QString& path, qsizetype mostBytes = mostFileBytes) : m_path(path), m_mostBytes(mostBytes)
    {
    }

    const QString& path() const { return m_path; }
    const QByteArray& bytes() { return m_bytes ? *m_bytes : m_bytes.emplace(readBytes(m_path, m_mostBytes)); }
    const QString& text() { return m_text ? *m_text : m_text.emplace(toText(bytes())); }
    /// Whether a line begins with that pattern, after any indent and in any case.
    bool hasLine(const QString& pattern);

private:
    QString m_path;
    qsizetype m_mostBytes;
    std::optional<QByteArray> m_bytes;
    std::optional<QString> m_text;
};

Structure readPdb(InputFile& file, const Reading& reading);
Structure readCif(InputFile& file, const Reading& reading);
Structure readXyz(InputFile& file, const Reading& reading);
Structure readCrystfelCell(InputFile& file, const Reading& reading);

Reflections readMtz(InputFile& file);
Reflections readReflectionCif(InputFile& file);
Reflections readCrystfelList(InputFile& file);
Reflections readPlainList(InputFile& file);

Geometry readCrystfelGeometry(InputFile& file);
MeasuredImage readHdf5Image(const Measured& measured, const Detector& detector);
DipoleGrid readAddaDipoles(const QString& path);
IndexTable readIndexColumns(const QString& path);
Spectrum readSpectrumColumns(const QString& path, const Radiation& radiation);

/// Three numbers from a file as indices. Throws InputError at `where` unless they are whole and within the limit.
Miller checkedIndices(const Vector3& numbers, const std::function<QString()>& where);

/// The mean intensity of those values that were measured: one, or a Friedel pair.
double meanIntensity(const std::vector<double>& values, bool amplitudes);

} // namespace fringelight
