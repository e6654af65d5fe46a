#include "app/document/filejobs.h"

#include "app/figure/colormap.h"
#include "app/figure/figurefiles.h"
#include "engine/io/png.h"
#include "engine/io/scenefile.h"
#include "engine/pipeline/export.h"
#include "engine/pipeline/opening.h"

#include <QFileInfo>

namespace fringelight {

namespace {

/// What an exported PNG shows, or the first frame of an exported HDF5 file. Throws InputError.
QImage storedPicture(const QString& path, const View& view)
{
    if (isPng(path))
        return QImage(path, "PNG");
    const Picture picture = readNexusPicture(path);
    return colorize(picture, {view.colorMap, {view, picture.info.levels}});
}

} // namespace

FileJobs::FileJobs(Document& document, Engine& engine, QObject* parent)
    : QObject(parent), m_document(document), m_engine(engine)
{
    m_poll.setInterval(100);
    connect(&m_poll, &QTimer::timeout, this, &FileJobs::reportProgress);
}

void FileJobs::submit(std::function<bool(JobContext&)> step, std::function<void(bool)> done)
{
    emit started();
    m_engine.submit({std::move(step), [this, done = std::move(done)](const QString& problem) {
                         done(problem.isEmpty());
                         if (!problem.isEmpty())
                             emit failed(withLabels(problem));
                         emit ended();
                     }});
}

void FileJobs::open(const QStringList& paths, const QStringList& settings)
{
    openWith(paths, std::bind_front(openFiles, paths, settings));
}

void FileJobs::openWith(const QStringList& paths, const std::function<Opened(const Scene&, Resolver&)>& read)
{
    const auto opened = std::make_shared<Opened>();
    const auto stored = std::make_shared<QImage>();
    submit(
        [=, current = m_document.scene()](JobContext& context) {
            *opened = read(current, context.resolver);
            if (!opened->storedPath.isEmpty())
                *stored = storedPicture(opened->storedPath, opened->scene.look.view);
            return true;
        },
        [this, opened, stored, paths](bool good) {
            if (!good)
                return;
            if (opened->amends)
                m_document.amend(opened->scene);
            else
                m_document.replace(opened->scene, opened->scenePath);
            for (const QString& path : paths)
                if (!isBuiltin(path))
                    emit used(QFileInfo(path).absoluteFilePath());
            m_engine.reload(); // the scene may be the same, and its files not
            m_engine.reloadMeasured();
            if (!stored->isNull())
                emit storedShown(*stored);
            QStringList news;
            if (!opened->understood.isEmpty() && !paths.isEmpty())
                news << tr("Read %1").arg(opened->understood.join("; "));
            if (!opened->adjusted.isEmpty())
                news << tr("Changed to suit it: %1").arg(opened->adjusted.join(", "));
            if (!news.isEmpty())
                emit succeeded(news.join(". "));
            if (!opened->warnings.isEmpty())
                emit warned(opened->warnings.join(' '));
        });
}

void FileJobs::openAs(const Parameter& row, const QString& path)
{
    openWith({path}, std::bind_front(openForKey, std::cref(row), path));
}

void FileJobs::setUp(const SetUp& chosen)
{
    openWith({}, std::bind_front(openSetUp, chosen));
}

void FileJobs::recover(const QString& path)
{
    const auto recovered = std::make_shared<Scene>();
    submit(
        [=](JobContext&) {
            *recovered = loadScene(path).scene;
            return true;
        },
        [this, recovered](bool good) {
            if (!good)
                return;
            m_document.replace(*recovered, {});
            m_document.markSaved(m_document.identity(), {}, {});
        });
}

void FileJobs::save(const QString& path)
{
    ++m_saving;
    const Scene scene = m_document.scene();
    submit(
        [=](JobContext&) {
            PendingFile file(path);
            file.write(sceneText(scene, path).toUtf8());
            file.commit();
            return true;
        },
        [this, scene, path, identity = m_document.identity()](bool good) {
            --m_saving;
            if (!good)
                return;
            m_document.markSaved(identity, scene, path);
            emit used(QFileInfo(path).absoluteFilePath());
            emit succeeded(tr("Saved %1").arg(QFileInfo(path).fileName()));
        });
}

void FileJobs::exportTo(const QString& path, const Scene& scene)
{
    struct Work {
        std::shared_ptr<Compute> device;
        std::optional<Export> task;
    };
    const auto state = m_exports.emplace_back(std::make_shared<ExportState>());
    const auto warnings = std::make_shared<QStringList>();
    const auto kept = std::make_shared<QString>();
    m_poll.start();
    submit(
        [=, work = std::make_shared<Work>()](JobContext& context) {
            interruptionTest() = [state, closing = interruptionTest()] { return state->cancelled || closing(); };
            bool complete = false;
            try {
                throwIfInterrupted();
                if (!work->task) {
                    work->device = context.device();
                    work->task.emplace(scene, QStringList{path}, makeFigureFile).prepare(context.resolver);
                }
                complete = work->task->step(*work->device);
            } catch (const Interrupted&) {
                *kept = work->task ? work->task->stop() : QString();
                work->task.reset();
                return true;
            }
            state->fraction = complete ? 1.0 : std::min(work->task->fraction(), 0.99);
            for (const Note& note : work->task->notes())
                if (complete && note.warning)
                    *warnings << note.text;
            return complete;
        },
        [this, state, warnings, kept, path](bool good) {
            m_exports.remove(state);
            reportProgress();
            if (good)
                emit succeeded(
                    (state->fraction == 1.0 ? tr("Exported %1") : tr("Cancelled %1")).arg(QFileInfo(path).fileName()));
            if (!kept->isEmpty())
                emit warned(tr("The export was cancelled; %1. Export to the same name to go on.").arg(*kept));
            if (!warnings->isEmpty())
                emit warned(withLabels(warnings->join(' ')));
        });
}

void FileJobs::cancelExports()
{
    for (const auto& state : m_exports)
        state->cancelled = true;
}

void FileJobs::reportProgress()
{
    std::optional<double> fraction;
    for (const auto& state : m_exports)
        fraction = fraction.value_or(0.0) + state->fraction / double(m_exports.size());
    if (!fraction)
        m_poll.stop();
    emit exportProgressed(fraction);
}

} // namespace fringelight
