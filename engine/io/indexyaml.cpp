// A material from the database of refractiveindex.info (Polyanskiy, Sci. Data 11, 94, 2024): tables of n and k, or one
// of its nine dispersion formulas, over the wavelength in µm.
#include "engine/io/indexcurves.h"

#include <QRegularExpression>

#include <yaml-cpp/yaml.h>

namespace fringelight {
namespace {

/// n by the formula of that number, with the coefficients C₁, C₂, …; NaN if there is no such formula.
double dispersion(int formula, const Numbers& coefficients, double um)
{
    const auto c = [&](size_t i) { return i <= coefficients.size() ? coefficients[i - 1] : 0.0; };
    // Of the terms whose coefficients are pairs, from Cᵢ on.
    const auto sum = [&](size_t i, auto term) {
        double total = 0.0;
        for (; i <= coefficients.size(); i += 2)
            total += c(i) != 0.0 ? c(i) * term(c(i + 1)) : 0.0;
        return total;
    };
    const double square = um * um;
    const auto power = [&](double exponent) { return std::pow(um, exponent); };
    const auto pole = [&](size_t i) {
        return c(i) != 0.0 ? c(i) * power(c(i + 1)) / (square - std::pow(c(i + 2), c(i + 3))) : 0.0;
    };
    switch (formula) {
    case 1: // Sellmeier
        return std::sqrt(1.0 + c(1) + sum(2, [&](double at) { return square / (square - at * at); }));
    case 2: // Sellmeier, with squared wavelengths
        return std::sqrt(1.0 + c(1) + sum(2, [&](double at) { return square / (square - at); }));
    case 3:
        return std::sqrt(c(1) + sum(2, power));
    case 4:
        return std::sqrt(c(1) + pole(2) + pole(6) + sum(10, power));
    case 5: // Cauchy
        return c(1) + sum(2, power);
    case 6: // gases
        return 1.0 + c(1) + sum(2, [&](double at) { return 1.0 / (at - 1.0 / square); });
    case 7: { // Herzberger
        const double l = 1.0 / (square - 0.028);
        return c(1) + c(2) * l + c(3) * l * l + c(4) * square + c(5) * power(4) + c(6) * power(6);
    }
    case 8: { // Lorentz and Lorenz
        const double ratio = c(1) + c(2) * square / (square - c(3)) + c(4) * square;
        return std::sqrt((1.0 + 2.0 * ratio) / (1.0 - ratio));
    }
    case 9:
        return std::sqrt(c(1) + c(2) / (square - c(3)) + c(4) * (um - c(5)) / (std::pow(um - c(5), 2) + c(6)));
    default:
        return NAN;
    }
}

QString textOf(const YAML::Node& node)
{
    return QString::fromStdString(node.as<std::string>(""));
}

Numbers numbersIn(const QString& text, const InputFile& file, qsizetype line)
{
    Numbers numbers;
    for (const QString& field : text.simplified().split(' ', Qt::SkipEmptyParts)) {
        const std::optional<double> number = toNumber(field);
        if (!number)
            file.refuse(line, quoted(field) + " is not a number; write it like 1.5");
        numbers.push_back(*number);
    }
    return numbers;
}

void addTable(const YAML::Node& entry, const QString& columns, IndexCurves& curves, InputFile& file)
{
    qsizetype line = entry["data"] ? entry["data"].Mark().line + 1 : 0; // of the bar above the rows
    for (const QString& row : textOf(entry["data"]).split('\n')) {
        const Numbers numbers = numbersIn(row, file, ++line);
        if (numbers.empty())
            continue;
        if (std::ssize(numbers) != columns.size() + 1)
            file.refuse(line, "found " + counted(numbers.size(), "number") + "; give the wavelength and " +
                                  columns.split("", Qt::SkipEmptyParts).join(" and "));
        const auto at = [&](QChar name) {
            return columns.contains(name) ? std::optional(numbers[columns.indexOf(name) + 1]) : std::nullopt;
        };
        curves.add(numbers.front(), at('n'), at('k'), file, line);
    }
}

void addFormula(const YAML::Node& entry, int formula, IndexCurves& curves, InputFile& file)
{
    constexpr int steps = 4000;
    const qsizetype line = entry.Mark().line + 1;
    const Numbers range = numbersIn(textOf(entry["wavelength_range"]) + ' ' + textOf(entry["range"]), file, line);
    const Numbers coefficients = numbersIn(textOf(entry["coefficients"]), file, line);
    if (range.size() != 2 || !(range[0] > 0.0 && range[1] > range[0]) || coefficients.empty() ||
        coefficients.size() > 99)
        file.refuse(line, "a formula needs its coefficients, and a wavelength_range such as 0.3 2.5");
    for (int i = 0; i <= steps; ++i) {
        const double um = range[0] * std::pow(range[1] / range[0], double(i) / steps);
        const double n = dispersion(formula, coefficients, um);
        if (!(n > 0.0 && n < 1e3))
            file.refuse(line,
                        withNumbers("the formula gives no index at %1 µm; check its coefficients and its range", um));
        curves.add(um, n, {}, file, line);
    }
}

} // namespace

IndexTable readIndexYaml(InputFile& file)
{
    static const QRegularExpression known("^(?:tabulated (nk|n|k)|formula ([1-9]))$");
    const QString text = file.blankedAbove(file.lineWith("DATA:")); // so that a fault in the references does no harm
    IndexCurves curves;
    QStringList types;
    try {
        for (const YAML::Node& entry : YAML::Load(text.toStdString())["DATA"]) {
            types << textOf(entry["type"]).simplified();
            const QRegularExpressionMatch type = known.match(types.back());
            if (!type.hasMatch() || types.size() > 2)
                file.refuse(entry.Mark().line + 1, "found data of the type " + quoted(types.back()) +
                                                       "; give n and k once each, tabulated or by formula 1 to 9");
            if (type.hasCaptured(1))
                addTable(entry, type.captured(1), curves, file);
            else
                addFormula(entry, type.captured(2).toInt(), curves, file);
        }
    } catch (const YAML::Exception& error) {
        file.refuse(error.mark.line + 1, "this is not valid YAML (" + QString::fromStdString(error.msg) +
                                             "); indent with spaces, or download the file again");
    }
    if (types.isEmpty())
        file.refuse(0, "has nothing under DATA; download the full record from refractiveindex.info");
    return curves.joined(file, types.join(" and "));
}

} // namespace fringelight
