#include "engine/io/indexcurves.h"

#include "engine/base/units.h"

#include <set>

namespace fringelight {
namespace {

/// On the straight line between its neighbours. It must be within the curve.
double valueAt(const std::map<double, double>& curve, double x)
{
    const auto above = curve.lower_bound(x);
    if (above->first == x)
        return above->second;
    const auto below = std::prev(above);
    return std::lerp(below->second, above->second, (x - below->first) / (above->first - below->first));
}

} // namespace

void IndexCurves::add(double um, std::optional<double> real, std::optional<double> imaginary, InputFile& file,
                      qsizetype line)
{
    constexpr double largest = 1e3;
    if (imaginary.value_or(0.0) < 0.0)
        file.refuse(line, "k is negative, which would amplify the light; give it as a positive number");
    const double size = std::hypot(real.value_or(1.0), imaginary.value_or(0.0));
    if (!(um > 1e-9 && um < 1e9 && real.value_or(1.0) >= 0.0 && size > 1e-6 && size <= largest))
        file.refuse(line,
                    "the wavelength and n must be above 0, and the index below 1000; write rows like 0.55 1.5 0.01");
    const auto differs = [&](std::map<double, double>& curve, std::optional<double> value) {
        return value && std::exchange(curve.try_emplace(um, *value).first->second, *value) != *value;
    };
    if (const std::array changes{differs(n, real), differs(k, imaginary)}; changes[0] || changes[1])
        file.warn(line, "an earlier row has this wavelength with another index, and gives way to this one");
}

IndexTable IndexCurves::joined(InputFile& file, const QString& source) const
{
    if (n.empty())
        file.refuse(0, "gives k but no n; give a table with both");
    if (k.empty())
        file.remark(0, "it gives no k, so the material is taken not to absorb");
    std::set<double> wavelengths;
    for (const auto* curve : {&n, &k})
        for (const auto& [um, value] : *curve)
            if (um >= n.begin()->first && um <= n.rbegin()->first &&
                (k.empty() || (um >= k.begin()->first && um <= k.rbegin()->first)))
                wavelengths.insert(um);
    if (wavelengths.size() < 2)
        file.refuse(0, "has both n and k at fewer than two wavelengths; give two or more, or a constant index");
    IndexTable table{file.path()};
    for (const double um : wavelengths)
        table.rows.push_back({um, {valueAt(n, um), k.empty() ? 0.0 : valueAt(k, um)}});
    file.report.understood = table.rangeText() + " · " + source;
    return table;
}

} // namespace fringelight
