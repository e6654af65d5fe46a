#include "engine/structure/symmetry.h"

#include "engine/base/error.h"
#include "engine/base/maps.h"
#include "engine/base/text.h"
#include "engine/structure/groupnames.h"

#include <QRegularExpression>

#include <map>
#include <set>

namespace fringelight {
namespace {

Symmetry fromOperations(const std::vector<gemmi::Op>& operations, const gemmi::SpaceGroup* group)
{
    Symmetry symmetry{.name = group != nullptr ? QString::fromStdString(group->xhm())
                                               : QStringLiteral("%1 operators").arg(operations.size()),
                      .operations = {},
                      .number = group != nullptr ? group->number : 0};
    for (const gemmi::Op& given : operations) {
        SymmetryOperation& operation = symmetry.operations.emplace_back();
        for (int i = 0; i < 3; ++i) {
            operation.rotation.row(i) = Miller(given.rot[i].data()) / gemmi::Op::DEN;
            operation.translation[i] = double(given.tran[i]) / gemmi::Op::DEN;
        }
    }
    return symmetry;
}

Symmetry fromGroup(const gemmi::GroupOps& group)
{
    return fromOperations(group.all_ops_sorted(), gemmi::find_spacegroup_by_ops(group));
}

/// gemmi takes shifts as fractions, in steps of 1/24.
QString withFractions(QString triplet)
{
    static const QRegularExpression decimal(R"(\d*\.\d*)");
    for (QRegularExpressionMatch match; (match = decimal.match(triplet)).hasMatch();) {
        const double steps = gemmi::Op::DEN * toNumber(match.captured()).value_or(NAN);
        if (!(std::abs(steps - std::round(steps)) < 0.1 && steps < 1e3))
            throw std::runtime_error("no fraction");
        triplet.replace(match.capturedStart(), match.capturedLength(),
                        QStringLiteral("%1/%2").arg(std::lround(steps)).arg(gemmi::Op::DEN));
    }
    return triplet;
}

} // namespace

std::vector<Symmetry> spaceGroupsNamed(const QString& name, const Cell& cell)
{
    std::vector<Symmetry> all;
    for (const gemmi::SpaceGroup* group : settingsNamed(name))
        all.push_back(fromOperations(group->operations().all_ops_sorted(), group));
    std::vector<Symmetry> fitting;
    std::ranges::copy_if(all, std::back_inserter(fitting), [&](const Symmetry& each) { return fitsCell(each, cell); });
    return fitting.empty() ? all : fitting;
}

std::optional<Matrix3> twinOperator(const QString& law)
{
    try {
        const gemmi::Op given = gemmi::parse_triplet(law.toLower().replace(u'−', '-').toStdString());
        Matrix3 matrix;
        for (int i = 0; i < 3; ++i)
            matrix.row(i) = toVector(given.rot[i]) / gemmi::Op::DEN;
        if (toVector(given.tran).isZero() && std::abs(std::abs(matrix.determinant()) - 1.0) < 1e-6)
            return matrix;
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): it is no law
    }
    return std::nullopt;
}

Symmetry spaceGroup(const QString& name, const Cell& cell, const QString& where)
{
    if (const std::vector<Symmetry> settings = spaceGroupsNamed(name, cell); !settings.empty())
        return settings.front();
    throw InputError(where, (name.isEmpty() ? "no space group is given" : "unknown space group " + quoted(name)) +
                                "; give its Hermann–Mauguin symbol, such as P 21 21 21, or P 1");
}

Symmetry spaceGroupOfTriplets(const QStringList& triplets, const QString& where)
{
    std::set<gemmi::Op> distinct;
    for (const QString& triplet : triplets) {
        try {
            const QString plain = triplet.toLower().replace(u'−', '-').replace(';', ',');
            distinct.insert(gemmi::parse_triplet(withFractions(plain).toStdString()).wrap());
        } catch (const std::runtime_error&) {
            throw InputError(where, quoted(triplet) + " is no symmetry operator; write it like -y, x-y, z+1/3");
        }
    }
    constexpr size_t mostOperators = 1536; // the largest group, in a cell doubled along each axis
    if (distinct.size() > mostOperators)
        throw InputError(where,
                         QStringLiteral("more than %1 symmetry operators; give a smaller cell").arg(mostOperators));
    for (const gemmi::Op& first : distinct)
        for (const gemmi::Op& second : distinct)
            if (std::abs(first.det_rot()) != gemmi::Op::DEN * gemmi::Op::DEN * gemmi::Op::DEN ||
                !distinct.contains(first * second))
                throw InputError(where, "the symmetry operators are not a whole group, which would need " +
                                            QString::fromStdString((first * second).triplet()) + "; list them all");
    const std::vector<gemmi::Op> operations(distinct.begin(), distinct.end());
    return fromOperations(operations, gemmi::find_spacegroup_by_ops(gemmi::split_centering_vectors(operations)));
}

Symmetry spaceGroupOfHall(const QString& symbol, const QString& where)
{
    try {
        return fromGroup(gemmi::symops_from_hall(symbol.toUtf8()));
    } catch (const std::runtime_error&) {
        throw InputError(where, "unknown space group: " + quoted(symbol) + " is no Hall symbol; list the operators");
    }
}

Symmetry pointGroup(const QString& symbol, const QString& where)
{
    // A point group has the rotations of its simplest space group. CrystFEL's unique axis is c unless it says so.
    static const std::map<QString, QString> irregular{{"2", "P112"},     {"m", "P11m"},      {"2/m", "P112/m"},
                                                      {"3_r", "R3:R"},   {"-3_r", "R-3:R"},  {"32_r", "R32:R"},
                                                      {"3m_r", "R3m:R"}, {"-3m_r", "R-3m:R"}};
    QString name = symbol.toLower();
    int shift = 0;
    if (const qsizetype axis = QStringList{"_uac", "_uaa", "_uab"}.indexOf(name.right(4)); axis >= 0) {
        shift = int(axis);
        name.chop(4);
    }
    if (name.endsWith("_h"))
        name.chop(2);
    const gemmi::SpaceGroup* group = gemmi::find_spacegroup_by_name(valueOr(irregular, name, 'P' + name).toStdString());
    if (group == nullptr || !group->is_symmorphic())
        throw InputError(where, "unknown point group " + quoted(symbol) + "; give CrystFEL's symbol, such as 4/mmm");
    Symmetry symmetry = fromGroup(group->operations());
    symmetry.name = symbol;
    const Eigen::PermutationMatrix<3> cycle(Miller(shift, (1 + shift) % 3, (2 + shift) % 3));
    for (SymmetryOperation& operation : symmetry.operations)
        operation.rotation = (cycle * operation.rotation * cycle.transpose()).eval();
    return symmetry;
}

Symmetry centering(const QString& letter, const QString& where)
{
    const QString type = letter.toUpper();
    if (type.size() != 1 || !QStringLiteral("PABCIFRH").contains(type))
        throw InputError(where, "unknown centering " + quoted(letter) + "; give one of P, A, B, C, I, F, R and H");
    // CrystFEL's R is the primitive rhombohedral cell, and its H the same lattice on hexagonal axes.
    const QString hall = valueOr(std::map<QString, QString>{{"R", "P"}, {"H", "R"}}, type, type);
    Symmetry symmetry = spaceGroupOfHall(hall + " 1", where);
    symmetry.name = type + " lattice";
    return symmetry;
}

bool allows(const Symmetry& symmetry, const Miller& hkl)
{
    return std::ranges::none_of(symmetry.operations, [&](const SymmetryOperation& operation) {
        const double turns = hkl.cast<double>().dot(operation.translation);
        return operation.rotation.transpose() * hkl == hkl && std::abs(turns - std::round(turns)) > 1e-6;
    });
}

} // namespace fringelight
