#include "engine/io/readers.h"

#include "engine/base/error.h"

#include <QRegularExpression>

namespace fringelight {

bool InputFile::hasLine(const QString& pattern)
{
    return text().contains(QRegularExpression("(?mi)^[ \\t]*" + pattern));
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
