#include "engine/base/pendingfile.h"

#include "engine/base/error.h"
#include "engine/base/files.h"

#include <QDir>
#include <QLockFile>

#include <filesystem>
#include <set>

namespace fringelight {
namespace {

std::set<PendingFile*>& pendingFiles()
{
    static std::set<PendingFile*> files;
    return files;
}

/// The name with a word before its ending. A long one is cut, so that the file system takes the result.
QString marked(const QString& path, const QString& word)
{
    constexpr qsizetype mostBytes = 200;
    const QFileInfo file(path);
    const bool hasEnding = !file.suffix().isEmpty();
    QString stem = hasEnding ? file.completeBaseName() : file.fileName();
    if (stem.toUtf8().size() > mostBytes)
        stem = stem.left(mostBytes / 4) + QString::number(qHash(stem), 16);
    return file.dir().filePath(stem + '.' + word + (hasEnding ? '.' + file.suffix() : ""));
}

} // namespace

struct PendingFile::Files {
    QLockFile lock;
    QFile partial;
};

PendingFile::PendingFile(const QString& path)
    : m_path(QFileInfo(path).absoluteFilePath()), m_target(linkTarget(path)),
      m_partialPath(marked(m_target, "partial")),
      m_files(new Files{QLockFile(m_partialPath + ".lock"), QFile(m_partialPath)})
{
    const QFileInfo target(m_target);
    const QFileInfo partial(m_partialPath);
    if (!target.dir().exists())
        throw InputError(path, "there is no such folder; make it, or choose another");
    if (target.exists() && !target.isFile())
        throw InputError(path, "is not a plain file; choose another name");
    if (target.exists() && !(target.isWritable() && target.permission(QFile::WriteOwner)))
        throw InputError(path, "is read-only; choose another name, or make it writable to replace it");
    if (partial.isSymLink() || (partial.exists() && !partial.isFile()))
        throw InputError(m_partialPath, "is in the way of the file that is to be written; remove it");

    const std::scoped_lock held(busy());
    QLockFile& lock = m_files->lock;
    lock.setStaleLockTime(0);
    // Only a lock that no process holds can be removed. Where none can be made, opening the file says why.
    if (!lock.tryLock() && lock.error() == QLockFile::LockFailedError &&
        !(lock.removeStaleLockFile() && lock.tryLock()))
        throw Error(path + ": is being written by another run; wait for that, or choose another name");
    if (QFileInfo::exists(m_partialPath))
        m_fate = Fate::Stays;
    else
        begin();
    pendingFiles().insert(this);
}

PendingFile::~PendingFile()
{
    const std::scoped_lock held(busy());
    pendingFiles().erase(this);
    if (m_fate == Fate::Goes || m_fate == Fate::StaysIfStopped)
        QFile::remove(m_partialPath);
}

void PendingFile::fail(const QString& reason) const
{
    throw Error(m_path + ": cannot be written: " + reason);
}

QString PendingFile::setAside()
{
    QString name;
    for (int number = 1; name.isEmpty() || QFileInfo::exists(name); ++number)
        name = marked(m_target, "partial-" + QString::number(number));
    if (!m_files->partial.rename(name))
        fail(m_files->partial.errorString());
    m_files->partial.setFileName(m_partialPath);
    begin();
    return name;
}

void PendingFile::begin()
{
    QFile& file = m_files->partial;
    file.close();
    QFile::remove(m_partialPath);
    m_fate = Fate::Goes;
    if (!file.open(QIODevice::WriteOnly | QIODevice::NewOnly | QIODevice::Unbuffered))
        fail(file.errorString());
    if (QFileInfo::exists(m_target))
        file.setPermissions(QFile::permissions(m_target));
}

void PendingFile::write(const QByteArray& bytes)
{
    if (isInherited())
        begin();
    for (qint64 done = 0; done < bytes.size();) { // a short write leaves its reason to the next
        const qint64 count = m_files->partial.write(bytes.constData() + done, bytes.size() - done);
        if (count <= 0)
            fail(m_files->partial.errorString());
        done += count;
    }
}

void PendingFile::close()
{
    const std::scoped_lock held(busy());
    m_files->partial.close();
    m_files->lock.unlock();
}

void PendingFile::markWorthKeeping()
{
    if (m_fate == Fate::Goes)
        m_fate = Fate::StaysIfStopped;
}

bool PendingFile::keep()
{
    if (m_fate == Fate::StaysIfStopped)
        m_fate = Fate::Stays;
    return m_fate == Fate::Stays;
}

void PendingFile::commit()
{
    const std::scoped_lock held(busy());
    m_files->partial.close();
    std::error_code failure; // unlike QFile::rename, this replaces a file in one step
    std::filesystem::rename(m_files->partial.filesystemFileName(), QFileInfo(m_target).filesystemFilePath(), failure);
    if (failure)
        fail(QString::fromStdString(failure.message()));
    m_fate = Fate::Committed;
    close();
}

std::recursive_mutex& PendingFile::busy()
{
    static std::recursive_mutex mutex;
    return mutex;
}

QString PendingFile::abandonAll()
{
    const std::scoped_lock held(busy());
    QString kept;
    for (PendingFile* file : pendingFiles()) {
        if (file->keep())
            kept = file->m_partialPath;
        else
            QFile::remove(file->m_partialPath);
        file->m_files->lock.unlock();
    }
    return kept;
}

} // namespace fringelight
