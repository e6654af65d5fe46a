#include "engine/io/assemblies.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/cif.h"

#include <QRegularExpression>
#include <gemmi/numb.hpp>

namespace fringelight {
namespace {

constexpr size_t mostCopies = 100'000;

QStringList listed(const QString& text)
{
    static const QRegularExpression gaps(R"([,\s]+)");
    return text.split(gaps, Qt::SkipEmptyParts);
}

/// From the lines of one BIOMOLECULE, each with its place.
Assembly readBiomolecule(const std::vector<std::pair<QString, QString>>& remarks)
{
    static const QRegularExpression chains(R"((APPLY|AND).*CHAINS:(.*))", QRegularExpression::CaseInsensitiveOption);
    Assembly assembly;
    int row = 0;
    for (const auto& [remark, where] : remarks) {
        if (const QRegularExpressionMatch match = chains.match(remark); row == 0 && match.hasMatch()) {
            if (assembly.parts.empty() || !assembly.parts.back().moves.empty())
                assembly.parts.emplace_back();
            assembly.parts.back().chains << listed(match.captured(2));
        }
        if (!remark.startsWith("BIOMT", Qt::CaseInsensitive))
            continue;
        const QStringList fields = listed(remark.mid(6).replace('-', " -").replace("E -", "E-", Qt::CaseInsensitive));
        const auto isNumber = [](const QString& field) { return toNumber(field).has_value(); };
        if (assembly.parts.empty() || remark.mid(5, 1) != QString::number(row + 1) || fields.size() < 5 ||
            !std::ranges::all_of(fields.mid(1, 4), isNumber))
            throw InputError(where, QStringLiteral("expected BIOMT%1, a serial number and four numbers, below the line "
                                                   "that names the chains; mend this record")
                                        .arg(row + 1));
        std::vector<Eigen::Affine3d>& moves = assembly.parts.back().moves;
        if (row == 0)
            moves.push_back(Eigen::Affine3d::Identity());
        for (int column = 0; column < 4; ++column)
            moves.back()(row, column) = toNumber(fields[column + 1]).value_or(0.0);
        row = (row + 1) % 3;
    }
    if (row != 0)
        throw InputError(remarks.back().second, "the last BIOMT matrix lacks a row; give all three");
    return assembly;
}

std::map<QString, Eigen::Affine3d> cifOperations(gemmi::cif::Block& block)
{
    std::vector<std::string> tags{"id"};
    for (const std::string row : {"[1]", "[2]", "[3]"})
        tags.insert(tags.end(),
                    {"matrix" + row + "[1]", "matrix" + row + "[2]", "matrix" + row + "[3]", "vector" + row});
    std::map<QString, Eigen::Affine3d> operations;
    for (const gemmi::cif::Table::Row row : block.find("_pdbx_struct_oper_list.", tags)) {
        Eigen::Affine3d move = Eigen::Affine3d::Identity();
        for (int i = 0; i < 12; ++i)
            move(i / 4, i % 4) = gemmi::cif::as_number(row[i + 1]);
        if (move.matrix().allFinite())
            operations[QString::fromStdString(row.str(0))] = move;
    }
    return operations;
}

/// From an expression such as "1,2", "(1-60)" or "(X0)(1-5,8)", where the right-hand list acts first.
std::vector<Eigen::Affine3d> cifMoves(const QString& expression, const std::map<QString, Eigen::Affine3d>& operations,
                                      size_t room, const QString& where)
{
    std::vector<Eigen::Affine3d> moves{Eigen::Affine3d::Identity()};
    for (const QString& list : expression.split(QRegularExpression(R"(\s*[()]\s*)"), Qt::SkipEmptyParts)) {
        std::vector<Eigen::Affine3d> products;
        const auto multiply = [&](const QString& name) {
            if (!operations.contains(name) || products.size() + moves.size() > room)
                throw InputError(where,
                                 operations.contains(name)
                                     ? "the assembly has more than 100 000 copies, which is the limit"
                                     : "operation " + quoted(name) +
                                           " is not in _pdbx_struct_oper_list, or lacks a number; mend the list");
            for (const Eigen::Affine3d& move : moves)
                products.push_back(move * operations.at(name));
        };
        for (const QString& item : listed(list)) {
            if (!item.contains('-'))
                multiply(item);
            else
                for (int i = item.section('-', 0, 0).toInt(); i <= item.section('-', 1).toInt(); ++i)
                    multiply(QString::number(i));
        }
        moves = products;
    }
    return moves;
}

} // namespace

Assemblies pdbAssemblies(const QString& text, const QString& path)
{
    std::vector<std::pair<QString, std::vector<std::pair<QString, QString>>>> sections;
    qsizetype number = 0;
    for (const QStringView line : text.tokenize(u'\n')) {
        ++number;
        if (!line.trimmed().startsWith(u"REMARK 350", Qt::CaseInsensitive))
            continue;
        const QString remark = line.trimmed().mid(10).trimmed().toString();
        if (remark.startsWith("BIOMOLECULE:", Qt::CaseInsensitive))
            sections.emplace_back().first = remark.section(':', 1).trimmed();
        else if (!sections.empty())
            sections.back().second.emplace_back(remark, place(path, number));
    }
    Assemblies assemblies;
    for (const auto& [name, remarks] : sections)
        assemblies.emplace_back(name, std::bind_front(readBiomolecule, remarks));
    return assemblies;
}

Assemblies cifAssemblies(gemmi::cif::Block& block, const QString& path)
{
    const auto table = [&block] {
        return block.find("_pdbx_struct_assembly_gen.", {"assembly_id", "oper_expression", "asym_id_list"});
    };
    const auto read = [=, &block](const std::string& name) {
        const std::map<QString, Eigen::Affine3d> operations = cifOperations(block);
        const QString where = place(path, lineOfTag(block, {"_pdbx_struct_assembly_gen.oper_expression"}));
        Assembly assembly;
        size_t room = mostCopies;
        for (const gemmi::cif::Table::Row row : table()) {
            if (row.str(0) != name)
                continue;
            assembly.parts.push_back({listed(QString::fromStdString(row.str(2))),
                                      cifMoves(QString::fromStdString(row.str(1)), operations, room, where)});
            room -= std::min(room, assembly.parts.back().moves.size());
        }
        return assembly;
    };
    Assemblies assemblies;
    for (const gemmi::cif::Table::Row row : table())
        if (const QString name = QString::fromStdString(row.str(0));
            assemblies.empty() || assemblies.back().first != name)
            assemblies.emplace_back(name, std::bind_front(read, row.str(0)));
    return assemblies;
}

QStringList namesOf(const Assemblies& assemblies)
{
    QStringList names;
    for (const auto& entry : assemblies)
        names << entry.first;
    return names;
}

std::vector<Atom> assembled(const std::vector<Atom>& atoms, const QStringList& chains, const Assemblies& assemblies,
                            const QString& name)
{
    const QStringList names = namesOf(assemblies);
    const qsizetype index = names.indexOf(name.trimmed());
    if (index < 0)
        throw KeyError("molecule.assembly",
                       "the file has no assembly " + quoted(name) + "; give one of \"" + names.join("\", \"") + '"');

    const Assembly assembly = assemblies[index].second();
    size_t count = 0;
    for (const Assembly::Part& part : assembly.parts)
        count += part.moves.size() *
                 std::ranges::count_if(chains, [&](const QString& chain) { return part.chains.contains(chain); });
    if (count == 0 || count > mostAtoms)
        throw KeyError(
            "molecule.assembly",
            count == 0
                ? "it names no chain that the file has; give another, or leave this key out"
                : QStringLiteral("it has %1 atoms, and the limit is %2; give a smaller one").arg(count).arg(mostAtoms));

    std::vector<Atom> whole;
    whole.reserve(count);
    for (const Assembly::Part& part : assembly.parts)
        for (qsizetype i = 0; i < chains.size(); ++i)
            if (part.chains.contains(chains[i]))
                for (const Eigen::Affine3d& move : part.moves)
                    whole.push_back(moved(atoms[i], move));
    return whole;
}

} // namespace fringelight
