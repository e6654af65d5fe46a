#include "app/figure/colorbar.h"

namespace fringelight {
namespace {

/// The least of 1, 2 and 5 times a power of ten that is at least `step`.
double roundStep(double step)
{
    const double power = std::pow(10.0, std::floor(std::log10(step)));
    for (const double factor : {1.0, 2.0, 5.0})
        if (factor * power >= step)
            return factor * power;
    return 10.0 * power;
}

std::vector<double> multiplesWithin(double low, double high, double step)
{
    std::vector<double> multiples;
    for (auto i = int64_t(std::ceil(low / step - 1e-9)); double(i) <= high / step + 1e-9; ++i)
        multiples.push_back(double(i) * step);
    return multiples;
}

} // namespace

int colorBarWidth(const QFontMetrics& metrics)
{
    return metrics.horizontalAdvance("2.5×10⁻¹⁰") + 2 * metrics.height();
}

std::vector<double> colorBarTicks(const Transfer& transfer, int most)
{
    if (transfer.scale != Scale::Logarithmic || transfer.high < 30.0 * transfer.low)
        return multiplesWithin(transfer.low, transfer.high,
                               roundStep((transfer.high - transfer.low) / std::clamp(most, 1, 8)));
    const double low = std::log10(transfer.low);
    const double high = std::log10(transfer.high);
    std::vector<double> ticks = multiplesWithin(low, high, std::ceil((high - low) / std::max(most, 1)));
    std::ranges::transform(ticks, ticks.begin(), [](double exponent) { return std::pow(10.0, exponent); });
    return ticks;
}

QString prettyNumber(double number)
{
    if (number == 0.0 || (std::abs(number) >= 0.00999 && std::abs(number) < 9999.0))
        return QString::number(number, 'g', 4);
    const QStringList parts = QString::number(number, 'e', 2).split('e');
    QString text = parts[0] == "1.00" ? "10" : QString::number(parts[0].toDouble()) + "×10";
    for (const QChar digit : QString::number(parts[1].toInt()))
        text += digit == '-' ? QChar(u'⁻') : QStringLiteral("⁰¹²³⁴⁵⁶⁷⁸⁹").at(digit.digitValue());
    return text;
}

void paintColorBar(QPainter& painter, const QRectF& area, ColorMap map, const Transfer& transfer)
{
    const double line = painter.fontMetrics().height();
    const QRectF bar(area.left() + 0.6 * line, area.top() + 3.2 * line, 0.9 * line, area.height() - 4.4 * line);
    painter.drawText(QRectF(bar.left(), area.top() + 0.5 * line, area.width(), 2.2 * line), "photons\nper pixel");

    const ColorTable& colors = colorTable(map);
    QImage strip(1, int(colors.size()), QImage::Format_RGB32);
    std::ranges::reverse_copy(colors, reinterpret_cast<QRgb*>(strip.bits()));
    painter.drawImage(bar, strip);

    for (const double tick : colorBarTicks(transfer, int(bar.height() / (2.5 * line)))) {
        const double y = bar.bottom() - transfer.position(tick) * bar.height();
        painter.drawLine(QLineF(bar.right(), y, bar.right() + 0.25 * line, y));
        painter.drawText(QRectF(bar.right() + 0.45 * line, y - line, area.width(), 2.0 * line), Qt::AlignVCenter,
                         prettyNumber(tick));
    }
}

} // namespace fringelight
