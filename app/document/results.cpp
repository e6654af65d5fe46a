#include "app/document/results.h"

#include "engine/studies/spots.h"
#include <QFileInfo>

namespace fringelight {

Findings withExcited(Findings findings)
{
    constexpr double liveEffort = 15'000; // a few milliseconds
    if (!findings.found.contains(excitedSubject) && findings.frame.experiment &&
        findings.frame.experiment->scene.offers().spots())
        findings.found[excitedSubject] = Finding::of(excitedWithin(*findings.frame.experiment, liveEffort));
    return findings;
}

Results::Results(Document& document, EngineLink& link) : m_document(document), m_engine(link.engine())
{
    connect(&document, &Document::changed, this, [this] {
        m_engine.study(questions());
        watchMeasured();
        setStale(m_stale && m_findings.frame.request != Request(m_document.scene()));
        if (!m_untilStale.isActive())
            m_untilStale.start();
    });
    m_untilStale.setSingleShot(true);
    m_untilStale.setInterval(500);
    connect(&m_untilStale, &QTimer::timeout, this,
            [this] { setStale(m_findings.frame.request != Request(m_document.scene())); });
    m_afterWriting.setSingleShot(true);
    m_afterWriting.setInterval(250);
    connect(&m_measuredFile, &QFileSystemWatcher::fileChanged, &m_afterWriting, qOverload<>(&QTimer::start));
    connect(&m_measuredFile, &QFileSystemWatcher::directoryChanged, &m_afterWriting, qOverload<>(&QTimer::start));
    connect(&m_afterWriting, &QTimer::timeout, this, [this] {
        watchMeasured();
        m_engine.reloadMeasured();
    });
    connect(&link, &EngineLink::found, this, &Results::take);
    connect(&link, &EngineLink::pictureReady, this, [this](const Shown& shown) {
        if (std::exchange(m_findings.frame, shown.frame).experiment != shown.frame.experiment) {
            m_findings.complete = false;
            m_findings.found.erase(excitedSubject);
        }
        setStale(false);
        m_untilStale.start();
        emit changed();
    });
}

void Results::setStale(bool stale)
{
    if (std::exchange(m_stale, stale) != stale)
        emit staleChanged();
}

Questions Results::questions() const
{
    Questions questions{m_document.scene().look.overlay, m_document.scene().look.measured};
    for (const auto& [view, subject] : m_subjects)
        questions.subjects.insert(subject);
    return questions;
}

void Results::setSubject(const QObject* view, const Subject& subject)
{
    m_subjects.erase(view);
    if (!subject.isEmpty())
        m_subjects[view] = subject;
    m_engine.study(questions());
}

/// A file that is replaced drops out of the watch, and so is added again. While it is away, its folder is watched.
void Results::watchMeasured()
{
    const QString& file = m_document.scene().look.measured.file;
    const QStringList watched = m_measuredFile.files() + m_measuredFile.directories();
    if (watched.value(0) == file)
        return;
    if (!watched.isEmpty())
        m_measuredFile.removePaths(watched);
    if (!file.isEmpty() && !m_measuredFile.addPath(file))
        m_measuredFile.addPath(QFileInfo(file).path());
}

/// Until the findings are complete, the old ones stay on show. But spots must not lag behind their picture.
void Results::take(const Findings& findings)
{
    if (experiment() == nullptr) // they are of a picture that has been forgotten
        return;
    Findings old = std::exchange(m_findings, findings);
    m_pictured = findings.frame.experiment;
    if (findings.frame.experiment != old.frame.experiment) { // a newer picture has overtaken them
        m_findings.frame = old.frame;
        m_findings.found.erase(excitedSubject);
        m_findings.complete = false;
    }
    if (!findings.complete)
        m_findings.found.merge(old.found);
    emit found();
    emit changed();
}

void Results::forget()
{
    m_findings = {};
    emit changed();
}

bool Results::isCurrent() const
{
    return m_findings.complete && m_findings.questions == questions() &&
           m_findings.frame.request == Request(m_document.scene());
}

} // namespace fringelight
