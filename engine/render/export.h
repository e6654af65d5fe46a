#pragma once

#include "engine/nexus/nexus.h"
#include "engine/render/renderer.h"
#include "engine/scene/series.h"

#include <list>

namespace fringelight {

/// The bytes of a picture file at `path`. The engine draws nothing, so the program supplies this.
using FigureMaker = std::function<QByteArray(const Picture& picture, const Scene& scene, const QString& path)>;

/// Renders a scene into files, a short step at a time. The files appear together at the end; an export that fails or
/// is dropped leaves none, and harms none that were there.
class Export {
public:
    /// Checks at once that each file can be written, and is of a kind that we write. Throws InputError and Error.
    Export(Scene scene, const QStringList& paths, FigureMaker makeFigure, std::optional<FrameRange> frames = {});

    /// Starts from what the resolver has derived already. Throws InputError if the scene cannot be rendered.
    void prepare(const Resolver& resolver);
    /// Returns whether the export is complete. The device must be the same each time.
    bool step(Compute& compute);

    double fraction() const;
    std::optional<double> errorEstimate() const;
    /// What the user should be told of the result, each thing once.
    const std::vector<Note>& notes() const { return m_notes; }

private:
    void store(Renderer& renderer);
    std::shared_ptr<const FrameRecord> record(Renderer& renderer);
    void note(const Note& note);

    Scene m_scene;
    FigureMaker m_makeFigure;
    FrameRange m_frames;
    int m_frame = 0;    ///< the one in hand
    int m_pictured = 0; ///< the one that a picture shows
    std::list<PendingFile> m_files;
    std::list<NexusWriter> m_writers;
    Resolver m_resolver;
    std::optional<Renderer> m_renderer;
    std::vector<Note> m_notes;
};

} // namespace fringelight
