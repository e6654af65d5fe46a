#include "engine/io/maskfile.h"

#include "engine/base/text.h"
#include "engine/io/png.h"

#include <QFileInfo>
#include <QImageReader>

namespace fringelight {

bool isPlainPicture(const QString& path)
{
    return QFileInfo(path).isFile() &&
           QByteArrayList{"png", "jpeg", "gif", "bmp", "webp"}.contains(QImageReader::imageFormat(path)) &&
           !pngCarriesScene(path);
}

Mask readMask(const QString& path)
{
    constexpr int64_t mostPictured = 1 << 27;
    QImageReader reader(path);
    reader.setDecideFormatFromContent(true);
    reader.setAutoTransform(true);
    if (const QSize size = reader.size(); int64_t(size.width()) * size.height() > mostPictured)
        throw InputError(path, "has more than 134 million pixels, which is the limit; give a smaller picture");
    QImageReader::setAllocationLimit(int(8 * mostPictured >> 20U));
    QImage image = reader.read();
    if (image.isNull())
        throw InputError(path,
                         "cannot be read as a picture (" + reader.errorString() + "); give a PNG, JPEG, GIF or BMP");
    Mask mask{.report = {withNumbers("%1 × %2 pixels", image.width(), image.height())}};
    if (std::max(image.width(), image.height()) > Mask::mostSide) {
        const QSize size = image.size().scaled(Mask::mostSide, Mask::mostSide, Qt::KeepAspectRatio).expandedTo({1, 1});
        image = image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        mask.report.understood += withNumbers(", shrunk to %1 × %2", size.width(), size.height());
    }
    image.convertTo(QImage::Format_ARGB32);
    mask.width = image.width();
    mask.height = image.height();
    for (int y = 0; y < mask.height; ++y)
        for (int x = 0; x < mask.width; ++x) // what is transparent lets light through
            mask.transmission.push_back(
                std::lerp(1.0F, float(qGray(image.pixel(x, y))) / 255.0F, float(qAlpha(image.pixel(x, y))) / 255.0F));
    return mask;
}

bool isHalftone(const QString& path)
{
    const std::vector<float> grays = readMask(path).transmission;
    return 4 * std::ranges::count_if(grays, [](float gray) { return gray > 0.01F && gray < 0.99F; }) >
           std::ssize(grays);
}

Mask maskOfDrawing(const QString& rows)
{
    const QStringList lines = rows.simplified().split(' ');
    Mask mask{.width = int(lines.front().size()), .height = int(lines.size())};
    if (mask.width == 0 || std::max(mask.width, mask.height) > Mask::mostSide)
        throw KeyError("aperture.drawing", withNumbers("give from 1 to %1 rows and columns", Mask::mostSide));
    for (qsizetype y = 0; y < lines.size(); ++y) {
        if (lines[y].size() != mask.width || lines[y].count('#') + lines[y].count('.') != mask.width)
            throw KeyError(
                "aperture.drawing",
                withNumbers("its row %1 must have %2 characters, like the first: # where light passes, and a "
                            "full stop elsewhere",
                            y + 1, mask.width));
        for (const QChar sign : lines[y])
            mask.transmission.push_back(sign == '#' ? 1.0F : 0.0F);
    }
    return mask;
}

QString drawingText(const Mask& mask)
{
    QString rows;
    for (int y = 0; y < mask.height; ++y) {
        for (int x = 0; x < mask.width; ++x)
            rows += mask.at(x, y) > 0.5F ? '#' : '.';
        rows += '\n';
    }
    return rows;
}

} // namespace fringelight
