// Dipoles on a cubic grid: a table of x, y, z and perhaps the material, as ADDA has it, and DDSCAT's shape file.
#include "engine/io/table.h"

#include <QRegularExpression>

namespace fringelight {
namespace {

enum DipoleQuantity { CellX, CellY, CellZ, DipoleMaterial };

const TableForm& dipoleForm()
{
    static const TableForm form{{"[ij]?x|i", "[ij]?y|j", "[ij]?z|k", "mat[a-z]*|domain|i?comp[a-z]*|m"}, 3, "4 0 -2 1"};
    return form;
}

struct Dipole {
    std::array<int, 3> cell{};
    int material = 1;
    qsizetype line = 0;
};

int wholeNumber(double number, const InputFile& file, qsizetype line)
{
    constexpr int most = 1'000'000;
    if (number != std::round(number) || std::abs(number) > most)
        file.refuse(line, numberText(number) +
                              " is not a whole number below a million; write each dipole in cells, like 4 0 -2");
    return int(number);
}

/// Those that stand by themselves in a line of text.
Numbers numbersOnLine(InputFile& file, qsizetype line)
{
    static const QRegularExpression numeral(R"((?<![\w.])[-+]?[\d.]+([eE][-+]?\d+)?)");
    const QString text = file.lines(line, 1);
    Numbers numbers;
    for (const QRegularExpressionMatch& match : numeral.globalMatch(text))
        numbers.push_back(toNumber(match.captured()).value_or(NAN));
    return numbers;
}

void checkSpacings(InputFile& file)
{
    const qsizetype line = file.lineWith(R"(.*(lattice\s+spacings|rect_dip))");
    if (const Numbers spacings = line > 0 ? numbersOnLine(file, line) : Numbers();
        spacings.size() >= 3 && (spacings[0] != spacings[1] || spacings[0] != spacings[2]))
        file.refuse(line,
                    "the lattice spacings differ between the axes, and dipoles must be cubes here; make the shape "
                    "again with equal spacings");
}

DipoleGrid gridOfDipoles(std::vector<Dipole> given, int mostGiven, InputFile& file)
{
    const auto dipoles = std::make_shared<std::vector<Dipole>>(std::move(given));
    Eigen::AlignedBox3i box;
    for (const Dipole& dipole : *dipoles) {
        if (dipole.material < 1 || dipole.material > mostGiven)
            file.refuse(dipole.line,
                        withNumbers("found material %1; give one from 1 to %2", dipole.material, mostGiven));
        box.extend(Eigen::Vector3i(dipole.cell.data()));
    }
    std::ranges::stable_sort(*dipoles, {}, &Dipole::cell);
    if (const auto twin = std::ranges::adjacent_find(*dipoles, {}, &Dipole::cell); twin != dipoles->end())
        file.refuse(twin[1].line, QStringLiteral("this cell is on line %1 too; keep one of them").arg(twin->line));
    const auto materialAt = [dipoles, lowest = box.min()](const Eigen::Vector3i& index) {
        const std::array cell{lowest[0] + index[0], lowest[1] + index[1], lowest[2] + index[2]};
        const auto found = std::ranges::lower_bound(*dipoles, cell, {}, &Dipole::cell);
        return found != dipoles->end() && found->cell == cell ? found->material : 0;
    };
    const Eigen::Vector3i size = box.sizes().array() + 1;
    const int materials = std::ranges::max(*dipoles, {}, &Dipole::material).material;
    file.report.understood = counted(dipoles->size(), "dipole") +
                             withNumbers(" in %1 × %2 × %3 cells · ", size[0], size[1], size[2]) +
                             counted(materials, "material");
    return {size, materials, double(dipoles->size()), materialAt};
}

/// What a line "Nmat=N" allows; nothing without one.
std::optional<int> statedMaterials(InputFile& file)
{
    const qsizetype line = file.lineWith(R"([^\w#\n]*nmat\s*=)");
    if (line == 0)
        return std::nullopt;
    const double count = numbersOnLine(file, line).empty() ? 0.0 : numbersOnLine(file, line).front();
    if (!(count >= 1.0 && count <= mostMaterials) || count != std::round(count))
        file.refuse(line, QStringLiteral("give Nmat as a whole number from 1 to %1").arg(mostMaterials));
    return int(count);
}

} // namespace

bool isHeadedAsDipoles(InputFile& file)
{
    return hasHeadings(file, dipoleForm(), {CellX, CellY, CellZ});
}

DipoleGrid readDipoleColumns(InputFile& file)
{
    checkSpacings(file);
    const std::optional<int> materials = statedMaterials(file);
    TextTable table(file, dipoleForm());
    std::vector<Dipole> dipoles;
    for (TableBlock& block : table.blocks) {
        const std::array axes{&table.columnFor(block, CellX, "x"), &table.columnFor(block, CellY, "y"),
                              &table.columnFor(block, CellZ, "z")};
        const bool hasMaterial = materials > 1 || block.find(DipoleMaterial) != nullptr ||
                                 std::ranges::any_of(block.columns, &TableColumn::isFree);
        const TableColumn* material = hasMaterial ? &table.columnFor(block, DipoleMaterial, "the material") : nullptr;
        for (const TableLine& row : block.rows) {
            const Fields fields = block.fields(row);
            const auto at = [&](const TableColumn* column) {
                return wholeNumber(table.number(row, fields, *column), file, row.number);
            };
            if (block.headingLine == 0 && material != nullptr && fields.size() > material->field + 1)
                file.refuse(row.number,
                            "found " + counted(fields.size(), "value") +
                                "; head the columns, as x y z material, or write each dipole like 4 0 -2 1");
            const bool isFirst = material == nullptr || (!(materials > 1) && material->field >= fields.size());
            dipoles.push_back({{at(axes[0]), at(axes[1]), at(axes[2])}, isFirst ? 1 : at(material), row.number});
        }
    }
    return gridOfDipoles(std::move(dipoles), materials.value_or(mostMaterials), file);
}

DipoleGrid readDdscatShape(InputFile& file)
{
    static const TableForm form{{}, 7, "1 4 0 -2 1 1 1"}; // a number, the cell, and the material along each axis
    checkSpacings(file);
    const qsizetype countLine = file.lineWith(R"(\W*\d+.*\bNAT\b)");
    const qsizetype axisLine = file.lineWith(R"(.*\bA_?1\b)");
    if (const Numbers a1 = axisLine > 0 ? numbersOnLine(file, axisLine) : Numbers(); a1.size() >= 3)
        file.remark(axisLine, withNumbers("DDSCAT would send the beam along (%1, %2, %3); here it runs along z until "
                                          "the particle is turned",
                                          a1[0], a1[1], a1[2]));
    const qsizetype first = file.lineWith(R"(("?[-+]?\d+"?[ \t,;|]+){6}"?\d+[^\w=\n]*$)");
    const TextTable table(file, form, std::max(first, countLine + 1));
    std::vector<Dipole> dipoles;
    const TableBlock& block = table.blocks.front();
    for (const TableLine& row : block.rows) {
        const Fields fields = block.fields(row);
        const auto at = [&](size_t column) {
            const size_t field = block.columns.front().field + column;
            return wholeNumber(table.number(row, fields, {.field = field}), file, row.number);
        };
        if (at(5) != at(4) || at(6) != at(4))
            file.refuse(row.number, "this dipole has different materials along x, y and z; give it one, and that "
                                    "one's other indices as particle.index_y and particle.index_z");
        dipoles.push_back({{at(1), at(2), at(3)}, at(4), row.number});
    }
    if (const Numbers count = numbersOnLine(file, countLine);
        countLine > 0 && !count.empty() && count[0] != double(dipoles.size()))
        file.refuse(countLine, "this promises " + numberText(count[0]) + " dipoles, and the file has " +
                                   QString::number(dipoles.size()) + "; mend the number, or copy the file again");
    return gridOfDipoles(std::move(dipoles), mostMaterials, file);
}

} // namespace fringelight
