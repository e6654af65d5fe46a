// The PDB's fixed columns, through gemmi. Simulations and old files leave some of them blank, or use them otherwise.
#include "engine/io/atomrecords.h"
#include "engine/io/cif.h"
#include "engine/structure/symmetry.h"

#include <QRegularExpression>

#include <gemmi/pdb.hpp>

namespace fringelight {
namespace {

/// The fixed-width numbers of a PDB record. Each that is blank keeps its default, unless that is NaN.
Numbers pdbNumbers(QStringView line, int start, const std::vector<int>& widths, Numbers numbers, const InputFile& file,
                   qsizetype at)
{
    for (size_t i = 0; const int width : widths) {
        const QStringView column = line.mid(start, width).trimmed();
        double& number = numbers[i++];
        number = column.isEmpty() ? number : toNumber(column).value_or(NAN);
        if (std::isnan(number) || line.left(start + width).contains('\t'))
            file.refuse(at, QStringLiteral("columns %1 to %2 hold %3 where a number belongs; PDB files have "
                                           "fixed columns, padded with spaces and not tabs")
                                .arg(start + 1)
                                .arg(start + width)
                                .arg(quoted(column)));
        start += width;
    }
    return numbers;
}

class PdbReader {
public:
    PdbReader(InputFile& file, const Reading& reading)
        : m_file(file), m_reading(reading),
          m_aligned(file.hasLine("(ATOM  |HETATM).{6} [A-Z]") || !file.hasLine("(ATOM  |HETATM).{6}[CN]\\d* {2,3}"))
    {
    }

    Structure read()
    {
        const Assemblies assemblies = pdbAssemblies(m_file.text(), m_file.path());
        m_structure.assemblies = namesOf(assemblies);
        const QByteArray records = usedRecords();
        gemmi::Structure source;
        try {
            source = gemmi::read_pdb_from_memory(records.constData(), records.size(), "");
        } catch (const std::runtime_error& error) {
            const auto parts = QRegularExpression(R"(line (\d+): (.*))").match(error.what());
            m_file.refuse(parts.captured(1).toInt(),
                          (parts.hasMatch() ? parts.captured(2) : error.what()) + "; mend or remove this record");
        }
        if (m_firstUnnamed > 0)
            m_file.remark(m_firstUnnamed, "columns 77 and 78 give no element, so each is taken from the atom's name");
        AtomChecker checker(m_file, [&](const QString& serial) { return m_lineOfAtom.value(serial); });
        m_structure.atoms = atomsOf(source, m_file, checker, m_reading, assemblies);
        return m_structure;
    }

private:
    /// Only those that we use, each on its own line still, so that a fault in the rest does no harm.
    QByteArray usedRecords()
    {
        static const QRegularExpression foreign(
            R"(^(ATOM|HETATM).*[^\t -~]|^.{0,6}[\x00-\x08\x0e-\x1f].*(ATOM|HETATM))");
        QByteArray records;
        bool hasEnded = false;
        for (const QStringView given : QStringView(m_file.text()).tokenize(u'\n')) {
            if (++m_line % 4096 == 0)
                throwIfInterrupted();
            QString line = given.trimmed().toString().toUpper();
            const bool isAtom = line.startsWith("ATOM") || line.startsWith("HETATM");
            if (hasEnded && isAtom) {
                m_file.remark(m_line, "only the first model is used, and another begins here");
                break;
            }
            if (line.contains(foreign))
                m_file.refuse(m_line, "this record has a control character or one that is not ASCII, such as a "
                                      "no-break space; remove it");
            hasEnded = hasEnded || line.startsWith("ENDMDL") || line == "END";
            if (line.startsWith("CRYST1") && !m_reading.alone && !hasEnded)
                readCell(line);
            if (isAtom)
                line = completedAtom(line, given.trimmed().mid(12, 4).toString().leftJustified(4));
            const bool ofAtom = isAtom || line.startsWith("ANISOU");
            if (ofAtom && line.size() > 21)
                line[21] = given.trimmed().mid(21).toString().append(' ')[0]; // chains a and A differ
            records += (!hasEnded && (ofAtom || line.startsWith("MTRIX")) ? line.toLatin1() : "") + '\n';
        }
        return records;
    }

    void readCell(const QString& line)
    {
        Cell cell{};
        std::ranges::copy(pdbNumbers(line, 6, {9, 9, 9, 7, 7, 7}, Numbers(6, NAN), m_file, m_line), cell.begin());
        m_structure.cell = checkedCell(cell, m_file.at(m_line));
        if (!m_structure.cell)
            return;
        const QString name = line.mid(55, 11).trimmed();
        if (name.isEmpty())
            m_file.warn(m_line, "no space group is given, so it is taken as P 1");
        else
            m_structure.symmetry = namedSymmetry(name, cell, m_file, m_line);
        checkGroupAgainstCell(m_structure.symmetry, cell, m_file, m_line);
    }

    /// The record with an occupancy, a B and an element, and nothing in the columns that old files number lines in.
    QString completedAtom(QString given, const QString& name)
    {
        static const QRegularExpression chargeAndRadius(
            R"((?<=^.{54}) *-?\d\.\d{3,4} +\d\.\d{3,4}(?= *[A-Z]{0,2}$).*)");
        given.remove(chargeAndRadius); // which a PQR file has in place of occupancy and B
        static const QRegularExpression symbol(R"(^ *([A-Z]{1,2})(\d?[-+]|[-+]\d| *\d)? *$)");
        const Numbers numbers = pdbNumbers(given, 30, {8, 8, 8, 6, 6}, {NAN, NAN, NAN, 1.0, 0.0}, m_file, m_line);
        m_lineOfAtom[given.mid(6, 5).trimmed()] = m_line;
        QString line = given.leftJustified(66, ' ', true);
        for (const auto& [start, number] : {std::pair{54, numbers[3]}, {60, numbers[4]}})
            if (QStringView(line).mid(start, 6).trimmed().isEmpty())
                line.replace(start, 6, QString::number(number).rightJustified(6));
        QString element = symbol.match(given.mid(76, 4)).captured(1);
        if (element.isEmpty() || element == "X") {
            const QString residue = line.mid(17, 4).trimmed();
            element = isVirtualSite(name.trimmed()) ? "X" : elementSymbol(elementOfPdbName(name, residue, m_aligned));
            m_firstUnnamed = m_firstUnnamed > 0 ? m_firstUnnamed : m_line;
        }
        return line.leftJustified(76) + element.rightJustified(2);
    }

    InputFile& m_file;
    const Reading& m_reading;
    bool m_aligned;
    Structure m_structure;
    QHash<QString, qsizetype> m_lineOfAtom;
    qsizetype m_line = 0;
    qsizetype m_firstUnnamed = 0;
};

} // namespace

Structure readPdb(InputFile& file, const Reading& reading)
{
    return PdbReader(file, reading).read();
}

} // namespace fringelight
