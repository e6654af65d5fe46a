#include "engine/io/elements.h"

#include "engine/base/maps.h"
#include "engine/radiation/gemmielement.h"

#include <QRegularExpression>

#include <gemmi/resinfo.hpp>

namespace fringelight {
namespace {

int elementOfSymbol(const QString& symbol)
{
    return symbol.size() > 2 ? 0 : fromGemmi(gemmi::Element(symbol.toStdString()));
}

QString leadingLetters(const QString& name)
{
    static const QRegularExpression letters("^[A-Za-z]*");
    return letters.match(name).captured().toUpper();
}

/// Mineralogists name a whole group, which scatters as its heavy atom.
int elementOfGroup(const QString& name)
{
    static const QRegularExpression water("(?i)^(wat|h2o|d2o|ow|oh(?![a-z]))");
    return name.contains(water) ? elementOfSymbol("O") : 0;
}

/// Amino acids and nucleotides, also under the names that force fields give their charged forms, and water.
bool isOfLightAtoms(const QString& residue)
{
    static const QRegularExpression ofForceField("^([NC]?(HI[DEP]|HS[DEP]|HIS[ABDEH1]|CY[XM]|CYS2|ASH|GLH|LYN|LYSH)|["
                                                 "DR][ACGTU][35N]?|ACE|NME|SOL|TIP.?|SPC.?|T[345]P)$");
    const gemmi::ResidueInfo info = gemmi::find_tabulated_residue(residue.toStdString());
    return info.is_standard() && info.found() && residue != "UNK" ? info.is_amino_acid() || info.is_nucleic_acid()
                                                                  : info.is_water() || residue.contains(ofForceField);
}

} // namespace

bool isKnownElement(int element)
{
    return element > 0 && element <= deuterium;
}

int elementOfType(const QString& type)
{
    if (const int group = elementOfGroup(type))
        return group;
    return elementOfSymbol(type.startsWith("NH4", Qt::CaseInsensitive) ? "N" : leadingLetters(type));
}

std::vector<Species> mixtureOfType(const QString& type)
{
    static const QRegularExpression shareFirst(
        R"(\G\s*\+?\s*(?<share>\d*\.\d+)\s*(?<name>[A-Za-z][A-Za-z\d]*)(\+(?=\s*(\+|$))|-)?)");
    static const QRegularExpression shareLast(R"(\G\s*[+,]?\s*(?<name>[A-Za-z]{1,2})(?<share>\d*\.\d+))");
    for (const QRegularExpression& term : {shareFirst, shareLast}) {
        std::vector<Species> mixture;
        qsizetype end = 0;
        for (const QRegularExpressionMatch& match : term.globalMatch(type)) {
            mixture.push_back({elementOfType(match.captured("name")), match.captured("share").toDouble()});
            end = match.capturedEnd();
        }
        if (end == type.size() && !mixture.empty() && (mixture.size() > 1 || term == shareFirst))
            return mixture;
    }
    return {};
}

std::vector<int> elementsOfLabel(const QString& label)
{
    const QString letters = leadingLetters(label);
    if (const int group = elementOfGroup(label); group != 0 && !label.contains(QRegularExpression("(?i)^[hd]2o.")))
        return {group};
    const int two = letters.size() > 1 ? elementOfSymbol(letters.left(2)) : 0;
    const int one = elementOfSymbol(letters.left(1));
    if (two == 0)
        return {one};
    const bool isWrittenAsSymbol = label[0].isUpper() && label[1].isLower();
    if (isWrittenAsSymbol || one == 0)
        return {two};
    return {two, one};
}

int elementOfPdbName(const QString& name, const QString& residue, bool aligned)
{
    static const std::map<QString, QString> charmmIons{{"SOD", "Na"}, {"CLA", "Cl"}, {"POT", "K"},  {"CAL", "Ca"},
                                                       {"CES", "Cs"}, {"LIT", "Li"}, {"RUB", "Rb"}, {"BAR", "Ba"}};
    static const QStringList neverOrganic{"CL", "BR", "FE", "ZN", "MG", "MN", "CU", "SE",
                                          "NI", "LI", "SI", "AL", "AU", "AG", "PT"};
    static const QRegularExpression count(R"(^[\s\d]+)");
    const QString letters = leadingLetters(QString(name).remove(count));
    if (letters == leadingLetters(residue) || residue == "ION") // an ion is named as its residue is
        if (const int ion = elementOfSymbol(valueOr(charmmIons, letters, letters)))
            return ion;
    const int two = letters.size() > 1 && !isOfLightAtoms(residue) ? elementOfSymbol(letters.left(2)) : 0;
    const bool fillsColumns = name.trimmed().size() == 4; // as the names of hydrogens do, which then begin in the first
    const bool hasTwo =
        aligned && name[0].isLetter() && !(fillsColumns && QStringLiteral("HDCNOP").contains(name[0].toUpper()));
    const bool isSafe = (neverOrganic.contains(letters.left(2)) && (name[0].isLetter() || letters.size() == 2)) ||
                        name.contains(QRegularExpression(R"(^ *[A-Z][a-z](?![a-z]))"));
    if (two != 0 && (hasTwo || isSafe || elementOfSymbol(letters.left(1)) == 0))
        return two;
    return letters == "UNK" || letters == "UNX" ? 0 : elementOfSymbol(letters.left(1));
}

bool isVirtualSite(const QString& name)
{
    static const QRegularExpression site(
        R"((?i)^(MW?\d*|OM|EPW?\d*|LP\w*|L[12]|VS\w*|DUM\w*|M[CN][A-Z]\d|MCH3|MNH[23])$)");
    return name.contains(site);
}

double covalentRadiusAngstrom(int element)
{
    return toGemmi(element).covalent_r();
}

} // namespace fringelight
