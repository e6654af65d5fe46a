// XYZ: the number of atoms, a comment, and a row of element, x, y, z in Å for each. In extended XYZ the comment gives
// the columns as Properties, and perhaps a Lattice.
#include "engine/io/atomrecords.h"
#include "engine/io/fields.h"

#include <QRegularExpression>

namespace fringelight {
namespace {

struct XyzColumns {
    qsizetype element = 0;
    qsizetype position = 1;
    std::optional<qsizetype> occupancy;
};

struct XyzRow {
    qsizetype line = 0;
    QStringList fields;

    bool isCount() const { return fields.size() == 1 && fields[0].toLongLong() > 0; }
    bool isAtom(const XyzColumns& columns) const
    {
        return fields.size() >= std::max(columns.position + 3, columns.element + 1) &&
               std::ranges::all_of(fields.mid(columns.position, 3), isNumeral);
    }
};

/// The value of a key in the first comment of an extended XYZ file; empty if there is none.
QString xyzKey(InputFile& file, const QString& key)
{
    const QRegularExpression entry("(?i)\\b" + key + R"x(\s*=\s*(?|"([^"\n]*)"|\[(.*?)\]\]|(\S+)))x");
    return entry.match(file.lines(1, 10)).captured(1);
}

/// From such as "species:S:1:pos:R:3", which gives each property's name, type and number of columns.
XyzColumns statedColumns(InputFile& file)
{
    const QStringList parts = xyzKey(file, "Properties").toLower().split(':', Qt::SkipEmptyParts);
    if (parts.isEmpty())
        return {};
    std::map<QString, qsizetype> starts;
    for (qsizetype i = 0, column = 0; i + 2 < parts.size(); column += std::min(parts[i + 2].toUInt(), 1000U), i += 3)
        starts[parts[i]] = column;
    const auto find = [&](const QStringList& names) -> std::optional<qsizetype> {
        const auto name = std::ranges::find_if(names, [&](const QString& each) { return starts.contains(each); });
        return name != names.end() ? std::optional(starts[*name]) : std::nullopt;
    };
    const std::optional<qsizetype> element = find({"species", "element", "z", "numbers"});
    const std::optional<qsizetype> position = find({"pos", "positions"});
    if (!element || !position)
        file.refuse(file.lineWith(".*Properties"),
                    "the Properties lack species or pos; give such as species:S:1:pos:R:3");
    return {*element, *position, find({"occupancy"})};
}

/// Some programs give the atomic number after the symbol.
XyzColumns pastAtomicNumbers(XyzColumns columns, std::span<const XyzRow> rows)
{
    const auto hasNumber = [](const XyzRow& row) {
        return row.isAtom({.position = 2}) && toNumber(row.fields[1]) == double(elementOfType(row.fields[0]));
    };
    if (columns.element == 0 && columns.position == 1 && std::ranges::all_of(rows, hasNumber))
        columns.position = 2;
    return columns;
}

/// By number, by symbol, or by a name such as "CA" or "HW1", which may mean a lighter element too.
std::vector<int> xyzElements(const QString& name)
{
    if (name.toInt() != 0)
        return {name.toInt() <= californium ? name.toInt() : 0};
    const bool isName = name == name.toUpper() && !isVirtualSite(name);
    return isName ? elementsOfLabel(name) : std::vector{isVirtualSite(name) ? 0 : elementOfType(name)};
}

Atom xyzAtom(const XyzRow& row, const XyzColumns& columns, const InputFile& file)
{
    if (row.fields.size() < std::max(columns.position + 3, columns.element + 1))
        file.refuse(row.line, "expected an element and three coordinates, like C 0.0 1.2 -0.7");
    const auto number = [&](qsizetype column) {
        const QString field = row.fields.value(column);
        const std::optional<double> value = field.contains(',') ? std::nullopt : toNumber(field, DecimalMark::Point);
        if (!value)
            file.refuse(row.line,
                        quoted(field) + (field.contains(',') ? " has a comma; write decimals with a point"
                                                             : " is not a number; write the row like C 0.0 1.2 -0.7"));
        return *value;
    };
    return {.element = xyzElements(row.fields[columns.element]).front(),
            .positionAngstrom = {number(columns.position), number(columns.position + 1), number(columns.position + 2)},
            .occupancy = columns.occupancy ? number(*columns.occupancy) : 1.0};
}

/// Those of the first frame's atoms.
std::vector<XyzRow> atomRows(InputFile& file, const XyzColumns& columns)
{
    std::vector<XyzRow> rows;
    qsizetype line = 0;
    for (const QStringView content : QStringView(file.text()).tokenize(u'\n')) {
        if (++line % 4096 == 0)
            throwIfInterrupted();
        XyzRow row{line, fieldsOf(content)};
        if (row.isCount() && rows.size() > 1 && rows.back().isAtom(columns)) {
            file.remark(line, "only the first frame is used, and another begins here");
            break;
        }
        if (!row.fields.isEmpty())
            rows.push_back(std::move(row));
    }

    const auto isAtom = [&](const XyzRow& row) { return row.isAtom(columns); };
    const auto count = std::ranges::find_if(rows, [&](const XyzRow& row) { return row.isCount() || isAtom(row); });
    const bool counted = count != rows.end() && count->isCount();
    std::span atoms(counted ? count + 1 : count, rows.end());
    const size_t expected = counted ? count->fields[0].toULongLong() : atoms.size();
    // The comment may be blank or missing, and may look like an atom.
    if (counted && !atoms.empty() &&
        (atoms.size() > expected ? !isAtom(atoms[0]) || atoms[0].line == count->line + 1
                                 : !isAtom(atoms[0]) && atoms[0].line == count->line + 1))
        atoms = atoms.subspan(1);
    if (atoms.size() < expected || (atoms.size() > expected && isAtom(atoms[expected])))
        file.refuse(count->line, QStringLiteral("this promises %1 atom(s), and %2 row(s) follow; mend the number")
                                     .arg(expected)
                                     .arg(atoms.size()));
    return {atoms.begin(), atoms.begin() + ptrdiff_t(expected)};
}

/// Gives the structure the file's cell, if it has one, and turns its atoms so that a lies along x.
void addLattice(Structure& structure, InputFile& file)
{
    const QStringList fields = xyzKey(file, "Lattice").split(QRegularExpression(R"([\s,\[\]]+)"), Qt::SkipEmptyParts);
    const QString periodic = xyzKey(file, "pbc");
    if (fields.isEmpty() || (!periodic.isEmpty() && !periodic.contains(QRegularExpression("[Tt1]"))))
        return;
    Matrix3 axes; // as columns
    for (int i = 0; i < 9; ++i)
        axes(i) = toNumber(fields.value(i)).value_or(NAN);
    axes *= axes.determinant() < 0.0 ? -1.0 : 1.0; // the same lattice, on right-handed axes
    const auto angle = [&](int i, int j) {
        return std::acos(axes.col(i).normalized().dot(axes.col(j).normalized())) / degree;
    };
    const Cell cell{axes.col(0).norm(), axes.col(1).norm(), axes.col(2).norm(), angle(1, 2), angle(0, 2), angle(0, 1)};
    if (fields.size() != 9 || !isPossible(cell))
        file.refuse(file.lineWith(".*Lattice"),
                    "this Lattice is no cell; give the x, y and z of a, then of b, then of c");
    structure.cell = cell;
    for (Atom& atom : structure.atoms)
        atom.positionAngstrom = cellAxes(cell).transpose() * axes.inverse() * atom.positionAngstrom;
}

} // namespace

Structure readXyz(InputFile& file, const Reading& reading)
{
    const XyzColumns stated = statedColumns(file);
    const std::vector<XyzRow> rows = atomRows(file, stated);
    const XyzColumns columns = pastAtomicNumbers(stated, rows);
    // An atom is called by its symbol and its line.
    AtomChecker checker(file, [](const QString& name) { return name.section(' ', -1).toLongLong(); });
    Structure structure;
    QStringList names;
    std::vector<int> lighter;
    for (const XyzRow& row : rows) {
        const Atom atom = xyzAtom(row, columns, file);
        const QString name = quoted(row.fields[columns.element]) + " of line " + QString::number(row.line);
        if (atom.element == 0 && isVirtualSite(row.fields[columns.element])) {
            checker.skipVirtualSite();
        } else if (checker.accepts(atom, name)) {
            structure.atoms.push_back(atom);
            names << name;
            const std::vector<int> elements = xyzElements(row.fields[columns.element]);
            lighter.push_back(elements.size() > 1 ? elements.back() : 0);
        }
    }
    checker.finish(structure.atoms);
    if (!reading.alone)
        addLattice(structure, file);
    checker.settleElements(structure, names, lighter);
    checker.checkOverlaps(structure, names);
    if (file.hasLine(R"(Atoms\. Timestep)") && !rows.empty() && rows.front().fields[columns.element].toInt() != 0)
        file.warn(rows.front().line,
                  "LAMMPS's types are taken as atomic numbers; give their elements, as dump_modify does");
    if (const qsizetype line = file.lineWith(R"(.*\bbohrs?\b)"); line > 0 && !rows.empty() && line < rows.front().line)
        file.warn(
            line,
            "this speaks of bohrs, but the coordinates are taken as Å; multiply them by 0.529177 if they are not");
    return structure;
}

} // namespace fringelight
