// A spectrum as a table of energy or wavelength, and of photons for each unit of that, joined by straight lines.
#include "engine/base/units.h"
#include "engine/io/spectralunit.h"

#include <QRegularExpression>

namespace fringelight {
namespace {

enum SpectrumQuantity { PhotonEnergy, Flux };

const TableForm& spectrumForm()
{
    static const TableForm form{
        {spectralHeading, R"(([a-z]+[\s_.]+)?(flux|fluence|intens[a-z]*|counts?|cps|photons(?!\W*energ)|ph|weights?|)"
                          R"(f\W*density|brightness|brilliance|spectrum|signal|power|irradiance)|i)"},
        2,
        "9000.5 0.25"};
    return form;
}

/// Without one, energies are in eV and wavelengths in Å, as in a scene. Small energies could be in either eV or keV.
SpectralUnit spectrumUnit(const TextTable& table, const TableBlock& block, const TableColumn& column,
                          const Radiation& radiation, InputFile& file)
{
    constexpr double leastPlainEv = 100.0;
    if (const std::optional<SpectralUnit> unit = unitOf(block, column, file))
        return *unit;
    if (namesWavelength(column.heading))
        file.refuse(block.headingLine, "the wavelength has no unit; head it \"wavelength (nm)\" or \"wavelength (Å)\"");
    if (&radiation == &neutrons)
        file.refuse(block.headingLine, "the first column has no unit; head it \"wavelength (Å)\" or \"energy (meV)\"");
    for (const TableLine& row : block.rows)
        if (const double energy = table.number(row, block.fields(row), column); energy < leastPlainEv)
            file.refuse(row.number, withNumbers("the energy is %1, which may be in eV or keV; head the column "
                                                "\"energy (eV)\" or \"energy (keV)\"",
                                                energy));
    file.remark(0, "no unit is given, so the energies are taken to be in eV");
    return {"eV", SpectralUnit::Kind::Energy};
}

/// The photons for each unit of k go as the column's values times this power of k. A particle's energy goes as k².
int powerOfK(const SpectralUnit& unit, const QString& heading, const Radiation& radiation, InputFile& file)
{
    const int ofEnergy = radiation.hasMass() ? 2 : 1;
    const auto says = [&](const char* pattern) { return heading.contains(QRegularExpression(pattern)); };
    const bool isRelative = says(R"((?i)\d\s*%|%\s*b)");
    const bool isPower = says(R"((?i)power|irradiance|watt|^energy|(?<![a-z])[mµu]?(?-i:W)\s*/)");
    const QString divisor =
        QRegularExpression(R"((?i)(/|per\s)\s*\K(k?ev|nm|å)\b)", QRegularExpression::UseUnicodePropertiesOption)
            .match(heading)
            .captured();
    const SpectralUnit step = unitIn(divisor).value_or(unit);
    int power = isPower ? -ofEnergy : 0;
    if (isRelative)
        power -= 1;
    else if (step.kind == SpectralUnit::Kind::Wavelength)
        power -= 2;
    else if (step.kind == SpectralUnit::Kind::Energy)
        power += ofEnergy - 1;
    if (power != 0)
        file.remark(0, QStringLiteral("the values are taken as %1 for each %2")
                           .arg(isPower ? "power" : "photons", isRelative ? "share of bandwidth" : step.name));
    return power;
}

/// The rows as (k, density), in the order of k.
std::vector<Vector2> readSpectrumRows(InputFile& file, const Radiation& radiation)
{
    TextTable table(file, spectrumForm());
    TableBlock& block = table.blocks.front();
    if (table.blocks.size() > 1)
        file.refuse(table.blocks[1].headingLine, "a second table begins here; keep one spectrum in a file");
    const TableColumn& along = table.columnFor(block, PhotonEnergy, "the energy");
    const TableColumn& flux = table.columnFor(block, Flux, "the flux");
    if (&flux > &along + 1 && (&along)[1].isFree)
        file.warn(block.headingLine,
                  "the flux is taken from " + quoted(flux.heading) + ", not from " + quoted((&along)[1].heading));
    const SpectralUnit unit = spectrumUnit(table, block, along, radiation, file);
    const int power = powerOfK(unit, flux.heading, radiation, file);
    const auto [leastEv, mostEv] = radiation.energyLimitsEv;
    std::vector<Vector2> points;
    Eigen::AlignedBox1d range;
    size_t negative = 0;
    for (const TableLine& row : block.rows) {
        const Fields fields = block.fields(row);
        const double given = table.number(row, fields, along);
        const double value = table.number(row, fields, flux);
        const double k = unit.kOf(given, radiation);
        if (!(k >= radiation.kOf(leastEv) && k <= radiation.kOf(mostEv)) || value > 1e200)
            file.refuse(row.number,
                        withNumbers("found %1 ", given) + unit.name +
                            withNumbers("; give energies from %1 to %2 eV, and a flux below 1e200", leastEv, mostEv));
        range.extend(Eigen::Vector<double, 1>(given));
        negative += value < 0.0 ? 1 : 0; // a measured baseline dips below 0
        points.emplace_back(k, std::max(value, 0.0) * std::pow(k, power));
    }
    if (negative > 0)
        file.remark(0, "0 is taken for " + counted(negative, "negative value"));
    file.report.understood = counted(points.size(), "row") +
                             withNumbers(" · %1 to %2 ", range.min()[0], range.max()[0]) + unit.name +
                             (flux.heading.isEmpty() ? "" : " · column " + flux.heading) + table.notation();
    std::ranges::stable_sort(points, {}, [](const Vector2& point) { return point.x(); });
    return points;
}

/// Without the zeros at either end.
std::vector<Vector2> litPart(const std::vector<Vector2>& points, const InputFile& file)
{
    const auto isLit = [](const Vector2& point) { return point.y() > 1e-200; };
    const auto first = std::ranges::find_if(points, isLit);
    if (first == points.end())
        file.refuse(0, "holds no photons; give a second column with values above 0");
    auto end = points.end();
    while (!isLit(end[-1]))
        --end;
    return {first == points.begin() ? first : first - 1, end == points.end() ? end : end + 1};
}

} // namespace

bool isHeadedAsSpectrum(InputFile& file)
{
    return hasHeadings(file, spectrumForm(), {PhotonEnergy, Flux});
}

SpectrumFile readSpectrumColumns(InputFile& file, const Radiation& radiation)
{
    const std::vector<Vector2> points = litPart(readSpectrumRows(file, radiation), file);
    const double low = points.front().x();
    Band band{.k = (low + points.back().x()) / 2.0, .width = points.back().x() - low};
    if (band.width == 0.0)
        return {{{band}}};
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
    if (std::ranges::max(band.profile) <= 0.0)
        file.refuse(0, "its photons lie between rows of the same energy; give each row its own");
    return {normalizedSpectrum({band})};
}

} // namespace fringelight
