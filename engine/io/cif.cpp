#include "engine/io/cif.h"

#include "engine/base/error.h"
#include "engine/structure/symmetry.h"

#include <QRegularExpression>

#include <gemmi/cif.hpp>
#include <gemmi/numb.hpp>

namespace fringelight {
namespace {

namespace cif = gemmi::cif;
using Tags = std::vector<std::string>;

/// The values of the first of the tags that has any.
QStringList valuesOf(cif::Block& block, const Tags& tags)
{
    QStringList values;
    for (const std::string& tag : tags) {
        for (const std::string& value : block.find_values(tag))
            if (!cif::is_null(value))
                values << QString::fromStdString(cif::as_string(value)).trimmed();
        if (!values.isEmpty())
            break;
    }
    return values;
}

} // namespace

cif::Document parseCif(const QString& text, const QString& path)
{
    using Pattern = QRegularExpression;
    const qsizetype start =
        text.indexOf(Pattern("^[ \\t]*data_", Pattern::MultilineOption | Pattern::CaseInsensitiveOption));
    const QByteArray bytes = QByteArray(text.left(start).count('\n'), '\n') + text.mid(start).toUtf8() + '\n';
    try {
        return cif::read_memory(bytes.constData(), bytes.size(), "line");
    } catch (const std::runtime_error& error) {
        const auto parts = Pattern(R"(^line:(\d+)\S*\s*(.*))").match(error.what());
        throw InputError(parts.hasMatch() ? place(path, parts.captured(1).toInt()) : path,
                         "this is not valid CIF (" + (parts.hasMatch() ? parts.captured(2) : error.what()) +
                             "); look for a missing quote or value, or download the file again");
    }
}

QString placeOfTag(const cif::Block& block, const Tags& tags, const QString& path)
{
    for (const std::string& tag : tags)
        for (const cif::Item& item : block.items)
            if ((item.type == cif::ItemType::Pair && gemmi::iequal(item.pair[0], gemmi::to_lower(tag))) ||
                (item.type == cif::ItemType::Loop && item.loop.has_tag(tag)))
                return place(path, item.line_number);
    return path;
}

std::optional<Cell> cifCell(cif::Block& block, const QString& path)
{
    const Tags names{"length_a", "length_b", "length_c", "angle_alpha", "angle_beta", "angle_gamma"};
    Cell cell{0.0, 0.0, 0.0, 90.0, 90.0, 90.0}; // the dictionaries' defaults
    for (size_t i = 0; i < names.size(); ++i) {
        const Tags tags{"_cell_" + names[i], "_cell." + names[i]};
        if (const QStringList values = valuesOf(block, tags); !values.isEmpty())
            cell[i] = cif::as_number(values.front().toStdString());
        if (std::isnan(cell[i]))
            throw InputError(placeOfTag(block, tags, path), "this part of the cell is no number; write it like 5.43");
    }
    return checkedCell(cell, placeOfTag(block, {"_cell_length_a", "_cell.length_a"}, path));
}

Symmetry cifSymmetry(cif::Block& block, const Cell& cell, const QString& path)
{
    const Tags operators{"_space_group_symop_operation_xyz", "_space_group_symop.operation_xyz",
                         "_symmetry_equiv_pos_as_xyz", "_symmetry_equiv.pos_as_xyz"};
    const Tags hall{"_space_group_name_Hall", "_space_group.name_Hall", "_symmetry_space_group_name_Hall",
                    "_symmetry.space_group_name_Hall"};
    const Tags names{"_symmetry.space_group_name_H-M", "_space_group_name_H-M_alt",  "_space_group.name_H-M_alt",
                     "_symmetry_space_group_name_H-M", "_space_group_IT_number",     "_space_group.IT_number",
                     "_symmetry_Int_Tables_number",    "_symmetry.Int_Tables_number"};
    if (const QStringList triplets = valuesOf(block, operators); !triplets.isEmpty())
        return spaceGroupOfTriplets(triplets, placeOfTag(block, operators, path));
    if (const QStringList symbol = valuesOf(block, hall); !symbol.isEmpty())
        return spaceGroupOfHall(symbol.front(), placeOfTag(block, hall, path));

    QString name = valuesOf(block, names).value(0);
    const QString where = placeOfTag(block, names, path);
    const QString origin =
        valuesOf(block, {"_space_group_IT_coordinate_system_code", "_space_group.IT_coordinate_system_code"}).value(0);
    const Symmetry symmetry = spaceGroup(name, cell, where);
    if (!symmetry.name.endsWith(":1") || name.contains(':'))
        return symmetry;
    if (!origin.startsWith('1') && !origin.startsWith('2'))
        throw InputError(where, "space group " + name +
                                    " has two origins, which give different atoms; add :1 or :2 to its name, or "
                                    "list the symmetry operators");
    return spaceGroup(symmetry.name.chopped(1) + origin.front(), cell, where);
}

std::optional<Cell> checkedCell(const Cell& cell, const QString& where)
{
    if (cell[0] == cell[1] && cell[1] == cell[2] && (cell[0] == 0.0 || cell[0] == 1.0))
        return std::nullopt;
    if (!isPossible(cell))
        throw InputError(where,
                         "the cell is incomplete or impossible; give three edges in Å and three angles in degrees");
    return cell;
}

} // namespace fringelight
