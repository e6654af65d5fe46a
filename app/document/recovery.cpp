#include "app/document/recovery.h"

#include "engine/base/files.h"
#include "engine/base/pendingfile.h"
#include "engine/io/scenefile.h"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace fringelight {
namespace {

QDir recoveryFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/fringelight/recovery";
}

} // namespace

Recovery::Recovery(Document& document, Engine& engine) : m_document(document), m_engine(engine)
{
    recoveryFolder().mkpath(".");
    m_copy->path = recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".toml");
    m_locks.emplace_back(m_copy->path + ".lock").tryLock();
    m_pause.setSingleShot(true);
    m_pause.setInterval(1000);
    connect(&m_pause, &QTimer::timeout, this, &Recovery::write);
    connect(&document, &Document::changed, this, [this] {
        if (!m_pause.isActive())
            m_pause.start();
    });
}

Recovery::~Recovery()
{
    const std::scoped_lock guard(m_copy->mutex);
    m_copy->path.clear();
    for (const QLockFile& lock : m_locks)
        QFile::remove(lock.fileName().chopped(5));
}

QString Recovery::claimOrphan()
{
    for (const QFileInfo& entry : recoveryFolder().entryInfoList({"*.toml"}, QDir::Files, QDir::Time)) {
        if (entry.completeSuffix() != "toml") // it was never finished
            continue;
        QLockFile& lock = m_locks.emplace_back(entry.filePath() + ".lock");
        lock.setStaleLockTime(0); // it is stale only if its process is gone
        if (lock.tryLock())
            return entry.filePath();
        m_locks.pop_back();
    }
    return {};
}

void Recovery::write()
{
    const auto step = [copy = m_copy, scene = m_document.scene(), unsaved = m_document.isModified()](JobContext&) {
        const std::scoped_lock guard(copy->mutex);
        if (copy->path.isEmpty())
            return true;
        if (unsaved) {
            PendingFile file(copy->path);
            file.write(sceneText(scene, copy->path).toUtf8());
            file.commit();
        } else {
            QFile::remove(copy->path);
        }
        return true;
    };
    m_engine.submit({step, [](const QString& /*problem*/) {}}); // the next change tries again
}

} // namespace fringelight
