#include "app/document/fitjob.h"

namespace fringelight {

FitJob::FitJob(Document& document, Engine& engine) : m_document(document), m_engine(engine)
{
    connect(&document, &Document::changed, this, [this] {
        const Scene& scene = m_document.scene();
        if (Request(scene) != Request(m_known) || scene.look.measured.source() != m_known.look.measured.source())
            stop();
    });
}

void FitJob::start()
{
    stop();
    m_known = m_document.scene();
    m_work = std::make_shared<Work>();
    m_work->scene = m_known;
    m_document.setPlaying(true);
    emit activityChanged(tr("finding spots"));
    submitStage();
}

void FitJob::stop()
{
    if (!m_work)
        return;
    m_work->stopped = true;
    m_engine.submit({[work = std::exchange(m_work, nullptr)](JobContext& /*context*/) { // its buffers are that thread's
                         work->fit.reset();
                         return true;
                     },
                     [](const QString& /*problem*/) {}});
    m_document.setPlaying(false);
    emit activityChanged({});
}

void FitJob::submitStage()
{
    m_engine.submit({[work = m_work](JobContext& context) {
                         interruptionTest() = [work, closing = interruptionTest()] {
                             return work->stopped || closing();
                         };
                         throwIfInterrupted();
                         if (!work->fit) {
                             work->device = context.device();
                             work->fit.emplace(work->scene, context.resolver);
                         }
                         work->fit->step(*work->device);
                         if (work->fit->hasOrientation())
                             work->scene = work->fit->scene();
                         work->result = work->fit->result();
                         work->activity = work->fit->activity();
                         return true;
                     },
                     [this, work = m_work](const QString& problem) {
                         if (work == m_work)
                             takeStage(problem);
                     }});
}

void FitJob::takeStage(const QString& problem)
{
    const std::shared_ptr<Work> work = m_work;
    if (problem.isEmpty() && Request(work->scene) != Request(m_known)) {
        m_known = work->scene;
        m_document.edit([&](Scene& scene) {
            scene.physics = m_known.physics;
            scene.exposure = m_known.exposure;
            if (scene.look.measured.place == MeasuredPlace::Alone && !scene.look.overlay.predicted)
                scene.look.measured.place = MeasuredPlace::Beside;
        });
    }
    if (problem.isEmpty() && !work->activity.isEmpty()) {
        emit activityChanged(work->activity);
        submitStage();
        return;
    }
    stop();
    if (problem.isEmpty())
        emit finished(work->result);
    else
        emit failed(withLabels(problem).replace("no orientation", tr("No orientation")));
}

} // namespace fringelight
