#include "app/figure/colorbar.h"

#include "app/figure/axes.h"
#include "app/figure/pens.h"

namespace fringelight {
namespace {

std::vector<double> ticksOf(const Transfer& transfer, int most)
{
    if (transfer.legend.range == Legend::Range::Cyclic)
        return {-180.0, -90.0, 0.0, 90.0, 180.0};
    if (transfer.knee == 0.0)
        return roundNumbers(transfer.low, transfer.high, most, transfer.scale == Scale::Logarithmic);
    std::vector<double> ticks{0.0};
    for (const double tick : roundNumbers(std::min(transfer.knee, transfer.high / 2.0), transfer.high, most / 2, true))
        if ((transfer.position(tick) - 0.5) * most > 0.5)
            ticks.insert(ticks.end(), {-tick, tick});
    return ticks;
}

} // namespace

double colorBarWidth(const QFont& font)
{
    const QSizeF label = textSize(font, "2.5×10⁻⁸");
    return label.width() + 3.2 * label.height();
}

void paintColorBar(QPainter& painter, const QRectF& area, ColorMap map, const Transfer& transfer)
{
    const double line = lineHeight(painter);
    const QRectF bar(area.left() + 0.5 * line, area.top(), 0.8 * line, area.height());
    const ColorTable& colors = colorTable(transfer.suited(map));
    QImage strip(1, int(colors.size()), QImage::Format_RGB32);
    std::ranges::reverse_copy(colors, reinterpret_cast<QRgb*>(strip.bits()));
    painter.drawImage(bar, strip);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(bar);

    double widest = 0.0;
    for (const double tick : ticksOf(transfer, int(bar.height() / (2.5 * line)))) {
        const QPointF foot(bar.right(), bar.bottom() - transfer.position(tick) * bar.height());
        painter.drawLine(QLineF(foot, foot + QPointF(0.25 * line, 0.0)));
        drawAnchored(painter, foot + QPointF(0.4 * line, 0.0), prettyNumber(tick), {0.0, 0.5});
        widest = std::max(widest, textSize(painter.font(), prettyNumber(tick)).width());
    }
    painter.save();
    painter.translate(std::min(bar.right() + widest + 0.7 * line, area.right() - 1.2 * line), bar.center().y());
    painter.rotate(-90.0);
    drawAnchored(painter, {}, transfer.legend.title, {0.5, 0.0});
    painter.restore();
}

} // namespace fringelight
