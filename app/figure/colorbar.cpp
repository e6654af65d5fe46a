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

Lettering barLettering(const Transfer& transfer, int most)
{
    return {transfer.legend.title, ticksOf(transfer, most), transfer.scale == Scale::Logarithmic};
}

constexpr int mostBarTicks = 8;

} // namespace

double colorBarWidth(const QFont& font, const std::optional<Transfer>& transfer)
{
    double widest = transfer ? 0.0 : textSize(font, "−0.005").width();
    for (const int most : {2, 4, mostBarTicks})
        widest = std::max(widest, transfer ? barLettering(*transfer, most).widest(font) : 0.0);
    return widest + 2.9 * QFontMetricsF(font).height();
}

void paintColorBar(QPainter& painter, const QRectF& area, const Coloring& coloring)
{
    const Transfer& transfer = coloring.transfer;
    const double line = lineHeight(painter);
    const QRectF bar(area.left() + 0.5 * line, area.top(), 0.7 * line, area.height());
    const ColorTable colors = coloring.table();
    QImage strip(1, int(colors.size()), QImage::Format_RGB32);
    std::ranges::reverse_copy(colors, reinterpret_cast<QRgb*>(strip.bits()));
    painter.drawImage(bar, strip);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(bar);

    const int most = std::min(int(bar.height() / (1.8 * line)), mostBarTicks);
    const Lettering lettering = barLettering(transfer, most);
    double lastLabeled = -HUGE_VAL;
    for (qsizetype i = 0; const double tick : ticksOf(transfer, most)) {
        const QPointF foot(bar.right(), bar.bottom() - transfer.position(tick) * bar.height());
        painter.drawLine(QLineF(foot, foot + QPointF(0.25 * line, 0.0)));
        if (std::abs(foot.y() - lastLabeled) > 0.9 * line) { // a square-root scale crowds its upper ticks
            drawAnchored(painter, foot + QPointF(0.4 * line, 0.0), lettering.labels[i], {0.0, 0.5});
            lastLabeled = foot.y();
        }
        ++i;
    }
    paintTitle(painter,
               {std::min(bar.right() + lettering.widest(painter.font()) + 1.15 * line, area.right() - 0.55 * line),
                bar.center().y()},
               lettering.title, bar.height() + 0.9 * line, Qt::Vertical);
}

} // namespace fringelight
