#include "engine/io/examples.h"

#include "engine/base/text.h"
#include "engine/io/scenefile.h"

#include <QDir>

namespace fringelight {
namespace {

std::vector<Scene> scenesIn(const QString& folder)
{
    std::vector<Scene> scenes;
    for (const QFileInfo& entry : QDir(folder).entryInfoList()) {
        QFile file(entry.filePath());
        if (file.open(QIODevice::ReadOnly))
            scenes.push_back(parseScene(toText(file.readAll()), entry.filePath()).scene);
    }
    return scenes;
}

} // namespace

std::vector<Scene> examples()
{
    return scenesIn(":/resources/examples");
}

std::vector<Scene> lessons()
{
    return scenesIn(":/resources/lessons");
}

Scene exampleOf(const SampleKind& kind)
{
    const std::vector<Scene> all = examples();
    const auto found = std::ranges::find(all, &kind, [](const Scene& scene) { return &scene.physics.sample.kind(); });
    return found != all.end() ? *found : sceneOf(kind.defaults());
}

} // namespace fringelight
