#include "engine/compute/poclcache.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QtEndian>
#include <utility>

namespace fringelight {
namespace {

template <typename T>
qint64 numberAt(QFile& file, qint64 offset)
{
    const QByteArray bytes = file.seek(offset) ? file.read(sizeof(T)) : QByteArray();
    return std::cmp_equal(bytes.size(), sizeof(T)) ? qint64(qFromLittleEndian<T>(bytes.constData())) : 0;
}

/// A 64-bit ELF file ends with its table of sections.
bool isWholeLibrary(QFile& file)
{
    constexpr qint64 headerBytes = 64;
    constexpr qint64 sectionBytes = 64;
    const qint64 table = numberAt<quint64>(file, 0x28);
    return table >= headerBytes && table <= file.size() - sectionBytes * numberAt<quint16>(file, 0x3c);
}

/// After its four first bytes, LLVM's bitcode is blocks, each with its length in words as its second word.
bool isWholeBitcode(QFile& file)
{
    qint64 end = 4;
    for (qint64 words = 0; end + 8 <= file.size() && (words = numberAt<quint32>(file, end + 4)) > 0;)
        end += 8 + 4 * words;
    return end > 4 && end == file.size();
}

} // namespace

void mendPoclCache(const QByteArray& binary)
{
    static const QRegularExpression folderName("[A-P]{2}/[A-P]{30,}"); // which the head of a binary holds
    constexpr qsizetype headBytes = 128;
    const QString root = qEnvironmentVariable(
        "POCL_CACHE_DIR", QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/pocl/kcache");
    const QString folder = folderName.match(QString::fromLatin1(binary.left(headBytes))).captured();
    for (QDirIterator files(root + '/' + folder, {"*.so", "program.bc"}, QDir::Files, QDirIterator::Subdirectories);
         files.hasNext();) {
        QFile file(files.next());
        // Another process may be writing a temporary file, and a user may have given a folder that holds more.
        if (file.fileName().contains(folderName) && file.open(QIODevice::ReadOnly) &&
            !(file.fileName().endsWith(".so") ? isWholeLibrary(file) : isWholeBitcode(file)))
            file.remove();
    }
}

} // namespace fringelight
