#include "engine/render/export.h"

#include "engine/scene/error.h"

#include <QFileInfo>

namespace fringelight {
namespace {

bool isNexus(const QString& path)
{
    return QStringList{"h5", "hdf5", "nxs", "cxi"}.contains(QFileInfo(path).suffix().toLower());
}

bool isFigure(const QString& path)
{
    return QFileInfo(path).suffix().toLower() == "png";
}

} // namespace

Export::Export(Scene scene, const QStringList& paths, FigureMaker makeFigure)
    : m_scene(std::move(scene)), m_makeFigure(std::move(makeFigure))
{
    for (const QString& path : paths) {
        if (!isNexus(path) && !isFigure(path))
            throw InputError(path, "the name does not say what to write; end it in .h5 or .png");
        m_files.emplace_back(path);
    }
}

void Export::prepare(const Resolver& resolver)
{
    m_resolver = resolver;
    const Experiment first = m_resolver.resolve(Request(m_scene));
    for (const PendingFile& file : m_files)
        if (isNexus(file.finalPath()))
            m_writers.emplace_back(file, m_scene, first);
}

bool Export::step(Compute& compute)
{
    if (!m_renderer)
        m_renderer.emplace(compute, m_resolver).start(Request(m_scene), Audience::None);
    m_renderer->step();
    if (!m_renderer->isFinal())
        return false;
    store();
    for (NexusWriter& writer : m_writers)
        writer.finish();
    m_writers.clear();
    for (PendingFile& file : m_files)
        file.commit();
    return true;
}

void Export::store()
{
    const Frame& frame = m_renderer->frame();
    for (const Note& each : frame.experiment->notes)
        note(each);
    if (frame.progress.stoppedShort)
        note({"Sampling reached its limit before the tolerance; the estimate of the error that is left is in "
              "/entry/simulation/error_estimate.",
              true});
    if (!m_writers.empty()) {
        const auto record =
            std::make_shared<FrameRecord>(FrameRecord{frame.experiment, m_renderer->readImage(), frame.progress.error});
        for (NexusWriter& writer : m_writers)
            writer.append(record);
    }
    for (PendingFile& file : m_files)
        if (isFigure(file.finalPath()))
            file.write(m_makeFigure(m_renderer->readPicture(), m_scene, file.finalPath()));
}

void Export::note(const Note& note)
{
    if (std::ranges::find(m_notes, note) == m_notes.end())
        m_notes.push_back(note);
}

double Export::fraction() const
{
    return m_renderer ? m_renderer->frame().progress.fraction : 0.0;
}

std::optional<double> Export::errorEstimate() const
{
    return m_renderer ? m_renderer->frame().progress.error : std::nullopt;
}

} // namespace fringelight
