#include "app/figure/movie.h"

#include "app/figure/figure.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

#include <QFileInfo>
#include <QStandardPaths>

namespace fringelight {

bool Movie::isPossible()
{
    return !QStandardPaths::findExecutable("ffmpeg").isEmpty();
}

Movie::Movie(const QString& path, const Scene& scene) : m_scene(scene), m_file(path)
{
    if (scene.series.frames < 2)
        throw KeyError("series.frames", "a movie needs a series; give more than one frame, and a series.sweep");
    if (!isPossible())
        throw Error(path + ": a movie needs ffmpeg; install it, or write numbered pictures such as frame-####.png");
    m_scene.look.figure.raw = false;
}

Movie::~Movie()
{
    m_encoder.kill();
    m_encoder.waitForFinished();
}

void Movie::start()
{
    m_file.begin();
    const QString format = QFileInfo(m_file.finalPath()).suffix().toLower();
    QStringList arguments{"-loglevel",
                          "error",
                          "-f",
                          "rawvideo",
                          "-pixel_format",
                          "rgb0",
                          "-video_size",
                          QStringLiteral("%1x%2").arg(m_size.width()).arg(m_size.height()),
                          "-framerate",
                          numberText(m_scene.look.figure.framesPerS),
                          "-i",
                          "pipe:0"};
    if (format == "gif")
        arguments << "-vf" << "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1";
    else // what every player takes
        arguments << "-vf" << "pad=ceil(iw/2)*2:ceil(ih/2)*2" << "-pix_fmt" << "yuv420p" << "-crf" << "18";
    arguments << "-f" << format << "-y" << "file:" + m_file.partialPath();
    m_encoder.start(QStandardPaths::findExecutable("ffmpeg"), arguments);
    if (!m_encoder.waitForStarted())
        fail();
}

void Movie::add(const std::vector<Subfigure>& panels, int /*frame*/)
{
    m_contrast.follow(commonLevels(panels.back().findings), false);
    m_contrast.advance(1.0 / m_scene.look.figure.framesPerS);
    const QImage image =
        Figure(panels, Medium::Pixels, panels.size() == 1 ? std::optional(m_contrast.levels()) : std::nullopt).image();
    if (m_size.isEmpty()) {
        m_size = image.size();
        start();
    }
    const QImage frame = image.scaled(m_size).convertToFormat(QImage::Format_RGBX8888);
    m_encoder.write(reinterpret_cast<const char*>(frame.constBits()), frame.sizeInBytes());
    while (m_encoder.bytesToWrite() > 0)
        if (!m_encoder.waitForBytesWritten(120'000))
            fail();
}

void Movie::finish()
{
    m_encoder.closeWriteChannel();
    if (!m_encoder.waitForFinished(600'000) || m_encoder.exitStatus() != QProcess::NormalExit ||
        m_encoder.exitCode() != 0)
        fail();
}

QString Movie::keep()
{
    if (m_encoder.state() == QProcess::Running) {
        finish();
        m_file.markWorthKeeping();
    }
    return m_file.keep() ? m_file.partialPath() : QString();
}

void Movie::fail()
{
    m_encoder.waitForFinished(1000);
    const QString said = toText(m_encoder.readAllStandardError()).trimmed();
    throw Error(m_file.finalPath() + ": ffmpeg could not write it; write numbered pictures such as frame-####.png\n" +
                (said.isEmpty() ? m_encoder.errorString() : said));
}

} // namespace fringelight
