// The figure of each frame of a series, encoded by ffmpeg. Automatic contrast is steadied as in a drag.
#pragma once

#include "app/figure/contrast.h"
#include "engine/pipeline/export.h"

#include <QProcess>
#include <QSize>

namespace fringelight {

class Movie : public FigureFile {
public:
    /// Throws InputError if the scene is no series, and Error without ffmpeg.
    Movie(const QString& path, const Scene& scene);
    ~Movie() override;

    static bool isPossible();

    bool takesAll() const override { return true; }
    void add(const std::vector<Subfigure>& panels, int frame) override;
    void finish() override;
    void commit() override { m_file.commit(); }
    QString keep() override;

private:
    void start();
    [[noreturn]] void fail();

    Scene m_scene;
    PendingFile m_file;
    QProcess m_encoder;
    QSize m_size;
    SteadyContrast m_contrast;
};

} // namespace fringelight
