// Mends the slips that people and programs make in a CIF's syntax. The file goes item by item, and each keeps its
// lines.
#include "engine/io/cif.h"

#include <QRegularExpression>

namespace fringelight {
namespace {

bool isReadTag(const QString& tag)
{
    static const QRegularExpression read(
        "(?i)^_(cell[._](length|angle|formula)|symmetry|space_group|atom_site|atom_type[._]symbol|"
        "chemical_formula[._]sum|refln[._]|pdbx_struct_(assembly|oper)|struct_ncs_oper)");
    return tag.contains(read);
}

class CifMender {
public:
    explicit CifMender(const QString& text) : m_lines(text.split('\n')) {}

    QString mended()
    {
        int blocks = 0;
        for (qsizetype first = 0; first < m_lines.size();) {
            const qsizetype end = endOfItem(first);
            const QString head = m_lines[first].trimmed();
            if (startsWith(first, "data_")) {
                blank(first, end);
                m_lines[first] = "data_" + QString::number(++blocks);
                m_values.clear();
            } else if (head.startsWith('_')) {
                mendPair(first, end);
            } else if (!startsWith(first, "loop_") || !isReadTag(tagOfLoop(first, end))) {
                blank(first, end);
            }
            first = end;
        }
        return (blocks == 0 ? "data_1 " : "") + m_lines.join('\n');
    }

private:
    bool startsWith(qsizetype line, const char* word) const
    {
        return QStringView(m_lines[line]).trimmed().startsWith(QLatin1String(word), Qt::CaseInsensitive);
    }

    bool isEmpty(qsizetype line) const { return m_lines[line].trimmed().isEmpty() || startsWith(line, "#"); }

    /// The line after the item that begins at `first`.
    qsizetype endOfItem(qsizetype first) const
    {
        bool amongTags = startsWith(first, "loop_");
        bool inText = m_lines[first].startsWith(';');
        qsizetype line = first + 1;
        for (; line < m_lines.size(); ++line) {
            if (!inText &&
                (startsWith(line, "data_") || startsWith(line, "loop_") || (startsWith(line, "_") && !amongTags)))
                break;
            inText = inText != m_lines[line].startsWith(';');
            amongTags = amongTags && (startsWith(line, "_") || isEmpty(line));
        }
        if (inText)
            throw std::runtime_error("a text field has no end");
        return line;
    }

    QString tagOfLoop(qsizetype first, qsizetype end) const
    {
        static const QRegularExpression tag(R"((?<!\S)_\S+)");
        for (; first < end; ++first)
            if (const QRegularExpressionMatch match = tag.match(m_lines[first]); match.hasMatch())
                return match.captured();
        return {};
    }

    void blank(qsizetype first, qsizetype end) { std::fill(m_lines.begin() + first, m_lines.begin() + end, QString()); }

    void mendPair(qsizetype first, qsizetype end)
    {
        static const QRegularExpression pair(R"(^\s*(\S+)\s*(.*?)\s*((?<=\s)#[^'"]*)?$)");
        static const QRegularExpression quotes(R"(^[\s;'"‘’“”]+|[\s;'"‘’“”]+$)");
        const QRegularExpressionMatch parts = pair.match(m_lines[first]);
        const QString tag = parts.captured(1).toLower();
        QString value = parts.captured(2);
        const bool standsBelow = value.isEmpty();
        for (qsizetype line = first + 1; standsBelow && line < end; ++line)
            value += isEmpty(line) ? QString() : ' ' + m_lines[line];
        value = value.remove(quotes).simplified();
        blank(first, end);
        if (!isReadTag(tag) || value.isEmpty() || value == "?" || m_values.value(tag) == value)
            return;
        m_values[tag] = value;
        m_lines[first] =
            tag + ' ' + (value.contains(' ') || value.toLatin1() != value.toUtf8() ? '"' + value + '"' : value);
    }

    QStringList m_lines;
    QHash<QString, QString> m_values; ///< of this block, by their tags
};

} // namespace

QString mendedCif(const QString& text)
{
    static const QRegularExpression curly("[‘’“”]");
    return CifMender(QString(text).remove(u'\x1a').replace(u'\xa0', ' ').replace(u'−', '-').replace(curly, "'"))
        .mended();
}

} // namespace fringelight
