// A table of the refractive index m over wavelength or energy: as m = n + ik, as the permittivity ε = m², or as
// m = 1 − δ + iβ. n and k may come in blocks of their own, as refractiveindex.info's CSV files have them.
#include "engine/base/units.h"
#include "engine/io/indexcurves.h"
#include "engine/io/spectralunit.h"

#include <QRegularExpression>

namespace fringelight {
namespace {

enum IndexQuantity { Wavelength, IndexN, IndexK, RealEpsilon, ImaginaryEpsilon, Delta, Beta };

const TableForm& indexForm()
{
    const QString epsilon = R"((e|eps|epsilon|ε|ϵ|permittivity|dielectric[\s_]+(constant|function))(_?r(?=['′″"12]))?)";
    const auto part = [](const QString& name, const QString& symbol) {
        return QStringLiteral(R"(%1[\W_]*(part\s+of\s+(the\s+)?)?%2|%2[\W_]*%1)").arg(name, symbol);
    };
    static const TableForm form{{spectralHeading, R"(n|n_?[rxoe]|refractive[\s_]+index|index\s+of|re(al)?)",
                                 R"(k|kappa|κ|n_?i|n(''|″)|extinction|im(ag[a-z]*)?|)" +
                                     part("im(ag[a-z]*)?", R"(([nm]|refractive[\s_]+index))"),
                                 epsilon + R"([\s_]*(1|₁|'|′|r)|)" + part("re(al)?", epsilon),
                                 epsilon + R"([\s_]*(2|₂|''|″|"|i)|)" + part("im(ag[a-z]*)?", epsilon), "delta|δ",
                                 "beta|β"},
                                2,
                                "0.55 1.5 0.01"};
    return form;
}

SpectralUnit guessedUnit(const TextTable& table, const TableBlock& block, const TableColumn& column, InputFile& file)
{
    constexpr double mostUm = 100.0;
    constexpr double leastNm = 10.0;
    Eigen::AlignedBox1d range;
    for (const TableLine& row : block.rows)
        range.extend(Eigen::Vector<double, 1>(table.number(row, block.fields(row), column)));
    const bool isSmall = range.max()[0] < mostUm;
    const bool isOfDatabase = column.heading.compare("wl", Qt::CaseInsensitive) == 0 && range.min()[0] < leastNm;
    QString name = isSmall || isOfDatabase ? "µm" : "nm";
    if (namesEnergy(column.heading))
        name = "eV";
    const QString guess =
        withNumbers("no unit is given, so %1 to %2 is taken to be in ", range.min()[0], range.max()[0]) + name;
    if (isOfDatabase && isSmall)
        file.remark(0, guess);
    else
        file.warn(0, guess + "; head the column with its unit, such as \"wavelength (nm)\"");
    return unitIn(name).value_or(SpectralUnit());
}

/// The two columns that give the index. Either may be missing.
struct IndexColumns {
    IndexQuantity form = IndexN;
    const TableColumn* real = nullptr;
    const TableColumn* imaginary = nullptr;
};

IndexColumns chooseColumns(const TextTable& table, TableBlock& block, InputFile& file)
{
    // Where only one of two columns is known for what it is, the other is the next that is free, or is headed alike.
    const auto ifAny = [&](IndexQuantity quantity, const QString& name, const TableColumn* partner) {
        for (TableColumn& column : block.columns)
            column.isFree =
                column.isFree || (partner != nullptr && &column == partner + 1 && column.quantity == partner->quantity);
        const bool has = block.find(quantity) != nullptr || std::ranges::any_of(block.columns, &TableColumn::isFree);
        return has ? &table.columnFor(block, quantity, name) : nullptr;
    };
    if (block.find(IndexN) == nullptr) {
        if (block.find(RealEpsilon) != nullptr || file.hasLine(R"(e1e2\s*$)")) { // as Woollam's programs say it
            const TableColumn* real = &table.columnFor(block, RealEpsilon, "ε′");
            return {RealEpsilon, real, ifAny(ImaginaryEpsilon, "ε″", real)};
        }
        if (block.find(Delta) != nullptr && block.find(Beta) != nullptr)
            return {Delta, block.find(Delta), block.find(Beta)};
    }
    const TableColumn* n =
        block.find(IndexK) != nullptr ? ifAny(IndexN, "n", nullptr) : &table.columnFor(block, IndexN, "n");
    const TableColumn* k = ifAny(IndexK, "k", n);
    if (k != nullptr && unitIn(k->heading))
        file.refuse(block.headingLine,
                    "the column " + quoted(k->heading) + " has a unit, and k has none; give k = αλ/4π");
    return {IndexN, n, k};
}

/// Draine's tables give n − 1, and say so.
double offsetOf(const TableColumn& column)
{
    return column.heading.contains(QRegularExpression(R"([\w)]\s*[-−]\s*1$)")) ? 1.0 : 0.0;
}

/// n and k may stand side by side, each with its own wavelengths to its left.
const TableColumn& wavelengthsOf(const TableColumn& column, const TableBlock& block, const TableColumn& first)
{
    const TableColumn* nearest = &first;
    for (const TableColumn& other : block.columns)
        if (other.field < column.field && other.quantity == Wavelength && other.heading == first.heading)
            nearest = &other;
    return *nearest;
}

void readIndexBlock(const TextTable& table, const TableBlock& block, const TableColumn& along,
                    const IndexColumns& columns, const SpectralUnit& unit, IndexCurves& curves, InputFile& file)
{
    const auto [form, real, imaginary] = columns;
    const double offset = real != nullptr ? offsetOf(*real) : 0.0;
    const TableColumn& alongK =
        form == IndexN && imaginary != nullptr ? wavelengthsOf(*imaginary, block, along) : along;
    for (const TableLine& row : block.rows) {
        const Fields fields = block.fields(row);
        const auto at = [&](const TableColumn* column) {
            return column != nullptr ? std::optional(table.number(row, fields, *column)) : std::nullopt;
        };
        const auto um = [&](const TableColumn& column) {
            return wavelengthUm(unit.kOf(table.number(row, fields, column), visibleLight));
        };
        const auto isGiven = [&](const TableColumn& column) {
            return column.field < fields.size() && !fields[column.field].isEmpty();
        };
        if (form != IndexN) {
            const std::complex given(at(real).value_or(0.0) + offset,
                                     at(imaginary).value_or(0.0) + 0.0); // −0 would choose the other root
            const std::complex index = form == Delta ? 1.0 - std::conj(given) : std::sqrt(given);
            const bool absorbs = imaginary != nullptr || index.imag() > 0.0;
            curves.add(um(along), index.real(), absorbs ? std::optional(index.imag()) : std::nullopt, file, row.number);
            continue;
        }
        if (real != nullptr && (&alongK == &along || isGiven(along) || isGiven(*real)))
            curves.add(um(along), at(real).value_or(0.0) + offset, {}, file, row.number);
        if (imaginary != nullptr && (&alongK == &along || isGiven(alongK) || isGiven(*imaginary)))
            curves.add(um(alongK), {}, at(imaginary), file, row.number);
    }
}

} // namespace

bool isHeadedAsIndices(InputFile& file)
{
    const bool isTitled = file.lines(1, 3).contains(QRegularExpression(R"((?i)\bn(,| and| &) k\b)"));
    return isTitled ||
           std::ranges::any_of(
               std::vector<std::vector<int>>{{Wavelength, IndexN}, {IndexN, IndexK}, {RealEpsilon}, {Delta, Beta}},
               [&](const auto& quantities) { return hasHeadings(file, indexForm(), quantities); });
}

IndexTable readIndexColumns(InputFile& file)
{
    TextTable table(file, indexForm());
    IndexCurves curves;
    std::optional<SpectralUnit> unit;
    QStringList used;
    for (TableBlock& block : table.blocks) {
        const TableColumn& along = table.columnFor(block, Wavelength, "the wavelength");
        const IndexColumns columns = chooseColumns(table, block, file);
        if (const std::optional<SpectralUnit> own = unitOf(block, along, file); own || !unit)
            unit = own ? *own : guessedUnit(table, block, along, file);
        readIndexBlock(table, block, along, columns, *unit, curves, file);
        for (const auto& [column, name] : {std::pair{columns.real, columns.form == IndexN ? "n" : "ε′"},
                                           {columns.imaginary, columns.form == IndexN ? "k" : "ε″"}})
            if (column != nullptr)
                used << (column->heading.isEmpty() ? name : column->heading);
    }
    used.removeDuplicates();
    return curves.joined(file, used.join(" and ") + " over " + unit.value_or(SpectralUnit()).name + table.notation());
}

} // namespace fringelight
