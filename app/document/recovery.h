// Getting unsaved work back after a crash.
#pragma once

#include "app/document/document.h"
#include "engine/pipeline/engine.h"

#include <QLockFile>
#include <QTimer>

#include <list>

namespace fringelight {

/// Keeps a copy of an unsaved scene on disk, which outlasts the window only if that does not close in order.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(Document& document, Engine& engine);
    ~Recovery() override;

    /// The newest copy that a window left behind; empty if there is none. Only one window gets it, and it is removed
    /// when that closes.
    QString claimOrphan();

private:
    /// What the engine's thread shares. A write that is still queued when the window closes must not be done.
    struct Copy {
        std::mutex mutex;
        QString path;
    };

    void write();

    Document& m_document;
    Engine& m_engine;
    std::shared_ptr<Copy> m_copy = std::make_shared<Copy>();
    std::list<QLockFile> m_locks; ///< of its own copy, and of those that it claimed
    QTimer m_pause;
};

} // namespace fringelight
