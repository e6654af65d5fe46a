#include "engine/scene/pins.h"

#include "engine/base/text.h"
#include "engine/scene/series.h"

#include <QFileInfo>

namespace fringelight {
namespace {

void copyPageKeys(const Scene& from, Scene& to)
{
    for (const Parameter& row : parameters())
        if (isOfPage(row))
            row.field.set(to, row.field.get(from));
}

QString numbersInWords(Numbers numbers)
{
    if (std::ranges::count(numbers, numbers.front()) == std::ssize(numbers))
        numbers.resize(1);
    QStringList parts;
    for (const double number : numbers)
        parts << shortNumber(roundedTo(number, 4), 6).replace('-', u'−');
    return parts.join(", ");
}

/// Such as "Energy 9000 eV" or "Silicon".
QString settingInWords(const Parameter& row, const Scene& scene)
{
    const Value value = row.belongsTo(scene) ? row.effective(scene) : Value();
    if (const auto* text = std::get_if<QString>(&value); text != nullptr && row.isFile())
        return row.builtinTitle(*text).value_or(QFileInfo(*text).baseName());
    if (const auto* text = std::get_if<QString>(&value))
        return row.editor == Editor::Usual ? *text : "";
    if (const auto* numbers = std::get_if<Numbers>(&value); numbers != nullptr && row.field.kind == ValueType::Choice)
        return row.choiceTitles.value(int(numbers->front()),
                                      QString(row.choices[int(numbers->front())]).replace('_', ' '));
    if (const auto* numbers = std::get_if<Numbers>(&value))
        return QString(row.label + ' ' + numbersInWords(*numbers) + ' ' + row.unit).replace(" °", "°").trimmed();
    return value == Value(true) ? row.label : "";
}

/// Where the scenes differ in just one number of a vector or a list, that number.
std::optional<SweptPart> soleDifference(const Parameter& row, const std::vector<Scene>& scenes)
{
    if (row.field.kind != ValueType::Rows && (row.field.kind != ValueType::Numbers || row.field.count == 1))
        return std::nullopt;
    std::vector<SweptPart> differing;
    for (size_t i = 0; row.field.kind == ValueType::Rows || std::cmp_less(i, row.field.count); ++i) {
        const SweptPart part{row, i};
        const std::optional<double> first = part.get(scenes.front());
        if (!first)
            break;
        if (std::ranges::any_of(scenes, [&](const Scene& scene) { return part.get(scene) != first; }))
            differing.push_back(part);
    }
    return differing.size() == 1 ? std::optional(differing.front()) : std::nullopt;
}

QString partInWords(const SweptPart& part, const Scene& scene)
{
    const std::optional<double> value = part.get(scene);
    return value ? QString(part.label() + " = " + numbersInWords({*value}) + ' ' + part.row.unit)
                       .replace(" °", "°")
                       .trimmed()
                 : QString();
}

/// With its own swept value.
Scene frameOf(const Scene& scene)
{
    return scene.series.frames > 1 ? sceneOfFrame(Request(scene)) : scene;
}

/// Such as "Cl–Na".
QString elementsInWords(const Parameter& row, const Rows& atoms)
{
    QStringList symbols;
    for (const Numbers& atom : atoms)
        symbols << row.columns.front().words.value(int(atom.front()) - 1);
    symbols.removeDuplicates();
    return symbols.join(u'–');
}

/// The settings of the first scene in which any of the others differs.
QStringList differences(const std::vector<Scene>& scenes)
{
    const Scene& first = scenes.front();
    QStringList words;
    for (const Parameter& row : parameters()) {
        const Value own = row.field.get(first);
        if (row.isLook() || QStringList{"title", "orientation.quaternion"}.contains(row.key) || own == Value() ||
            !row.applies(first) ||
            std::ranges::all_of(scenes, [&](const Scene& scene) { return row.field.get(scene) == own; }))
            continue;
        const std::optional<SweptPart> part = soleDifference(row, scenes);
        words << (part ? partInWords(*part, first) : settingInWords(row, first));
    }
    return words;
}

} // namespace

QString sampleName(const Scene& scene)
{
    for (const Parameter& row : parameters()) {
        if (row.sample != &scene.physics.sample.kind() || row.field.get(scene) == Value())
            continue;
        if (row.editor == Editor::Atoms)
            return elementsInWords(row, std::get<Rows>(row.field.get(scene)));
        if (row.isFile() && row.field.get(scene) == Value(scene.physics.sample.file()))
            return settingInWords(row, scene);
    }
    return {};
}

bool isOfPage(const Parameter& row)
{
    static const QStringList ofPanel{"figure.subject", "figure.caption", "figure.crop",
                                     "figure.x_range", "figure.y_range", "figure.y_scale"};
    static const QStringList ofWindow{"view.scale",         "view.color_map", "view.invert",
                                      "view.range_photons", "view.zoom",      "view.center"};
    return ofWindow.contains(row.key) ||
           (QStringList{"figure", "lesson", "output", "fit"}.contains(row.section()) && !ofPanel.contains(row.key));
}

Scene pinOf(Scene scene)
{
    scene.pins.clear();
    copyPageKeys(Scene(), scene);
    return scene;
}

Scene onPage(Scene pin, const Scene& page)
{
    copyPageKeys(page, pin);
    return pin;
}

void keepPins(Scene& scene, const std::vector<Scene>& pins, const FigureSettings& figure)
{
    if (pins.empty() || pins == scene.pins)
        return;
    scene.pins = pins;
    const Scene old{.look = {.figure = figure}};
    for (const Parameter& row : parameters())
        if (row.section() == "figure" && isOfPage(row))
            row.field.set(scene, row.field.get(old));
}

bool isRaw(const Scene& scene)
{
    return scene.look.figure.raw && scene.look.figure.subject == patternSubject;
}

bool hasSeveralPanels(const Scene& scene)
{
    const Panels panels = isRaw(scene) ? Panels::Scene : scene.look.figure.panels;
    return panels == Panels::Series ? scene.series.frames > 1 : panels != Panels::Scene && !scene.pins.empty();
}

std::vector<Scene> subfiguresOf(const Scene& scene)
{
    const Panels panels = isRaw(scene) ? Panels::Scene : scene.look.figure.panels;
    const Scene own = pinOf(scene);
    std::vector<Scene> all;
    if (panels == Panels::Series) {
        if (scene.series.frames > mostPanels)
            throw KeyError("figure.panels",
                           withNumbers("a figure has at most %1 panels; give fewer series.frames", mostPanels));
        for (int frame = 0; frame < scene.series.frames; ++frame)
            all.emplace_back(own).look.view.frame = frame;
    } else if (panels != Panels::Scene) {
        all = scene.pins;
    }
    if (panels == Panels::Pins && all.empty())
        throw KeyError("figure.panels", "nothing is pinned; pin a picture first, or choose the scene itself");
    const auto showsTheSame = [&](const Scene& pin) {
        return Request(pin) == Request(own) && pin.look.overlay == own.look.overlay &&
               pin.look.figure.subject == own.look.figure.subject;
    };
    if (panels == Panels::Scene || (panels == Panels::All && std::ranges::none_of(all, showsTheSame)))
        all.push_back(own);
    for (Scene& each : all)
        copyPageKeys(scene, each);
    return all;
}

QStringList distinctions(const std::vector<Scene>& scenes)
{
    const auto isOfAnotherSample = [&](const Scene& scene) { return sampleName(scene) != sampleName(scenes.front()); };
    const bool namesSamples = std::ranges::any_of(scenes, isOfAnotherSample);
    QStringList captions;
    for (const Scene& scene : scenes) {
        // Another sample comes with an experiment of its own, which need not be spelled out.
        std::vector<Scene> alike{frameOf(scene)};
        for (const Scene& other : scenes)
            if (other.look.figure.subject == scene.look.figure.subject && sampleName(other) == sampleName(scene))
                alike.push_back(frameOf(other));
        QStringList words = differences(alike);
        if (namesSamples)
            words.prepend(sampleName(scene));
        words.removeAll(QString());
        constexpr int mostSettings = 2;
        const QString& own = scene.look.figure.caption;
        captions << (own.isEmpty() ? words.mid(0, mostSettings).join(" · ") : own);
    }
    return captions;
}

} // namespace fringelight
