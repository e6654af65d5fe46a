// Reads the format of crystfel_geometry(5). A point of a panel is (corner + f·fs + s·ss)/res + (0, 0, clen + coffset).
// Masks and values that live in data files are not available to a simulation. What is passed over is reported.
#include "engine/base/error.h"
#include "engine/base/maps.h"
#include "engine/base/units.h"
#include "engine/io/readers.h"

#include <QRegularExpression>

#include <map>

namespace fringelight {
namespace {

constexpr size_t mostMaskedBoxes = 100'000;
constexpr qsizetype mostListedKeys = 20;

struct Entry {
    QString text;
    QString where;
};

/// The keys of a panel, of a bad region, or of the top level.
struct Section {
    QString name;
    QString where;
    std::map<QString, Entry> entries;

    bool has(const QString& key) const { return entries.contains(key); }

    Entry entry(const QString& key) const
    {
        if (!has(key))
            throw InputError(where, name + " lacks " + key + "; add a line " + name + '/' + key + " = …");
        return entries.at(key);
    }

    /// Whether the value is a path into a data file.
    bool isElsewhere(const QString& key) const
    {
        const QString text = valueOr(entries, key).text;
        return text.contains('/') && !text.front().isDigit();
    }

    /// The value times its unit's factor.
    double number(const QString& key, const std::map<QString, double>& units = {{"", 1.0}}) const
    {
        const auto [text, at] = entry(key);
        const std::optional<double> value = toQuantity(text, units);
        if (!value || std::abs(*value) > 1e15)
            throw InputError(at,
                             key + " is " + quoted(text) + "; give a number, with a decimal point" +
                                 (units.size() > 1 ? ", and perhaps one of the units" + keysOf(units).join(' ') : ""));
        return *value;
    }

    /// 0 if the key is absent, or in a data file.
    double lengthMm(const QString& key) const
    {
        return has(key) && !isElsewhere(key) ? number(key, {{"", 1e3}, {"m", 1e3}, {"mm", 1.0}}) : 0.0;
    }

    size_t index(const QString& key) const
    {
        const double value = number(key);
        if (value < 0.0 || value > mostPixels || value != std::round(value))
            throw InputError(entry(key).where,
                             key + " is " + quoted(entry(key).text) + "; give a whole number from 0 to 2³⁰");
        return size_t(value);
    }

    /// A sum such as "+0.0048x -0.99y".
    Vector3 direction(const QString& key) const
    {
        static const QRegularExpression term(R"(\G([-+]?)([\d.]*(?:e[-+]?\d+)?)\*?([xyz]))");
        const QString text = entry(key).text.toLower().simplified().remove(' ');
        Vector3 sum = Vector3::Zero();
        qsizetype end = 0;
        for (const QRegularExpressionMatch& match : term.globalMatch(text)) {
            const double size = match.captured(2).isEmpty() ? 1.0 : toNumber(match.captured(2)).value_or(NAN);
            sum[match.captured(3)[0].unicode() - 'x'] += match.captured(1) == "-" ? -size : size;
            end = match.capturedEnd();
        }
        if (end != text.size() || !std::isnormal(sum.norm()) || sum.norm() > 1e6)
            throw InputError(entry(key).where,
                             key + " is " + quoted(entry(key).text) + "; give a direction such as +0.01x -0.99y");
        return sum;
    }
};

struct Sections {
    Section top;
    std::vector<Section> panels;
    std::vector<Section> badRegions;
    QStringList idleKeys; ///< those that nothing here reads
};

Sections parse(const QString& text, const QString& path)
{
    static const QRegularExpression used(
        "^(res|clen|coffset|corner_[xy]|(min_|max_)?([fs]s|x|y)|dim[0-7]|data|photon_energy|"
        "wavelength|no_index|mask_edge_pixels|panel|detector_shift_[xy]|bandwidth|electron_voltage|adu_per_(photon|ev))"
        "$");
    static const QRegularExpression grouping("^(rigid_)?group_"); // which only refinement needs
    Sections file{.top = {.where = path}};
    QHash<QString, size_t> positions;
    qsizetype number = 0;
    for (const QString& whole : text.split('\n')) {
        const QString where = place(path, ++number);
        const QString line = whole.section(';', 0, 0).trimmed();
        if (line.isEmpty() || line.startsWith('#') ||
            (!line.contains('=') && file.top.entries.empty() && positions.isEmpty()))
            continue; // a title, at the top
        if (!line.contains('='))
            throw InputError(where, quoted(line) + " is not of the form key = value; mend it, or begin it with ;");
        const QString name = line.section('=', 0, 0).trimmed().toLower();
        const Entry entry{line.section('=', 1).trimmed(), where};
        if (const QString key = name.section('/', -1); !key.contains(used) && !key.contains(grouping) &&
                                                       file.idleKeys.size() < mostListedKeys &&
                                                       !file.idleKeys.contains(key))
            file.idleKeys << key;
        if (!name.contains('/')) {
            if (name.contains(used)) // each panel gets a copy
                file.top.entries[name] = entry;
            continue;
        }
        const QString owner = name.section('/', 0, -2);
        const bool isBad = owner.startsWith("bad");
        std::vector<Section>& sections = isBad ? file.badRegions : file.panels;
        if (!positions.contains(owner)) {
            if (sections.size() == mostRows)
                throw InputError(
                    where,
                    QStringLiteral("there are more than %1 panels or bad regions, which is the limit").arg(mostRows));
            positions[owner] = sections.size();
            sections.push_back({owner, where, isBad ? std::map<QString, Entry>() : file.top.entries});
        }
        sections[positions[owner]].entries[name.section('/', -1)] = entry;
    }
    if (file.panels.empty())
        throw InputError(path, "describes no panel; give a CrystFEL geometry, with lines such as panel0/min_fs = 0");
    for (Section& panel : file.panels) // top-level keys are defaults for the panels below them, or failing that for all
        for (const auto& [key, entry] : file.top.entries)
            if (!panel.has(key))
                panel.entries[key] = entry;
    return file;
}

Panel placePanel(const Section& keys)
{
    const double res = keys.number("res");
    if (res < 1.0 || res > 1e9)
        throw InputError(keys.entry("res").where,
                         "res is the number of pixels in a metre; give 13333.3 for pixels of 75 µm");
    const auto count = [&](const QString& axis) {
        if (keys.index("max_" + axis) < keys.index("min_" + axis))
            throw InputError(keys.entry("max_" + axis).where,
                             "max_" + axis + " is below min_" + axis + "; exchange them");
        return int(keys.index("max_" + axis) - keys.index("min_" + axis) + 1);
    };
    const double pixelMm = 1000.0 / res;
    const Panel panel{.name = keys.name,
                      .width = count("fs"),
                      .height = count("ss"),
                      .cornerMm = {keys.number("corner_x") * pixelMm + keys.lengthMm("detector_shift_x"),
                                   keys.number("corner_y") * pixelMm + keys.lengthMm("detector_shift_y"),
                                   keys.lengthMm("clen") + keys.lengthMm("coffset")},
                      .fastMm = keys.direction("fs") * pixelMm,
                      .slowMm = keys.direction("ss") * pixelMm};
    if (panel.fastMm.cross(panel.slowMm).norm() < 1e-6 * pixelMm * pixelMm)
        throw InputError(keys.entry("ss").where,
                         "fs and ss are parallel, so the pixels have no area; give two directions");
    return panel;
}

/// Where a panel is along one dimension of a frame.
struct Extent {
    QString kind; ///< "fs", "ss", or empty for a plane of its own
    size_t first = 0;
    size_t last = 0;
};

std::vector<Extent> extentsOf(const Section& keys)
{
    QStringList kinds;
    std::vector<Extent> extents;
    for (int i = 0; i < 8; ++i) {
        const QString key = QStringLiteral("dim%1").arg(i);
        const QString kind = valueOr(keys.entries, key).text.toLower();
        if (kind == "fs" || kind == "ss")
            extents.push_back({kind, keys.index("min_" + kind), keys.index("max_" + kind)});
        else if (keys.has(key) && kind != "%")
            extents.push_back({{}, keys.index(key), keys.index(key)});
        kinds << kind;
    }
    if (!kinds.contains("fs") && !kinds.contains("ss"))
        for (const QString kind : {"ss", "fs"})
            extents.push_back({kind, keys.index("min_" + kind), keys.index("max_" + kind)});
    else if (kinds.count("fs") != 1 || kinds.count("ss") != 1)
        throw InputError(keys.where, "the dim keys of " + keys.name + " must name fs and ss once each");
    return extents;
}

void layOutData(Detector& detector, const std::vector<Section>& panels)
{
    const std::vector<Extent> model = extentsOf(panels.front());
    DataLayout& layout = detector.layout;
    layout.path = valueOr(panels.front().entries, "data", {"/data/data", {}}).text;
    layout.shape.resize(model.size());
    double pixels = 0.0;
    for (size_t p = 0; p < panels.size(); ++p) {
        const std::vector<Extent> extents = extentsOf(panels[p]);
        if (!std::ranges::equal(extents, model, {}, &Extent::kind, &Extent::kind) ||
            valueOr(panels[p].entries, "data", {layout.path, {}}).text != layout.path)
            throw InputError(panels[p].where, panels[p].name + " has other data or dim keys than " +
                                                  panels.front().name +
                                                  "; all panels must be in one array, each perhaps in its own plane");
        double cells = 1.0;
        for (size_t i = 0; i < extents.size(); ++i) {
            layout.shape[i] = std::max(layout.shape[i], extents[i].last + 1);
            cells *= double(layout.shape[i]);
        }
        pixels += double(detector.panels[p].pixelCount());
        if (std::max(cells, pixels) > mostPixels)
            throw InputError(panels[p].where,
                             "with " + panels[p].name + " the data have more than 2³⁰ pixels, which is the limit");
    }
    std::vector<std::vector<Extent>> placed;
    for (size_t p = 0; p < panels.size(); ++p) {
        const std::vector<Extent> extents = extentsOf(panels[p]);
        const auto overlap = [](const Extent& a, const Extent& b) { return a.first <= b.last && b.first <= a.last; };
        for (size_t other = 0; other < p; ++other)
            if (std::ranges::equal(extents, placed[other], overlap))
                throw InputError(panels[p].where,
                                 panels[p].name + " and " + panels[other].name +
                                     " claim the same pixels of the data; check their min and max keys");
        placed.push_back(extents);
        size_t stride = 1;
        for (size_t i = extents.size(); i-- > 0; stride *= layout.shape[i]) {
            detector.panels[p].dataStart += extents[i].first * stride;
            if (!extents[i].kind.isEmpty())
                (extents[i].kind == "fs" ? layout.fastAxis : layout.slowAxis) = i;
        }
    }
}

/// A region is a box of lab pixels or of indices into the data, bounds included, on one panel or on all.
void addBadRegion(Detector& detector, const Section& keys, const std::vector<Section>& panels)
{
    const bool inLab = keys.has("min_x") || keys.has("max_x") || keys.has("min_y") || keys.has("max_y");
    const auto corner = [&](const QString& end) {
        return inLab ? Vector2(keys.number(end + "_x"), keys.number(end + "_y"))
                     : Vector2(keys.number(end + "_fs"), keys.number(end + "_ss"));
    };
    const QString only = valueOr(keys.entries, "panel").text.toLower();
    if (!only.isEmpty() && std::ranges::find(panels, only, &Section::name) == panels.end())
        throw InputError(keys.entry("panel").where, "there is no panel " + quoted(only) + "; give the name of one");
    BadRegion region{.low = corner("min"), .high = corner("max") + Vector2::Constant(inLab ? 0.0 : 1.0)};
    for (region.panel = 0; region.panel < panels.size(); ++region.panel) {
        const Section& owner = panels[region.panel];

        if (!only.isEmpty() && owner.name != only)
            continue;
        if (inLab) {
            region.toBox << owner.direction("fs").head<2>(), owner.direction("ss").head<2>(),
                Vector2(owner.number("corner_x"), owner.number("corner_y"));
        } else {
            region.toBox.col(2) << owner.number("min_fs"), owner.number("min_ss");
        }
        if (detector.badRegions.size() == mostMaskedBoxes)
            throw InputError(keys.where, "counted once for each panel, there are more than 100 000 bad regions, which "
                                         "is the limit; name each one's panel");
        detector.badRegions.push_back(region);
    }
}

/// A panel may be left out whole, or its rim.
void maskPanel(Detector& detector, size_t index, const Section& keys)
{
    const Vector2 size(detector.panels[index].width, detector.panels[index].height);
    if (QStringList{"1", "true"}.contains(valueOr(keys.entries, "no_index").text, Qt::CaseInsensitive))
        detector.badRegions.push_back({.panel = index, .high = size});
    const double rim = keys.has("mask_edge_pixels") ? double(keys.index("mask_edge_pixels")) : 0.0;
    for (int axis = 0; axis < 2 && rim > 0.0; ++axis) {
        const Vector2 inner = (size[axis] - rim) * Vector2::Unit(axis);
        detector.badRegions.push_back({.panel = index, .high = size - inner});
        detector.badRegions.push_back({.panel = index, .low = inner, .high = size});
    }
}

std::optional<double> energyOf(const Section& top)
{
    for (const QString key : {"photon_energy", "wavelength"}) {
        if (!top.has(key) || top.isElsewhere(key))
            continue;
        const double energyEv =
            key == "wavelength"
                ? evAngstrom / top.number(key, {{"", 1e10}, {"m", 1e10}, {"a", 1.0}, {"å", 1.0}, {"nm", 10.0}})
                : top.number(key, {{"", 1.0}, {"ev", 1.0}, {"kev", 1e3}});
        if (energyEv < 0.01 || energyEv > 1e6)
            throw InputError(top.entry(key).where,
                             "this is no photon of 0.01 to 1e6 eV; give the unit, as in 9 keV or 1.3 A");
        return energyEv;
    }
    return std::nullopt;
}

std::optional<double> voltageOf(const Section& top)
{
    const QString key = "electron_voltage";
    if (!top.has(key) || top.isElsewhere(key))
        return std::nullopt;
    const double volts = top.number(key, {{"", 1.0}, {"v", 1.0}, {"kv", 1e3}});
    if (volts < electrons.energyLimitsEv[0] || volts > electrons.energyLimitsEv[1])
        throw InputError(top.entry(key).where, "this is no voltage of 1 kV to 10 MV; give the unit, as in 200 kV");
    return volts;
}

/// Says what the file holds that does not reach the picture.
void reportIdleKeys(const Sections& file, InputFile& input)
{
    const Section& panel = file.panels.front();
    const auto lineOf = [&](const QString& key) { return panel.entry(key).where.section(':', -1).toLongLong(); };
    for (const QString key : {"detector_shift_x", "detector_shift_y", "coffset"})
        if (panel.isElsewhere(key))
            input.warn(lineOf(key), key + " is in a data file, so it is taken as 0; write the number here");

    for (const auto& [key, name] : {std::pair{"adu_per_photon", "adu_per_photon"}, {"adu_per_ev", "adu_per_eV"}})
        if (panel.has(key) && (QString(key) != "adu_per_photon" || toNumber(panel.entry(key).text) != 1.0))
            input.remark(lineOf(key),
                         name + QStringLiteral(" is not applied: images are in photons, as an exported .geom tells "
                                               "CrystFEL, and measured.gain scales a measured one"));
    if (!file.idleKeys.isEmpty())
        input.remark(0, "a simulation has no use for " + file.idleKeys.join(", "));
}

} // namespace

Geometry readCrystfelGeometry(InputFile& input)
{
    const Sections file = parse(input.text(), input.path());
    Geometry geometry{.energyEv = energyOf(file.top), .electronVolts = voltageOf(file.top)};
    for (const Section& panel : file.panels) {
        geometry.detector.panels.push_back(placePanel(panel));
        geometry.hasDistance = geometry.hasDistance && panel.has("clen") && !panel.isElsewhere("clen");
    }
    layOutData(geometry.detector, file.panels);
    for (const Section& region : file.badRegions)
        addBadRegion(geometry.detector, region, file.panels);
    for (size_t i = 0; i < file.panels.size(); ++i)
        maskPanel(geometry.detector, i, file.panels[i]);
    if (file.top.has("bandwidth") && !file.top.isElsewhere("bandwidth")) {
        geometry.bandwidth = file.top.number("bandwidth");
        if (geometry.bandwidth < 0.0 || geometry.bandwidth > 1.0)
            throw InputError(file.top.entry("bandwidth").where,
                             "the bandwidth is a fraction of the energy; give such as 0.01");
    }
    reportIdleKeys(file, input);
    input.report.understood = geometry.summary();
    return geometry;
}

} // namespace fringelight
