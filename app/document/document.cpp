#include "app/document/document.h"

#include "engine/scene/parameter.h"

#include <QCoreApplication>
#include <QEvent>

namespace fringelight {

Document::Document(QObject* parent) : QObject(parent)
{
    QCoreApplication::instance()->installEventFilter(this);
}

bool Document::isModified() const
{
    Scene essence = scene();
    essence.look.view = m_now.saved.look.view;
    essence.look.overlay = m_now.saved.look.overlay;
    if (m_now.path.isEmpty()) // to turn an example over in the hand is no work yet
        essence.physics.orientation = m_now.saved.physics.orientation;
    return essence != m_now.saved;
}

bool Document::isFinishedLesson() const
{
    return !scene().look.lesson.text.isEmpty() && scene().look.lesson == m_now.saved.look.lesson;
}

bool Document::holdsOwnWork(bool pinsCount) const
{
    const auto isWritten = [&](const Parameter& row) {
        const Value value = row.field.get(scene());
        return (row.editor == Editor::Prose || row.editor == Editor::Drawing || row.editor == Editor::Atoms) &&
               value != Value() && value != row.field.get(m_now.saved);
    };
    return !isFinishedLesson() && (std::ranges::any_of(parameters(), isWritten) ||
                                   (pinsCount && !scene().pins.empty() && scene().pins != m_now.saved.pins));
}

bool Document::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const QEvent::Type type = event->type();
    const bool presses = type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick;
    if (presses || type == QEvent::MouseButtonRelease || type == QEvent::KeyPress) {
        if (std::exchange(m_mouseDown, presses) != presses)
            m_stepOpen = false;
    }
    if (presses || type == QEvent::Wheel || type == QEvent::KeyPress || type == QEvent::Shortcut)
        m_repeating = type == QEvent::Wheel || type == QEvent::KeyPress;
    return false;
}

void Document::setPlaying(bool playing)
{
    m_playing += playing ? 1 : -1;
    m_stepOpen = false;
}

void Document::beginStep()
{
    constexpr size_t mostSteps = 500;
    m_past.push_back(m_now);
    if (m_past.size() > mostSteps)
        m_past.pop_front();
    m_future.clear();
    m_stepOpen = false;
}

void Document::accept(const Scene& next)
{
    if (!m_stepOpen || (!m_mouseDown && m_playing == 0)) {
        QStringList keys;
        for (const Parameter& row : parameters())
            if (row.field.get(next) != row.field.get(scene()))
                keys << row.key;
        if (std::exchange(m_stepKeys, keys) != keys || !m_stepOpen || !m_repeating || m_sinceEdit.elapsed() > 600)
            beginStep();
    }
    m_stepOpen = true;
    m_sinceEdit.start();
    m_now.scene = next;
    emit changed();
}

void Document::jumpTo(const State& next)
{
    beginStep();
    m_now = next;
    emit jumped();
    emit replaced();
    emit changed();
}

void Document::replace(const Scene& scene, const QString& path)
{
    jumpTo({scene, scene, path, ++m_identities});
}

void Document::amend(const Scene& scene)
{
    jumpTo({scene, m_now.saved, m_now.path, m_now.identity});
}

void Document::revert()
{
    Scene scene = m_now.saved;
    scene.pins = m_now.scene.pins;
    amend(scene);
}

void Document::markSaved(int identity, const Scene& scene, const QString& path)
{
    const auto mark = [&](State& state) {
        if (state.identity == identity)
            state = {state.scene, scene, path, identity};
    };
    mark(m_now);
    std::ranges::for_each(m_past, mark); // undoing an edit does not undo the saving
    std::ranges::for_each(m_future, mark);
    emit changed();
}

void Document::forgetHistory()
{
    m_past.clear();
    m_future.clear();
    emit changed();
}

void Document::travel(std::deque<State>& from, std::deque<State>& to)
{
    if (from.empty())
        return;
    to.push_back(std::exchange(m_now, from.back()));
    from.pop_back();
    m_stepOpen = false;
    emit jumped();
    emit changed();
}

} // namespace fringelight
