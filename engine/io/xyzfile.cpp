// XYZ: the number of atoms, a comment, and a row of element, x, y, z in Å for each. Later frames are passed over.
#include "engine/base/error.h"
#include "engine/io/atomrecords.h"
#include "engine/io/numbertable.h"
#include "engine/io/readers.h"

namespace fringelight {
namespace {

struct XyzRow {
    qsizetype line = 0;
    QStringList fields;

    bool isCount() const { return fields.size() == 1 && fields[0].toLongLong() > 0; }
    bool isAtom() const
    {
        return fields.size() >= 4 && std::ranges::all_of(fields.mid(1, 3), [](QString field) {
                   return toNumber(field.replace(',', '.')).has_value();
               });
    }
};

Atom xyzAtom(const XyzRow& row, const QString& path)
{
    const QString where = place(path, row.line);
    if (row.fields.size() < 4)
        throw InputError(where, "expected an element and three coordinates, like C 0.0 1.2 -0.7");
    const int number = row.fields[0].toInt();
    Atom atom{.element = number != 0 ? number : elementOf(row.fields[0], false)};
    if (!isKnownElement(atom.element))
        throw InputError(where,
                         quoted(row.fields[0]) + " is an unknown element; give its symbol or number, from H to Cf");
    for (int i = 0; i < 3; ++i) {
        const QString& field = row.fields[i + 1];
        const std::optional<double> coordinate = toNumber(field);
        if (!coordinate)
            throw InputError(where, quoted(field) + (field.contains(',')
                                                         ? " has a comma; write decimals with a point"
                                                         : " is not a number; write the row like C 0.0 1.2 -0.7"));
        atom.positionAngstrom[i] = *coordinate;
    }
    return atom;
}

} // namespace

Structure readXyz(InputFile& file, const Reading& /*reading*/)
{
    const QString& text = file.text();
    const QString& path = file.path();
    std::vector<XyzRow> rows;
    qsizetype line = 0;
    for (const QStringView content : text.tokenize(u'\n')) {
        XyzRow row{++line, fieldsOf(content.toString())};
        if (row.isCount() && rows.size() > 2 && rows.back().isAtom())
            break;
        if (!row.fields.isEmpty())
            rows.push_back(std::move(row));
    }

    const auto count = std::ranges::find_if(rows, [](const XyzRow& row) { return row.isCount() || row.isAtom(); });
    const bool counted = count != rows.end() && count->isCount();
    std::span atoms(counted ? count + 1 : count, rows.end());
    const size_t expected = counted ? count->fields[0].toULongLong() : atoms.size();
    // The comment may be blank or missing, and may look like an atom.
    if (counted && !atoms.empty() &&
        (atoms.size() > expected ? !atoms[0].isAtom() || atoms[0].line == count->line + 1
                                 : !atoms[0].isAtom() && atoms[0].line == count->line + 1))
        atoms = atoms.subspan(1);
    if (atoms.size() < expected || (atoms.size() > expected && atoms[expected].isAtom()))
        throw InputError(place(path, count->line),
                         QStringLiteral("this promises %1 atom(s), and %2 row(s) follow; mend the number")
                             .arg(expected)
                             .arg(atoms.size()));

    Structure structure;
    for (const XyzRow& row : atoms.first(expected))
        structure.atoms.push_back(xyzAtom(row, path));
    return structure;
}

} // namespace fringelight
