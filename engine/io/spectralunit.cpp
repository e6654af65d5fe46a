#include "engine/io/spectralunit.h"

#include "engine/base/units.h"

#include <QRegularExpression>

#include <ranges>

namespace fringelight {
namespace {

constexpr auto energyWords = R"((photon[\s_]*)?energ[a-z]*|e(?![\s_]*[12'′])|e_?ph|h[vν]|hnu)";
constexpr auto wavelengthWords = R"(wave[\s_]*length?s?|wave|wvl|wl|lam(bda)?|λ)";

} // namespace

const QString spectralHeading =
    QString(energyWords) + '|' + wavelengthWords +
    R"(|wave[\s_]*numbers?|freq[a-z]*|(\D*[^a-z\d])?([nuµμ]m|k?ev|microns?|å|angstroms?|cm\^?-1))";

double SpectralUnit::kOf(double value, const Radiation& radiation) const
{
    if (kind == Kind::Energy)
        return radiation.kOf(size * value);
    return kind == Kind::Wavelength ? 1.0 / (size * value) : size * value;
}

std::optional<SpectralUnit> unitIn(const QString& text)
{
    using enum SpectralUnit::Kind;
    constexpr double angstromPerM = 1e10;
    constexpr double angstromTerahertz = 2.99792458e6; // the speed of light
    static const std::vector<std::pair<QString, SpectralUnit>> units{
        {R"(cm\s*\^?\{?[-−⁻][1¹]|1/cm)", {"cm⁻¹", Wavenumber, 1.0 / angstromPerCm}},
        {"thz", {"THz", Wavenumber, 1.0 / angstromTerahertz}},
        {"hz", {"Hz", Wavenumber, 1e-12 / angstromTerahertz}},
        {"(?-i:MeV)", {"MeV", Energy, 1e6}},
        {"(?-i:meV)", {"meV", Energy, 1e-3}},
        {"kev", {"keV", Energy, evPerKev}},
        {"ev", {"eV", Energy, 1.0}},
        {"nm|nanomet[a-z]+", {"nm", Wavelength, angstromPerNm}},
        {R"([å\x{212B}]|[aå]ng(str[oö]e?ms?)?|(?<=[(\[/_])a(?=[)\]]|$))", {"Å", Wavelength, 1.0}},
        {"[uµμ]m|mum|mic(rons?|romet[a-z]+)?", {"µm", Wavelength, angstromPerUm}},
        {"mm", {"mm", Wavelength, angstromPerMm}},
        {R"((?<=[(\[/_])m(?=[)\]]|$))", {"m", Wavelength, angstromPerM}},
        {R"(wave[\s_]*numbers?)", {"cm⁻¹", Wavenumber, 1.0 / angstromPerCm}}};
    for (const auto& [pattern, unit] : units)
        if (text.contains(QRegularExpression("(?i)(?<![a-z])(" + pattern + ")(?![a-z])")))
            return unit;
    return std::nullopt;
}

std::optional<SpectralUnit> unitOf(const TableBlock& block, const TableColumn& column, InputFile& file)
{
    if (std::optional<SpectralUnit> own = unitIn(column.heading))
        return own;
    // A title may give other lengths and energies too, such as a film's thickness, but those have a value.
    static const QRegularExpression tied(
        "(?i)(^\\W*|(?<![a-z])(" + QString(energyWords) + '|' + wavelengthWords +
        R"(|units?)(?![a-z])(\W|is\b|are\b|in\b|given\b)*)(?<unit>\p{L}+(\^?-1)?)[^\p{L}\d]*($|[,;]))");
    for (const TableLine& title : block.titles | std::views::reverse) {
        const QString text = title.text.toString();
        std::optional<SpectralUnit> unit;
        for (const QRegularExpressionMatch& match : tied.globalMatch(text))
            unit = unit ? unit : unitIn(match.captured("unit"));
        const bool standsForHeading = !unit && block.headingLine == 0 && &title == &block.titles.back() &&
                                      !withoutComment(title.text).trimmed().isEmpty() &&
                                      !text.contains(QRegularExpression(R"((?<![-^])\d)"));
        unit = standsForHeading ? unitIn(text) : unit;
        if (!unit || (unit->kind == SpectralUnit::Kind::Energy ? namesWavelength : namesEnergy)(column.heading))
            continue;
        (file.*(standsForHeading ? &InputFile::warn : &InputFile::remark))(
            title.number, "the unit is taken from this line, as " + unit->name);
        return unit;
    }
    return std::nullopt;
}

bool namesEnergy(const QString& heading)
{
    return heading.contains(QRegularExpression(QStringLiteral("(?i)^(%1)(?![a-z])").arg(energyWords)));
}

bool namesWavelength(const QString& heading)
{
    return heading.contains(QRegularExpression(QStringLiteral("(?i)^(%1)(?![a-z])").arg(wavelengthWords)));
}

} // namespace fringelight
