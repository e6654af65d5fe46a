#pragma once

#include "engine/scene/scene.h"

#include <QObject>

namespace fringelight {

/// The open scene. Everything in the window edits it, and follows it.
class Document : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    const Scene& scene() const { return m_scene; }
    /// The scene file that it was read from or saved to; empty if there is none.
    const QString& path() const { return m_path; }
    /// Whether there is more to lose than the look of the picture.
    bool isModified() const { return Request(m_scene) != Request(m_saved); }

    template <typename Change>
    void edit(Change change)
    {
        Scene next = m_scene;
        change(next);
        if (std::exchange(m_scene, next) != next)
            emit changed();
    }

    void replace(const Scene& scene, const QString& path)
    {
        m_scene = m_saved = scene;
        m_path = path;
        emit replaced();
        emit changed();
    }

    void markSaved(const Scene& scene, const QString& path)
    {
        m_saved = scene;
        m_path = path;
        emit changed();
    }

signals:
    void changed();
    /// It is another scene altogether.
    void replaced();

private:
    Scene m_scene;
    Scene m_saved;
    QString m_path;
};

} // namespace fringelight
