#include "app/figure/outline.h"

namespace fringelight {

void paintOutline(QPainter& painter, const Viewport& viewport, double radiusUm,
                  const std::function<int(const Vector3&)>& materialIn, const PenColors& colors)
{
    constexpr int squares = 72;
    const Experiment& experiment = viewport.experiment;
    const auto inSample = [&](QPointF point) -> Vector3 {
        return experiment.rotation.transpose() * experiment.onPlane(viewport.toCanvas(point));
    };
    const Matrix3 toSample =
        (Matrix3() << inSample({1.0, 0.0}) - inSample({}), inSample({0.0, 1.0}) - inSample({}), inSample({}))
            .finished();
    const auto materialAt = [&](QPointF point) { return materialIn(toSample * Vector3(point.x(), point.y(), 1.0)); };

    // Marching squares over the part of the page that the particle can half, with each crossing found by halving.
    const Eigen::Matrix<double, 2, 3> toPaper =
        (toSample.leftCols<2>().transpose() * toSample.leftCols<2>()).inverse() * toSample.leftCols<2>().transpose();
    const Vector2 middle = -toPaper * toSample.col(2);
    const Vector2 half = 1.03 * radiusUm * toPaper.rowwise().norm();
    const QRectF area =
        viewport.seen() & QRectF(middle.x() - half.x(), middle.y() - half.y(), 2.0 * half.x(), 2.0 * half.y());
    const auto corner = [&](int x, int y) {
        return area.topLeft() + QPointF(x * area.width(), y * area.height()) / squares;
    };
    Eigen::MatrixXi materials(squares + 1, squares + 1);
    for (int i = 0; i < materials.size(); ++i)
        materials(i) = materialAt(corner(i % (squares + 1), i / (squares + 1)));
    QList<QLineF> strokes;
    for (int i = 0; i < squares * squares; ++i) {
        const QPoint square(i % squares, i / squares);
        const std::array around{square, square + QPoint(1, 0), square + QPoint(1, 1), square + QPoint(0, 1), square};
        QList<QPointF> crossings;
        for (size_t side = 0; side < 4; ++side) {
            const int material = materials(around[side].x(), around[side].y());
            if (material == materials(around[side + 1].x(), around[side + 1].y()))
                continue;
            QLineF edge(corner(around[side].x(), around[side].y()), corner(around[side + 1].x(), around[side + 1].y()));
            for (int halving = 0; halving < 6; ++halving)
                edge = materialAt(edge.center()) == material ? QLineF(edge.center(), edge.p2())
                                                             : QLineF(edge.p1(), edge.center());
            crossings << edge.center();
        }
        for (qsizetype n = 0; n + 1 < crossings.size(); n += 2)
            strokes << QLineF(crossings[n], crossings[n + 1]);
    }
    QPen pen = penFor(painter, faded(colors.text, 0.8), 1.2);
    pen.setCapStyle(Qt::FlatCap);
    painter.setPen(pen);
    painter.drawLines(strokes);
}

} // namespace fringelight
