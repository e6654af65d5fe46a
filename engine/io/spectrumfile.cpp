// A spectrum as two columns, energy and photons per unit of energy, joined by straight lines. The energy is in eV
// unless the heading says keV.
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/io/numbertable.h"
#include "engine/io/readers.h"

#include <QRegularExpression>

namespace fringelight {
namespace {

/// The rows as (k, density), in the order of k, without the zeros at either end.
std::vector<Vector2> spectrumPoints(const NumberTable& table, const QString& path, const Radiation& radiation)
{
    const QString heading = table.headings.join(' ');
    if (heading.contains(QRegularExpression(R"(wavelength|lambda|λ|å|angstrom|\bnm\b)")) && !heading.contains("energy"))
        throw InputError(place(path, table.headingLine),
                         "the first column must be the photon energy in eV, not a wavelength");
    const double toEv = heading.contains("kev") ? 1000.0 : 1.0;
    std::vector<Vector2> points;
    for (const NumberRow& row : table.rows) {
        const double energyEv = toEv * row.numbers[0];
        if (energyEv < (heading.contains("ev") ? 0.01 : 100.0) || energyEv > 1e6)
            throw InputError(place(path, row.line),
                             QStringLiteral("the energy is %1; give it in eV, up to 1e6, or head the "
                                            "column \"eV\" or \"keV\" if it is below 100")
                                 .arg(row.numbers[0]));
        points.emplace_back(radiation.kOf(energyEv), std::max(row.numbers[1], 0.0)); // a measured baseline dips below 0
    }
    std::ranges::stable_sort(points, {}, [](const Vector2& point) { return point.x(); });
    const auto isLit = [](const Vector2& point) { return point.y() > 0.0; };
    const auto first = std::ranges::find_if(points, isLit);
    if (first == points.end())
        throw InputError(path, "holds no photons; give a second column with values above 0");
    auto end = points.end();
    while (!isLit(end[-1]))
        --end;
    return {first == points.begin() ? first : first - 1, end == points.end() ? end : end + 1};
}

} // namespace

Spectrum readSpectrumColumns(const QString& path, const Radiation& radiation)
{
    const std::vector<Vector2> points =
        spectrumPoints(readNumberTable(toText(readBytes(path, mostTableBytes)), path, "9000.5 0.25"), path, radiation);
    const double low = points.front().x();
    Band band{.k = (low + points.back().x()) / 2.0, .width = points.back().x() - low};
    if (band.width == 0.0)
        return {{band}};
    constexpr double bins = 8192;
    band.profile.resize(size_t(bins));
    for (size_t i = 1; i < points.size(); ++i) {
        const double from = (points[i - 1].x() - low) / band.width * bins;
        const double to = (points[i].x() - low) / band.width * bins;
        for (auto bin = size_t(from); double(bin) < to && from < to; ++bin) {
            const double left = std::max(from, double(bin));
            const double right = std::min(to, double(bin + 1));
            band.profile[bin] += (right - left) * std::lerp(points[i - 1].y(), points[i].y(),
                                                            ((left + right) / 2.0 - from) / (to - from));
        }
    }
    return normalizedSpectrum({band});
}

} // namespace fringelight
