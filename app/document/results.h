// The pictures and findings of the open scene, for all views.
#pragma once

#include "app/document/document.h"
#include "app/document/enginelink.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace fringelight {

/// With at least the inner reflections of a single crystal, if the engine has not yet found them all.
Findings withExcited(Findings findings);

/// What the engine has made of the document. Views draw from here, and say here which subjects they show.
class Results : public QObject {
    Q_OBJECT

public:
    Results(Document& document, EngineLink& link);

    /// For the newest picture. What has not been worked out for that yet is left over from an earlier one.
    const Findings& findings() const { return m_findings; }
    /// Until the next picture there is nothing.
    void forget();
    /// Whether the findings are all those of the open scene.
    bool isCurrent() const;
    /// Whether the picture has been of an earlier scene for long enough to mislead.
    bool isStale() const { return m_stale; }
    Questions questions() const;
    /// Null until there is a picture.
    const Experiment* experiment() const { return m_findings.frame.experiment.get(); }
    /// Null unless it is that of the newest frame.
    const Picture* picture() const
    {
        return m_pictured == m_findings.frame.experiment ? m_findings.picture.get() : nullptr;
    }

    /// A view shows a subject, or none if that is empty.
    void setSubject(const QObject* view, const Subject& subject);

signals:
    void changed();
    /// There is more than a newer picture.
    void found();
    void staleChanged();

private:
    void setStale(bool stale);
    void take(const Findings& findings);
    void watchMeasured();

    Document& m_document;
    Engine& m_engine;
    std::map<const QObject*, Subject> m_subjects;
    Findings m_findings;
    std::shared_ptr<const Experiment> m_pictured;
    bool m_stale = false;
    QTimer m_untilStale;
    QFileSystemWatcher m_measuredFile;
    QTimer m_afterWriting; ///< a file changes many times while it is written
};

} // namespace fringelight
