// Reflections as text: a table of h, k, l and F or I, as people and VESTA write it; CrystFEL's list; and SHELX's.
#include "engine/io/table.h"
#include "engine/structure/symmetry.h"

#include <QRegularExpression>

namespace fringelight {
namespace {

enum ListQuantity { MillerH, MillerK, MillerL, Amplitude, Intensity, RealF, ImaginaryF, Multiplicity, Aside };

const TableForm& listForm()
{
    static const TableForm form{
        {"h", "k", "l", R"(f(o|c|p|obs|calc|meas|hkl|mean|model|exp|abs)?|amp[a-z]*|structure[\s_]+factors?)",
         R"(i(obs|mean|calc|meas|hkl|o|c)?|int|intens[a-z]*|counts|(f[a-z]{0,5}|structure[\s_]+factors?)(\W*hkl)?[\W_]*(2|²|sq[a-z]*))",
         R"(f[\W_]*r(e|eal)?|re(al)?[\s_(]*f)", R"(f[\W_]*i(m|mag)?|im(ag)?[\s_(]*f)", "m|mult[a-z]*",
         R"(.*(sig|σ|err|esd|phase|phi)[a-z]*|d|2[\s_]*(θ|theta))"},
        4,
        "1 0 -2 12.5"};
    return form;
}

Reflection checkedReflection(const Vector3& indices, double intensity, const InputFile& file, qsizetype line)
{
    if (!(std::abs(intensity) <= 1e18))
        file.refuse(line, "|F| is above 1e9; give it in electrons");
    return {checkedIndices(indices, [&] { return file.at(line); }), intensity};
}

/// The column that gives |F|², or the two whose squares add up to it.
struct Strength {
    std::vector<const TableColumn*> columns;
    bool amplitudes = true;
};

/// The first that is either. But an intensity beside a multiplicity is a powder's, with that and a Lorentz factor in
/// it.
Strength strengthOf(const TextTable& table, TableBlock& block, bool usuallyAmplitudes, InputFile& file)
{
    const TableColumn* intensity = block.find(Intensity);
    const bool isOfPowder = intensity != nullptr && block.find(Multiplicity) != nullptr &&
                            !intensity->heading.contains('f', Qt::CaseInsensitive);
    if (const TableColumn* amplitude = block.find(Amplitude);
        amplitude != nullptr && (intensity == nullptr || isOfPowder || amplitude < intensity))
        return {{amplitude}};
    if (block.find(RealF) != nullptr && block.find(ImaginaryF) != nullptr)
        return {{block.find(RealF), block.find(ImaginaryF)}};
    if (intensity != nullptr) {
        if (isOfPowder)
            file.warn(block.headingLine, "the intensities are taken as |F|², which those of a powder's lines are not");
        return {{intensity}, false};
    }
    const TableColumn& next = table.columnFor(block, Amplitude, "the amplitude F, or the intensity I");
    if (next.heading.isEmpty() && usuallyAmplitudes)
        file.remark(0,
                    "its values have no heading, and are taken as amplitudes F; head them I if they are intensities");
    return {{&next}, usuallyAmplitudes};
}

/// Of a hexagonal lattice's four indices h k i l, i = −h − k is no intensity.
void passOverThirdIndex(const TextTable& table, TableBlock& block, const std::array<const TableColumn*, 3>& indices)
{
    if (indices[2] != indices[1] + 2)
        return;
    TableColumn& between = block.columns[indices[1] + 1 - block.columns.data()];
    const auto isThird = [&](const TableLine& row) {
        const Fields fields = block.fields(row);
        const auto at = [&](const TableColumn* column) { return table.number(row, fields, *column); };
        return at(indices[0]) + at(indices[1]) + at(&between) == 0.0;
    };
    if (between.quantity == Intensity && std::ranges::all_of(block.rows, isThird))
        between.quantity = Aside;
}

Reflections readRows(TextTable& table, bool usuallyAmplitudes, InputFile& file)
{
    Reflections reflections;
    for (TableBlock& block : table.blocks) {
        const std::array indices{&table.columnFor(block, MillerH, "h"), &table.columnFor(block, MillerK, "k"),
                                 &table.columnFor(block, MillerL, "l")};
        passOverThirdIndex(table, block, indices);
        const auto [columns, amplitudes] = strengthOf(table, block, usuallyAmplitudes, file);
        bool mayBeIntensities = amplitudes && columns.front()->heading.isEmpty();
        for (const TableLine& row : block.rows) {
            const Fields fields = block.fields(row);
            const auto at = [&](const TableColumn* column) { return table.number(row, fields, *column); };
            double intensity = 0.0;
            for (const TableColumn* column : columns)
                intensity += std::pow(at(column), amplitudes ? 2 : 1);
            if (mayBeIntensities && at(columns.front()) < 0.0) {
                file.warn(row.number,
                          "this value is negative, as an intensity can be; if these are such, head them h k l I");
                mayBeIntensities = false;
            }
            reflections.list.push_back(
                checkedReflection({at(indices[0]), at(indices[1]), at(indices[2])}, intensity, file, row.number));
        }
        const auto skips = [](const Reflection& one, const Reflection& next) { return next.hkl[0] != one.hkl[0] + 1; };
        if (block.headingLine == 0 && block.columns.size() > 4 && reflections.list.size() > 2 &&
            std::ranges::adjacent_find(reflections.list, skips) == reflections.list.end())
            file.warn(0, "its first column counts up, and is taken as h; if it numbers the rows, head the columns");
        reflections.isUnique = block.find(Multiplicity) != nullptr;
        reflections.source = amplitudes ? "amplitudes" : "intensities";
        for (const TableColumn* column : columns)
            reflections.source = (reflections.source + ' ' + column->heading).trimmed();
        reflections.source += table.notation();
    }
    return reflections;
}

/// SHELX's columns are 4, 4, 4, 8, 8 and 4 wide, and its numbers may touch.
const QRegularExpression& shelxColumns()
{
    static const QRegularExpression row(
        R"(^([ \d-]{3}\d)([ \d-]{3}\d)([ \d-]{3}\d)((?=[ \d-]{0,7}\.) *-?\d*\.?\d*(?<=^.{20})))"
        R"(( *-?\d*\.?\d*(?<=^.{28}))([ \d-]{3}\d)?)");
    return row;
}

constexpr auto shelxEnd = R"(([ \t,;|"]*0){3}([ \t,;|"]+0[.,]?0*){2,3}[ \t,;|"]*$|0   0   0 *$)";

} // namespace

bool isHeadedAsReflections(InputFile& file)
{
    return hasHeadings(file, listForm(), {MillerH, MillerK, MillerL});
}

/// It ends with a row of zeros. Without that, only its name tells it from a plain list of amplitudes.
bool isShelxList(InputFile& file)
{
    const qsizetype end = file.lineWith(shelxEnd);
    const bool endsThere =
        end > 1 && !file.lines(end + 1, 3).contains(QRegularExpression(R"(^\s*(-?\d+[ \t,;|]+){3})"));
    const bool hasForm = file.lines(1, 1).contains(shelxColumns());
    return (endsThere || (hasForm && file.path().contains(QRegularExpression(R"((?i)\.hkl(\.gz)?$)")))) &&
           !isHeadedAsReflections(file);
}

Reflections readPlainList(InputFile& file)
{
    if (const qsizetype line = file.lineWith("!FORMAT=XDS_ASCII"))
        file.refuse(line, "this is a list of XDS's; convert it to a merged MTZ file, such as with XDSCONV");
    if (const qsizetype line = file.lineWith(R"(-98[57]\s*$)"); line == 2)
        file.refuse(line, "this is a list of Scalepack's; convert it to an MTZ file, such as with scalepack2mtz");
    TextTable table(file, listForm());
    Reflections reflections = readRows(table, true, file);
    if (reflections.isUnique)
        file.remark(0,
                    "it gives multiplicities, so each reflection stands for its Friedel mate and its equivalents too");
    reflections.friedel = reflections.isUnique;
    return reflections;
}

Reflections readCrystfelList(InputFile& file)
{
    static const QRegularExpression symmetry(R"((?mi)^\s*Symmetry\s*:\s*([^\s,;]+))");
    const qsizetype header = file.lineWith(R"(Symmetry\s*:[ \t]*\S)");
    if (header == 0)
        file.refuse(2, "the point group is missing; add a line such as Symmetry: 4/mmm");
    const qsizetype end = file.lineWith(R"(End\s+of\s+reflections)");
    if (end == 0)
        file.refuse(0, "is cut short, with no line \"End of reflections\"; copy it again");
    const Symmetry group = pointGroup(symmetry.match(file.text()).captured(1), file.at(header));
    TextTable table(file, listForm(), header + 1, end);
    Reflections reflections = readRows(table, false, file);
    reflections.symmetry = group;
    return reflections;
}

Reflections readShelxList(InputFile& file)
{
    const bool amplitudes = file.hasLine(R"(HKLF\s+3)");
    if (!file.hasLine(shelxEnd))
        file.warn(0, "by its name and its columns it is taken as SHELX's intensities, though no row of zeros ends it; "
                     "if these are amplitudes, head them h k l F");
    Reflections reflections{
        .friedel = true, .isUnique = true, .source = amplitudes ? "SHELX's amplitudes" : "SHELX's intensities"};
    qsizetype line = 0;
    for (const QStringView text : QStringView(file.text()).tokenize(u'\n')) {
        if (++line % 4096 == 0)
            throwIfInterrupted();
        const QRegularExpressionMatch columns = shelxColumns().match(text.toString());
        const QStringList fields = columns.hasMatch() ? columns.capturedTexts().mid(1) : fieldsOf(withoutComment(text));
        const auto at = [&](int i) { return toNumber(fields.value(i).replace(',', '.')).value_or(NAN); };
        const Vector3 indices(at(0), at(1), at(2));
        if (indices.isZero(0.0) && !reflections.list.empty())
            break;
        if (fields.isEmpty() ||
            (reflections.list.empty() && std::ranges::count_if(fields, isNumeral) * 2 <= fields.size()))
            continue;
        if (!indices.allFinite() || std::isnan(at(3)))
            file.refuse(line, quoted(text) + " is not a row of h, k, l, I and σ; mend it, or remove it");
        if (at(5) < 0.0)
            file.refuse(line, "a negative batch number marks the overlaps of a twin (HKLF 5); give the detwinned list");
        reflections.list.push_back(checkedReflection(indices, amplitudes ? at(3) * at(3) : at(3), file, line));
    }
    if (reflections.list.empty())
        file.refuse(0, "holds no reflections; give rows of h, k, l, I and σ");
    return reflections;
}

} // namespace fringelight
