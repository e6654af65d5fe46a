// Holds what is on screen to what an export would have.
#pragma once

#include "tests/app/viewer.h"

namespace fringelight {

inline Picture pictureOf(const Scene& scene)
{
    Resolver resolver;
    Renderer renderer(testDevice(), resolver);
    renderer.render(Request(scene));
    return renderer.readPicture();
}

inline QImage plainPicture(const Scene& scene)
{
    const Picture picture = pictureOf(scene);
    return colorize(picture,
                    {scene.look.view.colorMap, {scene.look.view, picture.info.levels, resolved(scene).legend}});
}

/// The share of the picture's pixels whose colour on screen is more than a step of the table from the export's.
inline double disagreement(Viewer& viewer)
{
    const QImage screen = viewer.settled();
    const QImage figure = plainPicture(viewer.scene());
    const QRectF place = viewer.pattern().place();
    int wrong = 0;
    for (int y = 0; y < figure.height(); ++y) {
        for (int x = 0; x < figure.width(); ++x) {
            const QPointF point = place.topLeft() + QPointF((x + 0.5) / figure.width() * place.width(),
                                                            (y + 0.5) / figure.height() * place.height());
            const QRgb shown = screen.pixel(int(point.x()), int(point.y()));
            wrong += std::abs(qGray(shown) - qGray(figure.pixel(x, y))) > 2 ||
                             std::abs(qBlue(shown) - qBlue(figure.pixel(x, y))) > 6
                         ? 1
                         : 0;
        }
    }
    return double(wrong) / figure.width() / figure.height();
}

} // namespace fringelight
