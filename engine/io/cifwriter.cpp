#include "engine/io/cifwriter.h"

#include "engine/base/text.h"
#include "engine/structure/sites.h"

#include <gemmi/symmetry.hpp>

namespace fringelight {
namespace {

QString tripletOf(const SymmetryOperation& operation)
{
    gemmi::Op op = gemmi::Op::identity();
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j)
            op.rot[i][j] = gemmi::Op::DEN * operation.rotation(i, j);
        op.tran[i] = int(std::lround(gemmi::Op::DEN * operation.translation[i]));
    }
    return QString::fromStdString(op.triplet());
}

} // namespace

QString cifText(const Structure& structure)
{
    const auto [symmetry, sites] = sitesOf(structure);
    QStringList lines{"data_" + formula(structure).remove(' ').left(60),
                      "_audit_creation_method 'Fringelight " FRINGELIGHT_VERSION "'"};
    const QStringList names{"length_a", "length_b", "length_c", "angle_alpha", "angle_beta", "angle_gamma"};
    for (int i = 0; i < names.size(); ++i)
        lines << "_cell_" + names[i] + ' ' + numberText(cellOf(structure)[i]);
    lines << "_space_group_IT_number " + QString::number(symmetry.number)
          << "_space_group_name_H-M_alt '" + QString(symmetry.name).replace(":", " :") + '\'' << "\nloop_"
          << "_space_group_symop_operation_xyz";
    for (const SymmetryOperation& operation : symmetry.operations)
        lines << '\'' + tripletOf(operation) + '\'';
    lines << "\nloop_";
    for (const char* name : {"label", "type_symbol", "fract_x", "fract_y", "fract_z", "occupancy", "U_iso_or_equiv"})
        lines << QStringLiteral("_atom_site_") + name;
    for (std::map<int, int> counts; AtomSite site : sites) {
        const QString symbol = elementSymbol(int(site[0]));
        QString line = symbol + QString::number(++counts[int(site[0])]) + ' ' + symbol;
        site[5] /= 8.0 * pi * pi;
        for (const double number : std::span(site).subspan(1))
            line += ' ' + QString::number(number, 'f', 7);
        lines << line;
    }
    return lines.join('\n') + '\n';
}

} // namespace fringelight
