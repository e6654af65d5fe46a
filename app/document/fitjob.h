// Fits the open scene to its measured image, on the engine's thread. The scene follows each stage.
#pragma once

#include "app/document/document.h"
#include "engine/fit/fit.h"
#include "engine/pipeline/engine.h"

namespace fringelight {

class FitJob : public QObject {
    Q_OBJECT

public:
    FitJob(Document& document, Engine& engine);

    /// All that it changes is one step to undo. An edit of the physics or of the image stops it.
    void start();
    /// The scene stays as far as it has come.
    void stop();
    bool isRunning() const { return m_work != nullptr; }

signals:
    /// What it is doing; empty once it has ended, in whatever way.
    void activityChanged(const QString& activity);
    void finished(const fringelight::FitResult& result);
    void failed(const QString& problem);

private:
    /// What the two threads share. They take turns with all but `stopped`.
    struct Work {
        Scene scene;
        std::shared_ptr<Compute> device;
        std::optional<Fit> fit;
        FitResult result;
        QString activity;
        std::atomic<bool> stopped = false;
    };

    void submitStage();
    void takeStage(const QString& problem);

    Document& m_document;
    Engine& m_engine;
    std::shared_ptr<Work> m_work;
    Scene m_known; ///< as the fit last left the document
};

} // namespace fringelight
