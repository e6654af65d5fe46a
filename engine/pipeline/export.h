// Renders a scene into files.
#pragma once

#include "engine/io/nexus.h"
#include "engine/pipeline/studyrunner.h"
#include "engine/scene/series.h"

#include <list>

namespace fringelight {

/// An output that shows findings: a picture, numbered pictures, a movie, a table. The engine draws nothing, so the
/// program supplies these.
class FigureFile {
public:
    virtual ~FigureFile() = default;
    /// Whether it takes every frame, rather than the one that the scene shows.
    virtual bool takesAll() const = 0;
    virtual void add(const Findings& findings) = 0;
    /// Does all that can still fail, but for giving the files their names.
    virtual void finish() {}
    virtual void commit() = 0;
};

/// The output that a name asks for. Throws InputError if there is no such kind.
using FigureMaker = std::function<std::unique_ptr<FigureFile>(const QString& path, const Scene& scene)>;

/// It works a short step at a time. The files appear together at the end; an export that fails or
/// is dropped leaves none, and harms none that were there.
class Export {
public:
    /// Checks at once that each file can be written, and is of a kind that we write. Throws InputError and Error.
    Export(Scene scene, const QStringList& paths, const FigureMaker& makeFigure, std::optional<FrameRange> frames = {});

    /// Starts from what the resolver has derived already. Throws InputError if the scene cannot be rendered.
    void prepare(const Resolver& resolver);
    /// Returns whether the export is complete. The device must be the same each time.
    bool step(Compute& compute);

    double fraction() const;
    /// Of the image in hand.
    Progress progress() const { return m_renderer ? m_renderer->frame().progress : Progress(); }
    /// What the user should be told of the result, each thing once.
    const std::vector<Note>& notes() const { return m_notes; }

    /// Whether a name is that of a file of data, rather than of a FigureFile.
    static bool isData(const QString& path);

private:
    /// One image of a frame, and all that is made from it.
    struct Task {
        Request request;
        Questions questions;
        std::vector<Dataset> datasets;
        bool isCounts = false; ///< whether it is the HDF5 files' data
        bool isFigure = false;
    };

    void planFrame();
    void planDataset(const Dataset& dataset);
    void planFigures();
    bool stepTask(Renderer& renderer);
    void store(Renderer& renderer);
    void storeData(Renderer& renderer, const Findings& findings);
    bool isWanted(const FigureFile& figure) const { return figure.takesAll() || m_frame == m_scene.look.view.frame; }
    void note(const Note& note);
    void commit();

    Scene m_scene;
    FrameRange m_frames;
    int m_frame = 0;          ///< the one in hand
    std::deque<Task> m_tasks; ///< of it, that are still to do
    std::list<PendingFile> m_files;
    std::list<NexusWriter> m_writers;
    std::vector<std::unique_ptr<FigureFile>> m_figures;
    Resolver m_resolver;
    std::optional<Renderer> m_renderer;
    StudyRunner m_studies;
    std::vector<Note> m_notes;
};

} // namespace fringelight
