// Writes a scene as TOML, by the parameter table.
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/io/scenefile.h"
#include "engine/scene/pins.h"

#include <QDir>

#include <toml++/toml.h>

#include <QRegularExpression>
#include <sstream>

namespace fringelight {
namespace {

QString stringText(const QString& text)
{
    static const QRegularExpression drawing(R"(\A([#.]+\n)+\z)");
    if (text.contains(drawing))
        return "\"\"\"\n" + text + R"(""")";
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

/// Each as "name = value".
QStringList columnTexts(const Parameter& row, const Numbers& numbers)
{
    QStringList texts;
    for (auto next = numbers.begin(); const Column& column : row.columns) {
        texts << column.name + " = " +
                     (column.words.isEmpty() ? numbersText({next, next + column.count})
                                             : stringText(column.words.value(int(*next) - 1)));
        next += column.count;
    }
    return texts;
}

QString tablesText(const Parameter& row, const Rows& rows)
{
    QString text;
    for (const Numbers& numbers : rows)
        text += "\n[[" + row.key + "]]\n" + columnTexts(row, numbers).join('\n') + '\n';
    return text;
}

/// As it is written in the scene at `path`.
Value relativeValue(const Parameter& row, Value value, const QString& path)
{
    if (auto* file = std::get_if<QString>(&value); file != nullptr && row.isFile() && !isBuiltin(*file))
        *file = QFileInfo(linkTarget(path)).dir().relativeFilePath(*file);
    return value;
}

/// The keys in which a pin differs from its scene or, if it is of another kind, from that kind's defaults.
QString pinText(const Scene& pin, const Scene& scene, const QString& path)
{
    const SampleKind& kind = pin.physics.sample.kind();
    const bool isAlike = &kind == &scene.physics.sample.kind();
    const Scene inherited = isAlike ? pinOf(scene) : sceneOf(kind.defaults());
    QString text;
    QStringList unset;
    for (const Parameter& row : parameters()) {
        const Value value = row.field.get(pin);
        if (value == row.field.get(inherited))
            continue;
        if (value == Value())
            unset << stringText(row.key);
        else
            text += row.key + " = " + valueText(row, relativeValue(row, value, path)) + '\n';
    }
    if (!isAlike && !('\n' + text).contains('\n' + kind.heading() + '.'))
        text.prepend(kind.heading() + " = {}\n");
    return "\n[[pin]]\n" + (unset.isEmpty() ? "" : "unset = [" + unset.join(", ") + "]\n") + text;
}

} // namespace

QString valueText(const Parameter& row, const Value& value)
{
    if (const auto* flag = std::get_if<bool>(&value))
        return *flag ? "true" : "false";
    if (const auto* text = std::get_if<QString>(&value); text != nullptr && row.editor == Editor::Keys) {
        QStringList names = FitSettings{*text}.names();
        std::ranges::transform(names, names.begin(), stringText);
        return '[' + names.join(", ") + ']';
    }
    if (const auto* text = std::get_if<QString>(&value))
        return stringText(*text);
    if (const auto* numbers = std::get_if<Numbers>(&value))
        return row.field.kind == ValueType::Choice ? stringText(row.choices[int(numbers->front())])
                                                   : numbersText(*numbers);
    if (const auto* rows = std::get_if<Rows>(&value)) {
        QStringList parts;
        for (const Numbers& numbers : *rows)
            parts << (row.columns.empty() ? numbersText(numbers)
                                          : "\n  {" + columnTexts(row, numbers).join(", ") + '}');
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
        const Value value = row.field.get(scene);
        if (value == Value() || !row.belongsTo(scene) ||
            ((row.isLook() || !row.isOffered(scene)) && value == row.field.get(Scene())))
            continue;
        if (!row.columns.empty()) {
            tables += tablesText(row, std::get<Rows>(value));
            continue;
        }
        if (const auto* file = std::get_if<QString>(&value);
            checksums == Checksums::Store && row.isFile() && !isBuiltin(*file))
            sums += stringText(row.key) + " = " + stringText(checksum(*file)) + '\n';
        if (!headings.contains(row.section())) {
            headings << row.section();
            sections << "\n[" + row.section() + "]\n";
        }
        sections[headings.indexOf(row.section())] +=
            row.name() + " = " + valueText(row, relativeValue(row, value, path)) + remarks[row.key] + '\n';
    }
    for (const Scene& pin : scene.pins)
        tables += pinText(pin, scene, path);
    return sections.join("") + tables + (sums.isEmpty() ? "" : "\n[checksums]\n" + sums);
}

} // namespace fringelight
