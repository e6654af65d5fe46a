// An aperture's screen: in three dimensions, and face on as the beam meets it.
#include "app/figure/axes.h"
#include "app/figure/sampledrawing.h"
#include "engine/samples/aperture/aperture.h"

namespace fringelight {
namespace {

using Opening = std::vector<Vector2>;

Opening rectangleOpening(const Vector2& center, const Vector2& size)
{
    const Box2 box(center - size / 2.0, center + size / 2.0);
    return {box.min(), box.corner(Box2::BottomRight), box.max(), box.corner(Box2::TopLeft)};
}

/// The middle of each slit, circle or mask, in µm. Of very many, those at the centre.
std::vector<Vector2> openingCenters(const Aperture& aperture)
{
    constexpr int mostInRow = 40;
    const auto centered = [](int count) {
        const int shown = std::min(count, int(mostInRow));
        return Eigen::ArrayXd::LinSpaced(shown, -(shown - 1) / 2.0, (shown - 1) / 2.0).eval();
    };
    const ApertureSettings& settings = aperture.settings;
    std::vector<Vector2> centers;
    for (const double a : centered(settings.repeat[0]))
        for (const double b : centered(settings.repeat[1]))
            for (const double slit : centered(settings.slitCount()))
                centers.emplace_back(aperture.latticeUm() * Vector2(a, b) + Vector2(slit * settings.spacingUm, 0.0));
    return centers;
}

/// Half the size of a screen that holds them.
Vector2 halfScreen(const Aperture& aperture, const std::vector<Vector2>& centers)
{
    Vector2 half = Vector2::Zero();
    for (const Vector2& center : centers)
        half = half.cwiseMax(center.cwiseAbs() + aperture.openingUm() / 2.0);
    return Vector2::Constant((aperture.mask ? 1.02 : 1.2) * half.maxCoeff());
}

/// About the origin. A mask is cut into the runs of open pixels in some of its rows.
std::vector<Opening> openingsOf(const Aperture& aperture, int mostRows)
{
    if (aperture.settings.hasSlits())
        return {rectangleOpening(Vector2::Zero(), aperture.openingUm())};
    std::vector<Opening> openings;
    if (!aperture.mask) {
        openings.emplace_back();
        for (const Vector3& point : circlePoints(Vector3::Zero(), Vector3::UnitZ(), aperture.settings.widthUm / 2.0))
            openings.back().emplace_back(point.head<2>());
        return openings;
    }
    const Mask& mask = *aperture.mask;
    const int step = std::max(mask.width, mask.height) / mostRows + 1;
    const double pixel = aperture.settings.widthUm / mask.width;
    for (int y = step / 2; y < mask.height; y += step) {
        for (int start = 0, end = 0; start < mask.width; start = end + step) {
            for (end = start; end < mask.width && mask.at(end, y) > 0.5F;)
                end += step;
            if (end > start)
                openings.push_back(
                    rectangleOpening(aperture.openingUm() / 2.0 - pixel * Vector2((start + end) / 2.0, y + 0.5),
                                     pixel * Vector2(end - start, 1.05 * step)));
        }
    }
    return openings;
}

const QColor screenColor(44, 48, 56);
const QColor openingColor(255, 236, 190);

void addAperture(OrthographicView& space, const Experiment& experiment, const Scene& /*scene*/,
                 const PenColors& /*colors*/)
{
    const Aperture& aperture = apertureOf(experiment);
    const std::vector<Vector2> centers = openingCenters(aperture);
    const Vector2 half = halfScreen(aperture, centers);
    const auto inLab = [&](const Opening& opening, const Vector2& center) {
        std::vector<Vector3> corners;
        for (const Vector2& corner : opening)
            corners.emplace_back(0.85 / half.x() * experiment.rotation.leftCols<2>() * (corner + center));
        return corners;
    };
    std::vector<std::vector<Vector3>> holes;
    const std::vector<Opening> openings = openingsOf(aperture, std::max(int(64.0 / std::sqrt(centers.size())), 4));
    for (const Vector2& center : centers)
        for (const Opening& opening : openings)
            holes.push_back(inLab(opening, center));
    space.addPlate(inLab(rectangleOpening(Vector2::Zero(), 2.0 * half), Vector2::Zero()), screenColor.lighter(150),
                   holes, openingColor);
}

void paintApertureFaceOn(QPainter& painter, const QRectF& area, const Experiment& experiment, const PenColors& colors)
{
    const Aperture& aperture = apertureOf(experiment);
    const std::vector<Vector2> centers = openingCenters(aperture);
    // The scale moves in steps, so that a wider opening is seen to be wider.
    const double needed = halfScreen(aperture, centers).x();
    const double half = aperture.mask ? needed : 140.0 * std::exp2(std::ceil(std::log2(needed / 140.0)));
    const auto valueAt = [half](double place) { return std::lerp(-half, half, place); };
    const Axis right = Axis{"horizontal (µm)", valueAt}.inFittingUnit();
    const Axis up = Axis{"vertical (µm)", valueAt}.inFittingUnit();
    const QRectF room = area.marginsRemoved(axesMargins(painter.font(), right, up) + 0.1 * lineHeight(painter));
    QRectF frame({}, QSizeF(1.0, 1.0).scaled(room.size(), Qt::KeepAspectRatio));
    frame.moveCenter(room.center());
    painter.fillRect(frame, Qt::black);

    QImage image;
    if (const std::shared_ptr<const Mask>& mask = aperture.mask) {
        image = QImage(mask->width, mask->height, QImage::Format_ARGB32);
        std::ranges::transform(mask->transmission, reinterpret_cast<QRgb*>(image.bits()),
                               [](float open) { return qRgba(255, 255, 255, int(255.0F * open)); });
    }
    const double scale = frame.width() / (2.0 * half);
    painter.setPen(Qt::NoPen);
    painter.setBrush(Qt::white);
    painter.setRenderHint(QPainter::SmoothPixmapTransform, image.width() > scale * aperture.settings.widthUm);
    for (const Vector2& center : centers) {
        QRectF place({}, toQSizeF(scale * aperture.openingUm()));
        place.moveCenter(frame.center() - scale * QPointF(center.x(), center.y()));
        if (aperture.mask)
            painter.drawImage(place, image);
        else if (aperture.settings.hasSlits())
            painter.drawRect(place);
        else
            painter.drawEllipse(place);
    }
    painter.setPen(penFor(painter, colors.text));
    paintAxes(painter, frame, right, up);
}

} // namespace

const SampleDrawing apertureDrawing{.add = addAperture, .paintFaceOn = paintApertureFaceOn};

} // namespace fringelight
