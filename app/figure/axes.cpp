#include "app/figure/axes.h"

#include "app/figure/pens.h"

#include <algorithm>
#include <cmath>

namespace fringelight {
namespace {

constexpr int mostTicks = 6;

std::vector<double> multiplesWithin(double low, double high, double step)
{
    std::vector<double> multiples;
    const double first = std::ceil(low / step - 1e-9);
    for (int i = 0; i < 100 && first + i <= high / step + 1e-9; ++i)
        multiples.push_back((first + i) * step + 0.0);
    return multiples;
}

std::vector<double> ticksOf(const Axis& axis, int most)
{
    const auto [low, high] = std::minmax({axis.valueAt(0.0), axis.valueAt(1.0)});
    return roundNumbers(low, high, std::clamp(most, 2, mostTicks), axis.logarithmic);
}

double widestLabel(const QFont& font, const Axis& axis)
{
    double widest = 0.0;
    for (const int most : {2, 4, mostTicks})
        for (const double tick : ticksOf(axis, most))
            widest = std::max(widest, textSize(font, prettyNumber(tick)).width());
    return widest;
}

} // namespace

double roundStep(double step)
{
    const double power = std::pow(10.0, std::floor(std::log10(step)));
    for (const double factor : {1.0, 2.0, 5.0})
        if (factor * power >= step)
            return factor * power;
    return 10.0 * power;
}

std::vector<double> roundNumbers(double low, double high, int most, bool logarithmic)
{
    if (!logarithmic || high < 30.0 * low)
        return multiplesWithin(low, high, roundStep((high - low) / std::clamp(most, 1, 8)));
    std::vector<double> ticks =
        multiplesWithin(std::log10(low), std::log10(high), std::ceil(std::log10(high / low) / std::max(most, 1)));
    std::ranges::transform(ticks, ticks.begin(), [](double exponent) { return std::pow(10.0, exponent); });
    return ticks;
}

QString prettyNumber(double number)
{
    if (number == 0.0 || (std::abs(number) >= 0.000999 && std::abs(number) < 9999.0))
        return QString::number(number, 'g', 6).replace('-', u'−');
    const QStringList parts = QString::number(number, 'e', 3).split('e');
    QString text = parts[0] == "1.000" ? "10" : QString::number(parts[0].toDouble()).replace('-', u'−') + "×10";
    for (const QChar digit : QString::number(parts.value(1).toInt()))
        text += digit == '-' ? QChar(u'⁻') : QStringLiteral("⁰¹²³⁴⁵⁶⁷⁸⁹").at(digit.digitValue());
    return text;
}

double Axis::placeOf(double value) const
{
    const bool rises = valueAt(1.0) > valueAt(0.0);
    double place = 0.5;
    for (int halvings = 2; halvings < 24; ++halvings)
        place += std::ldexp((valueAt(place) < value) == rises ? 1.0 : -1.0, -halvings);
    return place;
}

QMarginsF axesMargins(const QFont& font, const Axis& up)
{
    const double line = QFontMetricsF(font).height();
    return {widestLabel(font, up) + 1.9 * line, 0.6 * line, 0.9 * line, 2.7 * line};
}

void paintAxes(QPainter& painter, const QRectF& frame, const Axis& right, const Axis& up)
{
    const double line = lineHeight(painter);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(frame);
    if (right.valueAt) {
        for (const double tick : ticksOf(right, int(frame.width() / (widestLabel(painter.font(), right) + line)))) {
            const QPointF foot(frame.left() + right.placeOf(tick) * frame.width(), frame.bottom());
            painter.drawLine(QLineF(foot, foot + QPointF(0.0, 0.25 * line)));
            const double half = textSize(painter.font(), prettyNumber(tick)).width() / 2.0;
            if (foot.x() + half < frame.right() + 0.9 * line)
                drawAnchored(painter, foot + QPointF(0.0, 0.3 * line), prettyNumber(tick), {0.5, 0.0});
        }
        drawAnchored(painter, {frame.center().x(), frame.bottom() + 1.4 * line}, right.title, {0.5, 0.0});
    }
    if (up.valueAt) {
        for (const double tick : ticksOf(up, int(frame.height() / (1.6 * line)))) {
            const QPointF foot(frame.left(), frame.bottom() - up.placeOf(tick) * frame.height());
            painter.drawLine(QLineF(foot, foot - QPointF(0.25 * line, 0.0)));
            drawAnchored(painter, foot - QPointF(0.4 * line, 0.0), prettyNumber(tick), {1.0, 0.5});
        }
        painter.save();
        painter.translate(frame.left() - widestLabel(painter.font(), up) - 0.65 * line, frame.center().y());
        painter.rotate(-90.0);
        drawAnchored(painter, {},
                     QFontMetricsF(painter.font()).elidedText(up.title, Qt::ElideRight, frame.height() + 1.2 * line),
                     {0.5, 1.0});
        painter.restore();
    }
}

} // namespace fringelight
