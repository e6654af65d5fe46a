// ADDA's dipole file: comments after "#", perhaps "Nmat=N", and a row of i j k [material] for each dipole.
#include "engine/io/readers.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/io/numbertable.h"

#include <QRegularExpression>

namespace fringelight {
namespace {

constexpr int mostCoordinate = 1'000'000;

struct Dipole {
    std::array<int, 3> cell{};
    int material = 1;
    qsizetype line = 0;
};

Dipole readDipole(const QStringList& fields, int materials, const QString& path, qsizetype line)
{
    const QString example = materials > 1 ? "4 0 -2 1" : "4 0 -2";
    if (fields.size() > 4 || fields.size() <= example.count(' '))
        throw InputError(
            place(path, line),
            QStringLiteral("found %1 value(s); write each dipole like %2").arg(fields.size()).arg(example));
    std::array numbers{0, 0, 0, 1};
    for (int i = 0; const QString& field : fields) {
        const double number = toNumber(field).value_or(0.5);
        if (number != std::round(number) || std::abs(number) > mostCoordinate)
            throw InputError(place(path, line),
                             quoted(field) +
                                 " is not a whole number below a million; write each dipole in cells, like " + example);
        numbers[i++] = int(number);
    }
    if (const int most = materials > 0 ? materials : int(mostMaterials); numbers[3] < 1 || numbers[3] > most)
        throw InputError(place(path, line),
                         QStringLiteral("found material %1; give one from 1 to %2").arg(numbers[3]).arg(most));
    return {{numbers[0], numbers[1], numbers[2]}, numbers[3], line};
}

std::vector<Dipole> readDipoleRows(const QString& path)
{
    static const QRegularExpression count(R"(^\W*nmat\s*=\s*(\S*?)\W*$)", QRegularExpression::CaseInsensitiveOption);
    const QString text = toText(readBytes(path, 256 << 20));
    std::vector<Dipole> dipoles;
    int materials = 0;
    qsizetype line = 0;
    for (const QStringView whole : text.tokenize(u'\n')) {
        if (++line % 4096 == 0)
            throwIfInterrupted();
        const QString content = whole.toString().section('#', 0, 0);
        if (const QRegularExpressionMatch match = dipoles.empty() ? count.match(content) : QRegularExpressionMatch();
            match.hasMatch()) {
            materials = match.captured(1).toInt();
            if (materials < 1 || std::cmp_greater(materials, mostMaterials))
                throw InputError(place(path, line),
                                 QStringLiteral("give Nmat as a whole number from 1 to %1").arg(mostMaterials));
            continue;
        }
        const QStringList fields = fieldsOf(content);
        const auto numbers = [&] {
            return std::ranges::count_if(fields, [](const QString& field) { return toNumber(field).has_value(); });
        };
        if (!fields.isEmpty() && (!dipoles.empty() || 2 * numbers() > fields.size())) // else it is a title
            dipoles.push_back(readDipole(fields, materials, path, line));
    }
    if (dipoles.empty())
        throw InputError(path, "holds no dipoles; write a row for each, like 4 0 -2");
    return dipoles;
}

} // namespace

DipoleGrid readAddaDipoles(const QString& path)
{
    const auto dipoles = std::make_shared<std::vector<Dipole>>(readDipoleRows(path));
    std::ranges::stable_sort(*dipoles, {}, &Dipole::cell);
    if (const auto twin = std::ranges::adjacent_find(*dipoles, {}, &Dipole::cell); twin != dipoles->end())
        throw InputError(place(path, twin[1].line),
                         QStringLiteral("this cell is on line %1 too; keep one of them").arg(twin->line));
    Eigen::AlignedBox3i box;
    for (const Dipole& dipole : *dipoles)
        box.extend(Eigen::Vector3i(dipole.cell.data()));
    const auto materialAt = [dipoles, lowest = box.min()](const Eigen::Vector3i& index) {
        const std::array cell{lowest[0] + index[0], lowest[1] + index[1], lowest[2] + index[2]};
        const auto found = std::ranges::lower_bound(*dipoles, cell, {}, &Dipole::cell);
        return found != dipoles->end() && found->cell == cell ? found->material : 0;
    };
    return {box.sizes().array() + 1, std::ranges::max(*dipoles, {}, &Dipole::material).material,
            double(dipoles->size()), materialAt};
}

} // namespace fringelight
