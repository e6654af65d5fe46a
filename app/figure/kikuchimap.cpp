#include "app/figure/kikuchimap.h"
#include <span>

namespace fringelight {
namespace {

/// Where the way from the middle of a rectangle in some direction leaves it.
QPointF exitOf(const QRectF& rect, QPointF way)
{
    return rect.center() + way * std::min(rect.width() / std::abs(way.x()), rect.height() / std::abs(way.y())) / 2.0;
}

/// Near one of the line's ends, where there is room.
void paintLineName(QPainter& painter, const QRectF& seen, const QLineF& line, const Miller& hkl,
                   const PenColors& colors, OccupiedAreas& occupied)
{
    const QString text = indicesLabel(hkl);
    for (const double along : {0.1, 0.9, 0.17, 0.83}) {
        QRectF tag({}, tagSize(painter.font(), text));
        tag.moveCenter(line.pointAt(along));
        if (seen.contains(tag) && occupied.isFree(tag.marginsAdded(QMarginsF() + 0.4 * tag.height()))) {
            paintTag(painter, occupied.rects.emplace_back(tag), text, colors.cool, colors);
            return;
        }
    }
}

} // namespace

bool showsKikuchi(const Experiment& experiment, const Overlay& overlay)
{
    return overlay.kikuchi && experiment.scene.offers().spots() && &experiment.radiation() == &electrons;
}

std::vector<Signpost> signposts(const Viewport& viewport, const QFont& font)
{
    constexpr size_t mostPosts = 9;
    constexpr double leastApart = 12.0 * degree; // of two that point outwards
    const QRectF seen = viewport.seen();
    const Canvas::Pane& pane = viewport.experiment.canvas->paneNear(viewport.toCanvas(seen.center()));
    const double line = QFontMetricsF(font).height();
    std::vector<Signpost> posts;
    for (const Zone& zone : zonesAround(viewport.experiment)) {
        const std::optional<Vector2> point = pane.pointOf(zone.direction);
        if (!point || posts.size() == mostPosts || seen.width() < 12.0 * line)
            continue;
        const QPointF place = viewport.toPaper(*point);
        Signpost post{zone, '[' + indicesLabel(zone.uvw) + ']', {}, {place, place}};
        if (!seen.contains(place)) {
            const QPointF way = (place - seen.center()) / QLineF(seen.center(), place).length();
            const QPointF tip = exitOf(seen.marginsRemoved(QMarginsF() + 0.2 * line), way);
            post.arrow = {tip - line * way, tip};
            post.text += QStringLiteral(" %1°").arg(zone.offDeg, 0, 'f', zone.offDeg < 10.0 ? 1 : 0);
        }
        post.tag.setSize(tagSize(font, post.text));
        post.tag.moveCenter(post.arrow.p1());
        post.tag.translate(post.arrow.isNull() ? QPointF(0.0, -1.3 * line)
                                               : post.arrow.p1() - exitOf(post.tag, post.arrow.p2() - post.arrow.p1()));
        post.tag.moveTo(std::clamp(post.tag.left(), seen.left(), seen.right() - post.tag.width()),
                        std::max(std::min(post.tag.top(), seen.bottom() - post.tag.height()), seen.top()));
        const auto crowds = [&](const Signpost& other) {
            const bool bothPoint = !post.arrow.isNull() && !other.arrow.isNull();
            return other.tag.intersects(post.tag) ||
                   (bothPoint && std::cos(post.arrow.angleTo(other.arrow) * degree) > std::cos(leastApart));
        };
        if (std::ranges::none_of(posts, crowds))
            posts.push_back(post);
    }
    return posts;
}

void paintKikuchiMap(QPainter& painter, const Viewport& viewport, const PenColors& colors, OccupiedAreas& occupied)
{
    const QRectF seen = viewport.seen();
    const Canvas::Pane& pane = viewport.experiment.canvas->paneNear(viewport.toCanvas(seen.center()));
    const Vector3 middle = pane.rayAt(viewport.toCanvas(seen.center()));
    const double within = 1.1 * (pane.rayAt(viewport.toCanvas(seen.topLeft())) - middle).norm();
    std::vector<std::pair<Miller, QLineF>> drawn;
    for (const KikuchiLine& line : kikuchiLines(viewport.experiment, middle, within)) {
        QPolygonF points;
        for (const Vector3& ray : line.rays) {
            const std::optional<Vector2> point = pane.pointOf(ray);
            points << (point ? viewport.toPaper(*point) : QPointF(NAN, NAN));
        }
        painter.setPen(penFor(painter, faded(colors.cool, 0.25 + 0.65 * line.strength), 0.6 + 0.7 * line.strength));
        drawClipped(painter, points, seen);
        if (const std::optional<QLineF> part = clipped({points.front(), points.back()}, seen))
            drawn.emplace_back(line.hkl, *part);
    }
    for (const Signpost& post : signposts(viewport, painter.font())) {
        painter.setPen(penFor(painter, colors.pick, 1.4));
        painter.setBrush(Qt::NoBrush);
        if (post.arrow.isNull())
            painter.drawEllipse(post.arrow.p1(), 0.2 * post.tag.height(), 0.2 * post.tag.height());
        else
            drawArrow(painter, post.arrow);
        paintTag(painter, occupied.rects.emplace_back(post.tag), post.text, colors.pick, colors);
    }
    constexpr size_t mostNamed = 18;
    for (const auto& [hkl, line] : std::span(drawn).first(std::min(drawn.size(), mostNamed)))
        paintLineName(painter, seen, line, hkl, colors, occupied);
}

} // namespace fringelight
