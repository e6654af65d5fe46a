#include "app/figure/axes.h"

#include "app/figure/pens.h"

#include <algorithm>
#include <cmath>

namespace fringelight {
namespace {

constexpr int mostTicks = 7;
// In lines of text.
constexpr double tickLength = 0.25;
constexpr double labelGap = 0.4;

QString withExponent(double number)
{
    const QStringList parts = QString::number(std::abs(number), 'e', 3).split('e');
    QString text =
        (number < 0.0 ? "−" : "") + (parts[0] == "1.000" ? "10" : QString::number(parts[0].toDouble()) + "×10");
    for (const QChar digit : QString::number(parts.value(1).toInt()))
        text += digit == '-' ? QChar(u'⁻') : QStringLiteral("⁰¹²³⁴⁵⁶⁷⁸⁹").at(digit.digitValue());
    return text;
}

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
    return roundNumbers(low, high, std::min(most, mostTicks), axis.logarithmic);
}

Lettering letteringOf(const Axis& axis, int most)
{
    return {axis.title, ticksOf(axis, most), axis.logarithmic};
}

double widestLabel(const QFont& font, const Axis& axis)
{
    double widest = 0.0;
    for (const int most : {2, 4, mostTicks})
        widest = std::max(widest, letteringOf(axis, most).widest(font));
    return widest;
}

/// As many as leave their labels apart. The axis need not be linear.
int fittingTicks(const Axis& axis, double length, const std::function<double(const Lettering&)>& pitch)
{
    int most = mostTicks;
    for (; most > 2; --most) {
        const std::vector<double> ticks = ticksOf(axis, most);
        const auto crowd = [&, least = pitch(letteringOf(axis, most))](double one, double next) {
            return length * std::abs(axis.placeOf(next) - axis.placeOf(one)) < least;
        };
        if (std::ranges::adjacent_find(ticks, crowd) == ticks.end())
            break;
    }
    return most;
}

/// Each decade or, where those are few, each of its multiples.
std::vector<double> minorTicksOf(const Axis& axis)
{
    const auto [low, high] = std::minmax({axis.valueAt(0.0), axis.valueAt(1.0)});
    std::vector<double> ticks;
    for (int decade = int(std::floor(std::log10(low))); axis.logarithmic && decade <= std::log10(high); ++decade)
        for (int factor = 1; factor < (high < 1e4 * low ? 10 : 2); ++factor)
            if (const double tick = factor * std::pow(10.0, decade); tick >= low && tick <= high)
                ticks.push_back(tick);
    return ticks;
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
    if (!(high > low))
        return {low};
    most = std::max(most, 2);
    if (!logarithmic || high < 100.0 * low) {
        std::vector<double> ticks;
        double step = roundStep(high - low);
        while (step > 1e-3 * (high - low)) {
            const std::vector<double> finer = multiplesWithin(low, high, step);
            if (ticks.size() >= 2 && std::ssize(finer) > most)
                break;
            ticks = finer;
            step = roundStep(step / 2.6);
        }
        return ticks;
    }
    std::vector<double> ticks;
    for (int decades = int(std::ceil(std::log10(high / low))); decades > 0; --decades) {
        const std::vector<double> finer = multiplesWithin(std::log10(low), std::log10(high), decades);
        if (ticks.size() >= 2 && std::ssize(finer) > most)
            break;
        ticks = finer;
    }
    std::ranges::transform(ticks, ticks.begin(), [](double exponent) { return std::pow(10.0, exponent); });
    return ticks;
}

std::pair<QString, double> fittingLengthUnit(double um)
{
    if (um < 0.5)
        return {"nm", 1e3};
    return um < 2000.0 ? std::pair(QStringLiteral("µm"), 1.0) : std::pair(QStringLiteral("mm"), 1e-3);
}

Lettering::Lettering(const QString& name, const std::vector<double>& ticks, bool logarithmic) : title(name)
{
    const double greatest = std::abs(std::ranges::max(ticks, {}, [](double tick) { return std::abs(tick); }));
    const bool isPlain = greatest == 0.0 || (greatest > 0.0099 && greatest < 99999.0);
    const bool arePowers = logarithmic && std::ranges::all_of(ticks, [](double tick) {
                               return tick == 0.0 || std::abs(std::remainder(std::log10(std::abs(tick)), 1.0)) < 1e-6;
                           });
    const double power = isPlain || arePowers ? 1.0 : std::pow(10.0, std::floor(std::log10(greatest) + 1e-9));
    const bool needsExponents = arePowers && std::ranges::any_of(ticks, [](double tick) {
                                    return tick != 0.0 && (std::abs(tick) < 0.0099 || std::abs(tick) > 1001.0);
                                });
    for (const double tick : ticks)
        labels << (needsExponents && tick != 0.0 ? withExponent(tick)
                                                 : QString::number(tick / power, 'g', 8).replace('-', u'−'));
    if (power != 1.0 && title.endsWith(')'))
        title.insert(title.lastIndexOf('(') + 1, withExponent(power) + ' ');
    else if (power != 1.0)
        title += " (×" + withExponent(power) + ')';
    title = withSymbols(title);
}

double Lettering::widest(const QFont& font) const
{
    double widest = 0.0;
    for (const QString& label : labels)
        widest = std::max(widest, textSize(font, label).width());
    return widest;
}

QString prettyNumber(double number)
{
    if (number == 0.0 || (std::abs(number) >= 0.000999 && std::abs(number) < 9999.0))
        return QString::number(number, 'g', 6).replace('-', u'−');
    return withExponent(number);
}

double Axis::placeOf(double value) const
{
    const bool rises = valueAt(1.0) > valueAt(0.0);
    double place = 0.5;
    for (int halvings = 2; halvings < 24; ++halvings)
        place += std::ldexp((valueAt(place) < value) == rises ? 1.0 : -1.0, -halvings);
    return place;
}

Axis Axis::inFittingUnit() const
{
    if (!title.endsWith("(µm)"))
        return *this;
    const auto [unit, factor] = fittingLengthUnit(std::max(std::abs(valueAt(0.0)), std::abs(valueAt(1.0))));
    return {title.chopped(3) + unit + ')', [at = valueAt, times = factor](double place) { return times * at(place); },
            logarithmic};
}

bool Axis::matches(const Axis& other) const
{
    const auto agree = [&](double place) {
        return std::abs(valueAt(place) - other.valueAt(place)) <= 1e-4 * std::abs(valueAt(1.0) - valueAt(0.0));
    };
    return valueAt && other.valueAt && title == other.title && std::ranges::all_of(std::array{0.0, 0.3, 1.0}, agree);
}

QMarginsF axesMargins(const QFont& font, const Axis& right, const Axis& up)
{
    const double line = QFontMetricsF(font).height();
    QMarginsF margins;
    if (right.valueAt && right.bare)
        margins.setBottom(tickLength * line);
    else if (right.valueAt)
        margins = {0.0, 0.0, 0.5 * widestLabel(font, right), (labelGap + 2.05) * line};
    if (up.valueAt && up.bare)
        margins.setLeft(tickLength * line);
    else if (up.valueAt)
        margins = margins | QMarginsF(widestLabel(font, up) + (labelGap + 1.3) * line, 0.45 * line, 0.0, 0.45 * line);
    return margins;
}

void paintTitle(QPainter& painter, QPointF anchor, const QString& title, double room, Qt::Orientation direction)
{
    const double shrink = std::clamp(room / std::max(textSize(painter.font(), title).width(), 1.0), 0.5, 1.0);
    painter.save();
    painter.translate(anchor);
    painter.scale(shrink, shrink);
    (direction == Qt::Horizontal ? drawAnchored : drawUpright)(painter, {}, title, {0.5, 0.5});
    painter.restore();
}

void paintAxes(QPainter& painter, const QRectF& frame, const Axis& right, const Axis& up)
{
    const double line = lineHeight(painter);
    const QFont font = painter.font();
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(frame);
    // `outwards` is a line long, and leads from the frame to the labels.
    const auto paintTicks = [&](const Axis& axis, const QLineF& edge, QPointF outwards, int most, QPointF fractions) {
        const std::vector<double> ticks = ticksOf(axis, most);
        const Lettering lettering = letteringOf(axis, most);
        for (const double tick : minorTicksOf(axis))
            painter.drawLine(QLineF({}, tickLength / 2.0 * outwards).translated(edge.pointAt(axis.placeOf(tick))));
        for (qsizetype i = 0; i < lettering.labels.size(); ++i) {
            const QPointF foot = edge.pointAt(axis.placeOf(ticks[i]));
            painter.drawLine(QLineF(foot, foot + tickLength * outwards));
            if (!axis.bare)
                drawAnchored(painter, foot + labelGap * outwards, lettering.labels[i], fractions);
        }
        return axis.bare ? QString() : lettering.title;
    };
    if (right.valueAt) {
        const int most =
            fittingTicks(right, frame.width(), [&](const Lettering& words) { return words.widest(font) + 0.5 * line; });
        const QString title =
            paintTicks(right, {frame.bottomLeft(), frame.bottomRight()}, {0.0, line}, most, {0.5, 0.05});
        paintTitle(painter, {frame.center().x(), frame.bottom() + (labelGap + 1.5) * line}, title, frame.width() + line,
                   Qt::Horizontal);
    }
    if (up.valueAt) {
        const int most = fittingTicks(up, frame.height(), [&](const Lettering&) { return 1.5 * line; });
        const QString title = paintTicks(up, {frame.bottomLeft(), frame.topLeft()}, {-line, 0.0}, most, {1.0, 0.5});
        paintTitle(painter, {frame.left() - widestLabel(font, up) - (labelGap + 0.75) * line, frame.center().y()},
                   title, frame.height() + 0.9 * line, Qt::Vertical);
    }
}

} // namespace fringelight
