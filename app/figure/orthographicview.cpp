#include "app/figure/orthographicview.h"

#include "app/figure/pens.h"

namespace fringelight {

Matrix3 cameraAxes(const View& view)
{
    return (Eigen::AngleAxisd(view.cameraDeg[1] * degree, Vector3::UnitX()) *
            Eigen::AngleAxisd((90.0 + view.cameraDeg[0]) * degree, Vector3::UnitY()))
        .matrix();
}

OrthographicView::OrthographicView(const View& view, const QRectF& area, const Vector3& center, double radius)
    : m_axes(cameraAxes(view)), m_towardsEye(m_axes.row(2)), m_center(center), m_area(area),
      m_scale(std::min(area.width(), area.height()) / (2.0 * radius))
{
}

QPointF OrthographicView::project(const Vector3& point) const
{
    const Vector3 seen = m_scale * (m_axes * (point - m_center));
    return m_area.center() + QPointF(seen.x(), -seen.y());
}

QPolygonF OrthographicView::project(const std::vector<Vector3>& points) const
{
    QPolygonF polygon;
    for (const Vector3& point : points)
        polygon << project(point);
    return polygon;
}

double OrthographicView::meanDepth(const std::vector<Vector3>& points) const
{
    double sum = 0.0;
    for (const Vector3& point : points)
        sum += m_towardsEye.dot(point);
    return sum / double(points.size());
}

void OrthographicView::addLine(const std::vector<Vector3>& points, const QColor& color, double weight)
{
    m_items.emplace_back(meanDepth(points), [=, this, polygon = project(points)](QPainter& painter) {
        painter.setPen(penFor(painter, color, weight));
        drawClipped(painter, polygon, m_area);
    });
}

void OrthographicView::addArrow(const Vector3& from, const Vector3& to, const QColor& color, double weight)
{
    if (const std::optional<QLineF> line = clipped({project(from), project(to)}, m_area))
        m_items.emplace_back(meanDepth({from, to}), [=, arrow = *line](QPainter& painter) {
            painter.setPen(penFor(painter, color, weight));
            drawArrow(painter, arrow);
        });
}

void OrthographicView::addFace(const std::vector<Vector3>& corners, const QColor& fill, const QColor& edge,
                               const std::vector<Vector3>& strokes)
{
    m_items.emplace_back(meanDepth(corners),
                         [=, polygon = project(corners), pairs = project(strokes)](QPainter& painter) {
                             painter.setPen(edge.alpha() > 0 ? penFor(painter, edge) : QPen(Qt::NoPen));
                             painter.setBrush(fill);
                             painter.drawPolygon(polygon);
                             painter.setPen(penFor(painter, faded(edge, 0.3), 0.7));
                             painter.drawLines(pairs);
                         });
}

void OrthographicView::addPlate(const std::vector<Vector3>& corners, const QColor& fill,
                                const std::vector<std::vector<Vector3>>& patches, const QColor& patchFill)
{
    m_items.emplace_back(meanDepth(corners), [=, this](QPainter& painter) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(fill);
        painter.drawPolygon(project(corners));
        painter.setBrush(patchFill);
        for (const std::vector<Vector3>& patch : patches)
            painter.drawPolygon(project(patch));
    });
}

void OrthographicView::addDot(const Vector3& center, double radius, const QColor& fill, const QColor& edge)
{
    const QPointF point = project(center);
    if (!m_area.adjusted(-radius, -radius, radius, radius).contains(point))
        return;
    m_items.emplace_back(m_towardsEye.dot(center), [=](QPainter& painter) {
        if (radius < 1.3 && edge.alpha() == 0) { // nobody sees that it is square, and it is many times faster
            painter.fillRect(QRectF(point - 0.9 * QPointF(radius, radius), 1.8 * QSizeF(radius, radius)), fill);
            return;
        }
        const double weight = fill.alpha() > 0 ? 0.7 : 2.0;
        painter.setPen(edge.alpha() > 0 ? penFor(painter, edge, weight) : QPen(Qt::NoPen));
        painter.setBrush(fill);
        painter.drawEllipse(point, radius, radius);
    });
}

void OrthographicView::addBall(const Vector3& center, double radius, const QColor& color)
{
    m_items.emplace_back(m_towardsEye.dot(center),
                         [color, point = project(center), size = std::max(m_scale * radius, 0.6)](QPainter& painter) {
                             painter.setPen(Qt::NoPen);
                             painter.setBrush(color.darker(145));
                             painter.drawEllipse(point, size, size);
                             painter.setBrush(color);
                             painter.drawEllipse(point - 0.13 * QPointF(size, size), 0.78 * size, 0.78 * size);
                         });
}

void OrthographicView::addText(const Vector3& point, const QString& text, const QColor& color, QPointF offset)
{
    m_items.emplace_back(HUGE_VAL, [=, this](QPainter& painter) {
        const QSizeF half = textSize(painter.font(), text) / 2.0;
        const QRectF room = m_area.adjusted(half.width(), half.height(), -half.width(), -half.height()).normalized();
        const QPointF wanted = project(point) + offset * lineHeight(painter);
        const QPointF at(std::clamp(wanted.x(), room.left(), room.right()),
                         std::clamp(wanted.y(), room.top(), room.bottom()));
        painter.fillRect(
            QRectF(at - QPointF(half.width(), 0.8 * half.height()), QSizeF(2.0 * half.width(), 1.6 * half.height())),
            faded(painter.background().color(), 0.7));
        painter.setPen(color);
        drawAnchored(painter, at, text);
    });
}

void OrthographicView::paint(QPainter& painter)
{
    std::ranges::stable_sort(m_items, {}, [](const auto& item) { return item.first; });
    for (const auto& [depth, draw] : m_items)
        draw(painter);
}

std::vector<Vector3> circlePoints(const Vector3& center, const Vector3& normal, double radius)
{
    constexpr int steps = 48;
    std::vector<Vector3> points;
    for (int i = 0; i <= steps; ++i)
        points.emplace_back(center +
                            radius * (Eigen::AngleAxisd(2.0 * pi * i / steps, normal) * normal.unitOrthogonal()));
    return points;
}

} // namespace fringelight
