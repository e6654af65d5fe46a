#include "app/figure/autocorrelationdrawing.h"

#include "app/figure/axes.h"
#include "app/figure/colormap.h"

namespace fringelight {

void paintAutocorrelation(QPainter& painter, const QRectF& area, const Autocorrelation& autocorrelation,
                          const Scene& scene, const PenColors& colors)
{
    const LengthUnit unit = scene.physics.beam.radiation->lengthUnit;
    const auto valueAt = [half = autocorrelation.halfWidthAngstrom / unit.angstrom](double place) {
        return std::lerp(-half, half, place);
    };
    const Axis right = Axis{QStringLiteral("horizontal shift (%1)").arg(unit.name), valueAt}.inFittingUnit();
    const Axis up = Axis{QStringLiteral("vertical shift (%1)").arg(unit.name), valueAt}.inFittingUnit();
    const QRectF room = area.marginsRemoved(axesMargins(painter.font(), right, up));
    QRectF frame({}, QSizeF(1.0, 1.0).scaled(room.size(), Qt::KeepAspectRatio));
    frame.moveCenter(room.center());

    const Picture& picture = autocorrelation.picture;
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(frame, colorize(picture, {scene.look.view.colorMap,
                                                {{.scale = std::min(scene.look.view.scale, Scale::SquareRoot),
                                                  .invert = scene.look.view.invert},
                                                 picture.info.levels}}));
    painter.setPen(penFor(painter, colors.text));
    paintAxes(painter, frame, right, up);
}

} // namespace fringelight
