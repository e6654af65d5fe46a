// The PDB's fixed columns, through gemmi.
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/atomrecords.h"
#include "engine/io/cif.h"
#include "engine/io/readers.h"
#include "engine/structure/symmetry.h"

#include <QRegularExpression>

#include <gemmi/pdb.hpp>

namespace fringelight {
namespace {

/// The fixed-width numbers of a PDB record, of which those past `needed` may be blank.
std::vector<double> pdbNumbers(QStringView line, int start, const std::vector<int>& widths, size_t needed,
                               const QString& where)
{
    std::vector<double> numbers;
    for (const int width : widths) {
        const QStringView column = line.mid(start, width).trimmed();
        const std::optional<double> number = toNumber(column);
        if ((!number && (numbers.size() < needed || !column.isEmpty())) || line.left(start + width).contains('\t'))
            throw InputError(where, QStringLiteral("columns %1 to %2 hold %3 where a number belongs; PDB files have "
                                                   "fixed columns, padded with spaces and not tabs")
                                        .arg(start + 1)
                                        .arg(start + width)
                                        .arg(quoted(column)));
        numbers.push_back(number.value_or(0.0));
        start += width;
    }
    return numbers;
}

} // namespace

Structure readPdb(InputFile& file, const Reading& reading)
{
    const QString& text = file.text();
    const QString& path = file.path();
    const Assemblies assemblies = pdbAssemblies(text, path);
    Structure structure{.assemblies = namesOf(assemblies)};
    QByteArray records; // only those that we use, so that a fault in the rest does no harm
    QHash<QString, qsizetype> lineOfAtom;
    qsizetype number = 0;
    for (const QStringView given : text.tokenize(u'\n')) {
        QString line = given.trimmed().toString().toUpper();
        const QString where = place(path, ++number);
        const bool isAtom = line.startsWith("ATOM") || line.startsWith("HETATM");
        static const QRegularExpression foreign(
            R"(^(ATOM|HETATM).*[^\t -~]|^.{0,6}[\x00-\x08\x0e-\x1f].*(ATOM|HETATM))");
        if (line.contains(foreign))
            throw InputError(
                where,
                "this record has a control character or one that is not ASCII, such as a no-break space; remove it");
        if (line.startsWith("ENDMDL") || line == "END")
            break;
        if (line.startsWith("CRYST1") && !reading.alone) {
            Cell cell{};
            std::ranges::copy(pdbNumbers(line, 6, {9, 9, 9, 7, 7, 7}, 6, where), cell.begin());
            structure.cell = checkedCell(cell, where);
            if (structure.cell)
                structure.symmetry = spaceGroup(line.mid(55, 11).trimmed(), cell, where);
        } else if (isAtom) {
            pdbNumbers(line, 30, {8, 8, 8, 6, 6}, 3, where);
            lineOfAtom[line.mid(6, 5).trimmed()] = number;
        }
        const bool used = isAtom || line.startsWith("ANISOU") || line.startsWith("MTRIX");
        if (used && line.size() > 21 && !line.startsWith("MTRIX"))
            line[21] = given.trimmed().mid(21).toString().append(' ')[0]; // chains a and A differ
        records += (used ? line.toLatin1() : "") + '\n';
    }
    gemmi::Structure source;
    try {
        source = gemmi::read_pdb_from_memory(records.constData(), records.size(), "");
    } catch (const std::runtime_error& error) {
        const auto parts = QRegularExpression(R"(line (\d+): (.*))").match(error.what());
        throw InputError(parts.hasMatch() ? place(path, parts.captured(1).toInt()) : path,
                         (parts.hasMatch() ? parts.captured(2) : error.what()) + "; mend or remove this record");
    }
    structure.atoms = atomsOf(
        source, path,
        [&](const QString& serial) { return lineOfAtom.contains(serial) ? place(path, lineOfAtom[serial]) : path; },
        reading, assemblies);
    return structure;
}

} // namespace fringelight
