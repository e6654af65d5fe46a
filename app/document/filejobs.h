// Opening, saving and exporting the document, all on the engine's thread.
#pragma once

#include "app/document/document.h"
#include "engine/pipeline/engine.h"
#include "engine/pipeline/opening.h"
#include "engine/scene/parameter.h"

#include <QTimer>

#include <QImage>
#include <atomic>
#include <list>

namespace fringelight {

class FileJobs : public QObject {
    Q_OBJECT

public:
    FileJobs(Document& document, Engine& engine, QObject* parent = nullptr);

    /// `settings` are as for --set. If the files cannot be used, the document stays as it is.
    void open(const QStringList& paths, const QStringList& settings = {});
    /// Takes a file as the value of one key.
    void openAs(const Parameter& row, const QString& path);
    /// Moves the sample to that experiment, which takes reading its files.
    void setUp(const SetUp& chosen);
    /// Opens a scene file as changes that are not saved.
    void recover(const QString& path);
    void save(const QString& path);
    /// The kind of file goes by its name.
    void exportTo(const QString& path, const Scene& scene);
    void cancelExports();
    /// Whether closing now would lose a file that the user has asked for.
    bool isWriting() const { return m_saving > 0 || !m_exports.empty(); }

signals:
    void started();
    /// An export has been opened whose scene lacks files.
    void storedShown(const QImage& picture);
    /// A file has been opened or saved, and is worth offering again.
    void used(const QString& path);
    void succeeded(const QString& message);
    void failed(const QString& problem);
    void warned(const QString& warning);
    /// The share of the exports that is done; nothing when there are none.
    void exportProgressed(std::optional<double> fraction);
    /// A job has ended, well or badly.
    void ended();

private:
    /// What the two threads share of an export.
    struct ExportState {
        std::atomic<double> fraction = 0.0;
        std::atomic<bool> cancelled = false;
    };

    /// `done` is told whether it went well.
    void submit(std::function<bool(JobContext&)> step, std::function<void(bool)> done);
    void openWith(const QStringList& paths, const std::function<Opened(const Scene&, Resolver&)>& read);
    void reportProgress();

    Document& m_document;
    Engine& m_engine;
    int m_saving = 0;
    std::list<std::shared_ptr<ExportState>> m_exports;
    QTimer m_poll;
};

} // namespace fringelight
