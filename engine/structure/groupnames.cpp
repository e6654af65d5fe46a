#include "engine/structure/groupnames.h"

#include <QRegularExpression>

#include <algorithm>
#include <span>

namespace fringelight {
namespace {

/// In lower case, with only letters, digits and - / :
QString plainSymbol(const QString& name)
{
    static const std::vector<std::pair<QRegularExpression, QString>> rules{
        {QRegularExpression(R"((?<=\S)\s*([(\[]\s*(no\.?|#)?\s*\d{2,3}\s*[)\]]|[(\[,]?\s*(no\.?|#)\s*\d+[)\]]?))"), ""},
        {QRegularExpression(R"(^(no\.?|#))"), ""},
        {QRegularExpression(R"(origin(\s*choice)?|o(?=[12]\W*$))"), ":"},
        {QRegularExpression(R"(hex[a-z]*(\s*axes)?)"), ":h"},
        {QRegularExpression(R"(rhomb[a-z]*(\s*axes)?)"), ":r"},
        {QRegularExpression(R"(\\?(bar|overline)|[−–\x{304}\x{305}])"), "-"},
        {QRegularExpression(R"([\s()\[\]{}_$~'",])"), ""},
        {QRegularExpression(":+"), ":"}};
    QString symbol = name.normalized(QString::NormalizationForm_KD).toLower().trimmed();
    for (const auto& [pattern, replacement] : rules)
        symbol.replace(pattern, replacement);
    return symbol;
}

/// Of a symbol that has no origin or axes after it.
const gemmi::SpaceGroup* groupOfSymbol(const QString& symbol)
{
    // A short symbol leaves out the axes that are normal to planes: all of them, or all but the first.
    static const QRegularExpression axis("(21?|4[1-3]?|6[1-5]?)/");
    const qsizetype firstPlane = symbol.indexOf('/') + 1;
    const QStringList spellings{symbol, symbol.left(firstPlane) + symbol.mid(firstPlane).remove(axis),
                                QString(symbol).remove(axis)};
    for (const QString& spelling : spellings)
        if (const gemmi::SpaceGroup* group = gemmi::find_spacegroup_by_name(spelling.toStdString()))
            return group;
    // The bar may be lost or misplaced, and cubic groups had none until 1983.
    for (QString spelling : spellings)
        for (const gemmi::SpaceGroup& group : gemmi::spacegroup_tables::main)
            if (QString hm = group.hm; hm.contains('-') && hm.remove(' ').remove('-').toLower() == spelling.remove('-'))
                return &group;
    return nullptr;
}

/// Such as "P21/c", which says nothing of the unique axis.
QString shortMonoclinic(const gemmi::SpaceGroup& group)
{
    QStringList parts = QString(group.hm).toLower().split(' ');
    parts.removeAll("1");
    return parts.join("");
}

} // namespace

std::vector<const gemmi::SpaceGroup*> settingsNamed(const QString& name)
{
    static const QRegularExpression parted("^(.+?)(?::?(hr|[hrsz])|:([12]))?$");
    const QRegularExpressionMatch parts = parted.match(plainSymbol(name));
    QString symbol = parts.captured(1);
    QString choice = (parts.captured(2).left(1) + parts.captured(3)).toUpper().replace('S', '1').replace('Z', '2');
    const gemmi::SpaceGroup* usual = symbol.size() < 30 ? groupOfSymbol(symbol) : nullptr;
    if (usual == nullptr && choice.isEmpty() && name.contains(QRegularExpression(R"([a-z]\W+[12]\W*$)"))) {
        choice = symbol.back();
        usual = groupOfSymbol(symbol.chopped(1));
    }
    if (usual == nullptr) // CCP4 has some of its own, with brackets
        usual = gemmi::find_spacegroup_by_name(name.toStdString());
    if (usual == nullptr || symbol.isEmpty() || symbol == "0")
        return {};

    std::vector<const gemmi::SpaceGroup*> settings{usual};
    constexpr size_t settingsOfTables = 530; // gemmi lists some rare ones after those
    for (const gemmi::SpaceGroup& other : std::span(gemmi::spacegroup_tables::main).first(settingsOfTables))
        if (&other != usual && other.number == usual->number &&
            (symbol.front().isDigit() || QString(other.hm) == usual->hm || shortMonoclinic(other) == symbol))
            settings.push_back(&other);
    const auto isChosen = [&](const gemmi::SpaceGroup* group) { return choice == QChar(group->ext); };
    if (const auto chosen = std::ranges::find_if(settings, isChosen); chosen != settings.end())
        return {*chosen};
    return settings;
}

} // namespace fringelight
