#include "engine/io/png.h"

#include "engine/io/scenefile.h"

#include <QBuffer>
#include <QImageReader>

namespace fringelight {
namespace {

constexpr auto sceneKey = "FringelightScene";

} // namespace

QByteArray pngBytes(const QImage& picture, const Scene& scene, const QString& path)
{
    QImage image = picture;
    image.setText(sceneKey, sceneText(scene, path, Checksums::Store));
    QBuffer buffer;
    if (!image.save(&buffer, "PNG"))
        throw Error(path + ": the picture cannot be encoded");
    return buffer.data();
}

bool isPng(const QString& path)
{
    return QImageReader::imageFormat(path) == "png";
}

bool pngCarriesScene(const QString& path)
{
    return QImageReader(path, "png").textKeys().contains(sceneKey);
}

bool isPngOf(const QString& file, const Scene& scene, const QString& path)
{
    return QImage(file, "png").text(sceneKey) == sceneText(scene, path, Checksums::Store);
}

QString readPngScene(const QString& path)
{
    // QImageReader::text would join the lines, so the picture is read too.
    QImageReader::setAllocationLimit(int(4 * mostPixels / (1 << 20)));
    QImageReader reader(path, "png");
    const QString text = reader.textKeys().contains(sceneKey) ? reader.read().text(sceneKey) : QString();
    if (text.isEmpty())
        throw InputError(
            path, "carries no scene; give a whole PNG that Fringelight exported and no other program saved again");
    return text;
}

} // namespace fringelight
