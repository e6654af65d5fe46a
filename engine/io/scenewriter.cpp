// Writes a scene as TOML, by the parameter table.
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/io/scenefile.h"

#include <QDir>

#include <toml++/toml.h>

#include <sstream>

namespace fringelight {
namespace {

QString stringText(const QString& text)
{
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(text.toStdString()), toml::format_flags::allow_unicode_strings);
    return QString::fromStdString(stream.str());
}

QString numbersText(const Numbers& numbers)
{
    QStringList parts;
    for (const double number : numbers)
        parts << numberText(number);
    return numbers.size() == 1 ? parts.front() : '[' + parts.join(", ") + ']';
}

QString tablesText(const Parameter& row, const Rows& rows)
{
    QString text;
    for (const Numbers& numbers : rows) {
        text += "\n[[" + row.key + "]]\n";
        auto next = numbers.begin();
        for (const Column& column : row.columns) {
            text += column.name + " = " + numbersText({next, next + column.count}) + '\n';
            next += column.count;
        }
    }
    return text;
}

} // namespace

QString valueText(const Parameter& row, const Value& value)
{
    if (const auto* flag = std::get_if<bool>(&value))
        return *flag ? "true" : "false";
    if (const auto* text = std::get_if<QString>(&value))
        return stringText(*text);
    if (const auto* numbers = std::get_if<Numbers>(&value))
        return row.field.kind == ValueType::Choice ? stringText(row.choices[int(numbers->front())])
                                                   : numbersText(*numbers);
    if (const auto* rows = std::get_if<Rows>(&value)) {
        QStringList parts;
        for (const Numbers& numbers : *rows)
            parts << numbersText(numbers);
        return '[' + parts.join(", ") + ']';
    }
    return {};
}

QString sceneText(const Scene& scene, const QString& path, Checksums checksums)
{
    QStringList headings{""};
    QStringList sections{QStringLiteral("version = %1\n").arg(sceneVersion)};
    QString tables;
    QString sums;
    std::map<QString, QString> remarks; // the reader does not warn again of a key that has one
    for (const auto& [need, keys] : idleKeys(scene, [](const QString& /*key*/) { return false; }))
        for (const QString& key : keys)
            remarks[key] = " # no effect here: it needs " + need;

    for (const Parameter& row : parameters()) {
        Value value = row.field.get(scene);
        if (value == Value() || !row.belongsTo(scene) ||
            ((row.isLook() || !row.isOffered(scene)) && value == row.field.get(Scene())))
            continue;
        if (!row.columns.empty()) {
            tables += tablesText(row, std::get<Rows>(value));
            continue;
        }
        if (auto* file = std::get_if<QString>(&value); row.isFile() && !isBuiltin(*file)) {
            if (checksums == Checksums::Store)
                sums += stringText(row.key) + " = " + stringText(checksum(*file)) + '\n';
            *file = QFileInfo(linkTarget(path)).dir().relativeFilePath(*file);
        }
        if (!headings.contains(row.section())) {
            headings << row.section();
            sections << "\n[" + row.section() + "]\n";
        }
        sections[headings.indexOf(row.section())] +=
            row.name() + " = " + valueText(row, value) + remarks[row.key] + '\n';
    }
    return sections.join("") + tables + (sums.isEmpty() ? "" : "\n[checksums]\n" + sums);
}

} // namespace fringelight
