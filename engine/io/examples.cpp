#include "engine/io/examples.h"

#include "engine/base/text.h"
#include "engine/io/scenefile.h"

#include <QDir>

namespace fringelight {
namespace {

QStringList sceneFilesIn(const QString& folder)
{
    QStringList paths;
    for (const QFileInfo& entry : QDir(folder).entryInfoList())
        paths << entry.filePath();
    std::ranges::sort(paths, {},
                      [](const QString& path) { return QFileInfo(path).fileName().section('-', 0, 0).toInt(); });
    return paths;
}

std::vector<Scene> scenesIn(const QStringList& paths)
{
    std::vector<Scene> scenes;
    for (const QString& path : paths)
        if (QFile file(path); file.open(QIODevice::ReadOnly))
            scenes.push_back(parseScene(toText(file.readAll()), path).scene);
    return scenes;
}

} // namespace

QStringList exampleFiles()
{
    return sceneFilesIn(":/resources/examples");
}

QStringList lessonFiles()
{
    return sceneFilesIn(":/resources/lessons");
}

std::vector<Scene> examples()
{
    return scenesIn(exampleFiles());
}

std::vector<Scene> lessons()
{
    return scenesIn(lessonFiles());
}

Scene newScene()
{
    return scenesIn({":/resources/new.toml"}).front();
}

Scene exampleOf(const SampleKind& kind)
{
    const std::vector<Scene> all = examples();
    const auto found = std::ranges::find(all, &kind, [](const Scene& scene) { return &scene.physics.sample.kind(); });
    return found != all.end() ? *found : sceneOf(kind.defaults());
}

} // namespace fringelight
