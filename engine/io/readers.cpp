#include "engine/io/readers.h"

#include "engine/base/error.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace fringelight {

qsizetype InputFile::lineWith(const QString& pattern)
{
    const qsizetype start = text().indexOf(QRegularExpression("(?mi)^[ \\t]*" + pattern));
    return start < 0 ? 0 : QStringView(text()).left(start).count('\n') + 1;
}

QString InputFile::lines(qsizetype first, qsizetype count)
{
    const auto after = [&](qsizetype start, qsizetype skipped) {
        for (; skipped > 0 && start < text().size(); --skipped)
            start = text().indexOf('\n', start) < 0 ? text().size() : text().indexOf('\n', start) + 1;
        return start;
    };
    const qsizetype start = after(0, first - 1);
    return text().mid(start, count < 0 ? -1 : after(start, count) - start);
}

void InputFile::note(qsizetype line, const QString& message, bool warning)
{
    constexpr size_t mostNotes = 12;
    const QString name = QFileInfo(m_path).fileName();
    if (report.notes.size() < mostNotes)
        report.notes.push_back({(line > 0 ? place(name, line) : name) + ": " + message + '.', warning});
    else if (report.notes.size() == mostNotes)
        report.notes.push_back({name + ": there is more like this further on.", true});
}

double meanIntensity(const std::vector<double>& values, bool amplitudes)
{
    double sum = 0.0;
    int count = 0;
    for (const double value : values) {
        if (std::isfinite(value)) {
            sum += amplitudes ? value * value : value;
            ++count;
        }
    }
    return count > 0 ? std::max(sum / count, 0.0) : 0.0;
}

Miller checkedIndices(const Vector3& numbers, const std::function<QString()>& where)
{
    if (!(numbers.array().abs() <= 10'000.0).all() || numbers != numbers.array().round().matrix())
        throw InputError(where(), QStringLiteral("found the indices %1 %2 %3; give whole numbers from -10000 to 10000")
                                      .arg(numbers[0])
                                      .arg(numbers[1])
                                      .arg(numbers[2]));
    return numbers.cast<int>();
}

} // namespace fringelight
