// CrystFEL's unit cell file: lines of "key = value unit", with ";" for comments.
#include "engine/base/error.h"
#include "engine/io/cif.h"
#include "engine/io/readers.h"
#include "engine/structure/symmetry.h"

#include <map>

namespace fringelight {

Structure readCrystfelCell(InputFile& file, const Reading& /*reading*/)
{
    const QString& path = file.path();
    const QStringList names{"a", "b", "c", "al", "be", "ga"};
    const std::map<QString, double> lengths{{"a", 1.0}, {"å", 1.0}, {"nm", 10.0}};
    const std::map<QString, double> angles{{"deg", 1.0}, {"rad", 1.0 / degree}};

    Structure structure;
    Cell cell{};
    qsizetype number = 0;
    for (const QString& whole : file.text().split('\n')) {
        const QString where = place(path, ++number);
        const QString line = whole.section(';', 0, 0).toLower();
        const QString key = line.section('=', 0, 0).trimmed();
        const QString value = line.section('=', 1).trimmed();
        if (key == "centering")
            structure.symmetry = centering(value, where);
        const qsizetype index = names.indexOf(key);
        if (index < 0)
            continue;
        cell[index] = toQuantity(value, index < 3 ? lengths : angles).value_or(0.0);
        if (cell[index] <= 0.0)
            throw InputError(where, key + " is " + quoted(value) + "; give a number and its unit, such as " +
                                        (index < 3 ? "79.2 A" : "90 deg"));
    }
    for (qsizetype i = 0; i < names.size(); ++i)
        if (cell[i] == 0.0)
            throw InputError(path, "the cell lacks " + names[i] + "; give all of a, b, c, al, be and ga");
    structure.cell = checkedCell(cell, path);
    return structure;
}

} // namespace fringelight
