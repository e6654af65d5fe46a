// The lessons and the examples, as pictures to choose from.
#pragma once

#include "engine/scene/scene.h"

#include <QDialog>

namespace fringelight {

class Gallery : public QDialog {
    Q_OBJECT

public:
    Gallery(bool showsLessons, QWidget* parent);

signals:
    void chosen(const fringelight::Scene& scene);

private:
    QWidget* makePage(const QString& name, const std::vector<Scene>& scenes, const QStringList& files);
};

} // namespace fringelight
