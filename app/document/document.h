// The open scene, and those before it. Everything in the window edits it, and follows it.
#pragma once

#include "engine/scene/scene.h"

#include <QElapsedTimer>
#include <QObject>

#include <deque>

namespace fringelight {

class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(QObject* parent = nullptr);

    const Scene& scene() const { return m_now.scene; }
    /// The scene file that it was read from or saved to; empty if there is none.
    const QString& path() const { return m_now.path; }
    /// Whether there is more to lose than the way of looking at the picture.
    bool isModified() const;
    /// Whether the user has typed or drawn something that is not saved: a lesson, atoms, a mask or, if they count,
    /// pins. What a class does to a lesson is no such work.
    bool holdsOwnWork(bool pinsCount) const;
    /// Whether it is a lesson as it was opened or saved, however its sliders stand.
    bool isFinishedLesson() const;

    /// Returns whether that has changed anything.
    template <typename Change>
    bool edit(Change change)
    {
        Scene next = scene();
        change(next);
        if (next == scene())
            return false;
        accept(next);
        return true;
    }

    void replace(const Scene& scene, const QString& path);
    /// An edit that is a step by itself, such as taking in a file.
    void amend(const Scene& scene);
    /// Stays the same through edits, and changes when the scene is replaced.
    int identity() const { return m_now.identity; }
    /// Saving takes a while, so the scene of that identity may no longer be the open one.
    void markSaved(int identity, const Scene& scene, const QString& path);
    /// Goes back to the scene as it was opened or saved, but keeps the pins.
    void revert();

    // One step is all that happens while a mouse button is down or a slider plays, or a quick run of edits of one key.
    bool canUndo() const { return !m_past.empty(); }
    bool canRedo() const { return !m_future.empty(); }
    void undo() { travel(m_past, m_future); }
    void redo() { travel(m_future, m_past); }
    void forgetHistory();
    /// A slider starts or stops playing.
    void setPlaying(bool playing);

signals:
    void changed();
    /// It is another scene altogether.
    void replaced();
    /// It has been replaced, or an edit has been undone.
    void jumped();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct State {
        Scene scene;
        Scene saved;
        QString path;
        int identity = 0;
    };

    void accept(const Scene& next);
    void jumpTo(const State& next);
    void beginStep();
    void travel(std::deque<State>& from, std::deque<State>& to);

    State m_now;
    std::deque<State> m_past;
    std::deque<State> m_future;
    int m_identities = 0;
    bool m_stepOpen = false;
    bool m_mouseDown = false;
    bool m_repeating = false; ///< whether the last input was a key or the wheel, whose edits come in runs
    int m_playing = 0;
    QStringList m_stepKeys;
    QElapsedTimer m_sinceEdit;
};

} // namespace fringelight
