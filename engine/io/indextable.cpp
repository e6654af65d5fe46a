// A table of the refractive index: rows of wavelength, n and k, in the order and the unit that its heading gives.
#include "engine/io/readers.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/base/units.h"
#include "engine/io/numbertable.h"

#include <QRegularExpression>

namespace fringelight {
namespace {

/// Puts the columns in the order wavelength, n, k, if the heading has another.
NumberTable inOrder(NumberTable table)
{
    const QStringList& names = table.headings;
    const qsizetype n = names.indexOf("n");
    const qsizetype k = names.indexOf("k");
    if (n < 0 || k < 0)
        return table;
    const bool wavelengthLeads = (n > 0 && k > 0) || names.size() == 2; // it may have no heading
    const int later = std::abs(n - k) == 1 ? 2 : 1;
    const int wavelength = wavelengthLeads ? 0 : later;
    for (NumberRow& row : table.rows) {
        std::rotate(row.numbers.begin(), row.numbers.begin() + wavelength, row.numbers.begin() + wavelength + 1);
        if (k < n)
            std::swap(row.numbers[1], row.numbers[2]);
    }
    return table;
}

/// The heading says what the first column is. Without one, it is a wavelength: in µm if all are below 100, else in nm.
std::function<double(double)> toMicrometers(const NumberTable& table)
{
    const auto says = [heading = table.headings.join(' ')](const QString& pattern) {
        return heading.contains(QRegularExpression("(?<![a-z])(" + pattern + ")(?![a-z])"));
    };
    const auto times = [](double umPerUnit) { return [umPerUnit](double x) { return umPerUnit * x; }; };
    if (says(R"(cm\^?[-−⁻][1¹]|1/cm|wavenumbers?)"))
        return [](double perCm) { return wavelengthUm(perCm / angstromPerCm); };
    if (says("ev"))
        return [](double ev) { return wavelengthUm(visibleLight.kOf(ev)); };
    if (says("nm"))
        return times(1e-3);
    if (says("å|angstroms?"))
        return times(1.0 / angstromPerUm);
    const bool small = std::ranges::all_of(table.rows, [](const NumberRow& row) { return row.numbers[0] < 100.0; });
    return times(says("[uµμ]m|microns?") || small ? 1.0 : 1e-3);
}

} // namespace

IndexTable readIndexColumns(const QString& path)
{
    const NumberTable given = inOrder(readNumberTable(toText(readBytes(path, mostTableBytes)), path, "0.55 1.5 0.01"));
    const auto micrometers = toMicrometers(given);

    std::map<double, std::complex<double>> sorted;
    for (const NumberRow& row : given.rows) {
        const std::complex index(row.numbers[1], row.numbers[2]);
        if (row.numbers[0] <= 0.0 || index.real() <= 0.0 || index.imag() < 0.0 || std::abs(index) > 1e3)
            throw InputError(
                place(path, row.line),
                index.imag() < 0.0
                    ? "k is negative, which would amplify the light; give it as a positive number"
                    : "the wavelength and n must be above 0, and the index below 1000; write rows like 0.55 1.5 0.01");
        sorted[micrometers(row.numbers[0])] = index;
    }
    if (sorted.size() < 2)
        throw InputError(path, "has only one wavelength; give two or more, or a constant index");
    IndexTable table{path};
    for (const auto& [um, index] : sorted)
        table.rows.push_back({um, index});
    return table;
}

} // namespace fringelight
