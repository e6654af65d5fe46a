#include "engine/io/cif.h"

#include "engine/io/atomrecords.h"
#include "engine/structure/symmetry.h"

#include <QRegularExpression>

#include <gemmi/cif.hpp>
#include <gemmi/numb.hpp>

namespace fringelight {
namespace {

namespace cif = gemmi::cif;

cif::Document parsedStrictly(const QString& text)
{
    const QByteArray bytes = text.toUtf8() + '\n';
    return cif::read_memory(bytes.constData(), bytes.size(), "line");
}

/// An operator with spaces and no quotes would pass for three values.
QString withQuotedOperators(QString text)
{
    static const QRegularExpression bare(
        R"((?mi)^([ \t]*(?:\d+[ \t]+(?=[-+]?[\w.]))?)((?:[-+\d./ ]*[xyz][-+xyz\d./ ]*,){2}[-+\d./ ]*[xyz][-+xyz\d./ ]*)$)");
    return text.contains("_as_xyz") || text.contains("operation_xyz") ? text.replace(bare, "\\1'\\2'") : text;
}

bool differInOrigin(const std::vector<Symmetry>& settings)
{
    return settings.size() > 1 && settings[0].name.endsWith(":1");
}

Symmetry symmetryByName(cif::Block& block, const CifTags& names, const Cell& cell, InputFile& file)
{
    QString name = cifValues(block, names).value(0);
    const qsizetype line = lineOfTag(block, names);
    if (differInOrigin(spaceGroupsNamed(name, cell))) {
        const QString origin =
            cifValues(block, {"_space_group_IT_coordinate_system_code", "_space_group.IT_coordinate_system_code"})
                .value(0);
        if (!origin.startsWith('1') && !origin.startsWith('2'))
            file.refuse(line, "space group " + name +
                                  " has two origins, which give different atoms; add :1 or :2 to its name, or "
                                  "list the symmetry operators");
        name += QString(':') + origin.front();
    }
    return namedSymmetry(name, cell, file, line);
}

} // namespace

cif::Document parseCif(InputFile& file)
{
    const QString text = withQuotedOperators(file.blankedAbove(file.lineWith("data_")));
    const auto faultOf = [](const std::runtime_error& error) {
        const auto parts = QRegularExpression(R"(^line:(\d+)\S*\s*(?:in data_\S*\s*)?(.*))").match(error.what());
        return std::pair(parts.captured(1).toInt(),
                         "this is not valid CIF (" + (parts.hasMatch() ? parts.captured(2) : error.what()) + ')');
    };
    try {
        return parsedStrictly(text);
    } catch (const std::runtime_error& slip) {
        const auto [line, fault] = faultOf(slip);
        file.remark(line, fault + ", but the cell, the symmetry and the tables could be read");
    }
    try {
        return parsedStrictly(mendedCif(text));
    } catch (const std::runtime_error& error) {
        const auto [line, fault] = faultOf(error);
        file.refuse(line, fault + "; look for a missing quote or value, or download the file again");
    }
}

qsizetype lineOfTag(const cif::Block& block, const CifTags& tags)
{
    for (const std::string& tag : tags)
        for (const cif::Item& item : block.items)
            if ((item.type == cif::ItemType::Pair && gemmi::iequal(item.pair[0], gemmi::to_lower(tag))) ||
                (item.type == cif::ItemType::Loop && item.loop.has_tag(tag)))
                return item.line_number;
    return 0;
}

QStringList cifValues(cif::Block& block, const CifTags& tags)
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

std::optional<Cell> cifCell(cif::Block& block, const InputFile& file)
{
    const CifTags names{"length_a", "length_b", "length_c", "angle_alpha", "angle_beta", "angle_gamma"};
    Cell cell{0.0, 0.0, 0.0, 90.0, 90.0, 90.0}; // the dictionaries' defaults
    for (size_t i = 0; i < names.size(); ++i) {
        const CifTags tags{"_cell_" + names[i], "_cell." + names[i]};
        if (QStringList values = cifValues(block, tags); !values.isEmpty())
            cell[i] = cif::as_number(values.front().replace(" (", "(").toStdString());
        if (std::isnan(cell[i]))
            file.refuse(lineOfTag(block, tags), "this part of the cell is no number; write it like 5.43");
    }
    return checkedCell(cell, file.at(lineOfTag(block, {"_cell_length_a", "_cell.length_a"})));
}

Symmetry cifSymmetry(cif::Block& block, const std::optional<Cell>& cell, InputFile& file)
{
    const CifTags operators{"_space_group_symop_operation_xyz", "_space_group_symop.operation_xyz",
                            "_symmetry_equiv_pos_as_xyz", "_symmetry_equiv.pos_as_xyz"};
    const CifTags hall{"_space_group_name_Hall", "_space_group.name_Hall", "_symmetry_space_group_name_Hall",
                       "_symmetry.space_group_name_Hall"};
    const CifTags names{"_symmetry.space_group_name_H-M", "_space_group_name_H-M_alt", "_space_group.name_H-M_alt",
                        "_symmetry_space_group_name_H-M", "_space_group_name_H-M",     "_space_group_name_H-M_full",
                        "_space_group_IT_number",         "_space_group.IT_number",    "_symmetry_Int_Tables_number",
                        "_symmetry.Int_Tables_number"};
    const Cell axes = cell.value_or(Cell{1.0, 1.0, 1.0, 90.0, 90.0, 90.0});
    const QStringList triplets = cifValues(block, operators);
    const QStringList symbol = cifValues(block, hall);
    Symmetry symmetry;
    qsizetype line = 0;
    if (!triplets.isEmpty())
        symmetry = spaceGroupOfTriplets(triplets, file.at(line = lineOfTag(block, operators)));
    else if (!symbol.isEmpty())
        symmetry = spaceGroupOfHall(symbol.front(), file.at(line = lineOfTag(block, hall)));
    else
        symmetry = symmetryByName(block, names, axes, file);

    const QString name = cifValues(block, names).value(0);
    const std::vector<Symmetry> named = spaceGroupsNamed(name, axes);
    const auto agrees = [&](const Symmetry& setting) {
        return setting.operations.size() == symmetry.operations.size() &&
               (symmetry.number == 0 || symmetry.number == setting.number);
    };
    if (!named.empty() && std::ranges::none_of(named, agrees))
        file.warn(line, "the space group is named " + name + ", but " +
                            (triplets.isEmpty() ? "the Hall symbol, which is used, gives "
                                                : "the operators, which are used, give ") +
                            symmetry.name + "; remove whichever is wrong");
    if (cell)
        checkGroupAgainstCell(symmetry, *cell, file, line > 0 ? line : lineOfTag(block, names));
    return symmetry;
}

Symmetry namedSymmetry(const QString& name, const Cell& cell, InputFile& file, qsizetype line)
{
    const Symmetry usual = spaceGroup(name, cell, file.at(line));
    const std::vector<Symmetry> settings = spaceGroupsNamed(name, cell);
    if (settings.size() > 1 && fitsCell(usual, cell))
        file.warn(line, "space group " + name + " is taken as " + usual.name + ", though " + settings[1].name +
                            " fits the cell too; give the full symbol of the one that is meant");
    return usual;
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
