// The View menu.
#include "app/window/appearance.h"
#include "app/window/menus.h"
#include "engine/studies/magnifier.h"
#include "engine/studies/spots.h"

#include <QActionGroup>
#include <QMenuBar>

namespace fringelight {
namespace {

/// The point of the picture, in fractions, that is at fractions of the part on screen.
std::array<double, 2> onScreen(PatternView& pattern, double right, double down)
{
    const auto [left, top, rightEdge, bottom] = pattern.seenPart();
    return {std::lerp(left, rightEdge, right), std::lerp(top, bottom, down)};
}

/// The picked spot or else the strongest, of those on screen.
std::optional<std::array<double, 2>> notableSpot(const MenuContext& context)
{
    const Findings findings = withExcited(context.results.findings());
    const auto* excited = findings.get<Excitations>(excitedSubject);
    if (excited == nullptr)
        return std::nullopt;
    const Canvas& canvas = *findings.frame.experiment->canvas;
    const auto [left, top, right, bottom] = context.pattern.seenPart();
    std::optional<std::array<double, 2>> best;
    double highest = 0.0;
    for (const Spot& spot : landedSpots(*findings.frame.experiment->detector, *excited)) {
        const Vector2 share = canvas.pointOn(spot.panel, spot.position).cwiseQuotient(canvas.size.cast<double>());
        const bool picked =
            context.document.scene().look.overlay.spot == std::array{spot.hkl[0], spot.hkl[1], spot.hkl[2]};
        if (const double rank = picked ? HUGE_VAL : spot.strength;
            rank > highest && Box2(Vector2(left, top), Vector2(right, bottom)).contains(share)) {
            highest = rank;
            best = {share.x(), share.y()};
        }
    }
    return best;
}

/// An entry that is ticked while a key is on, and that sets it to what `on` gives.
void addSwitch(QMenu& menu, const MenuContext& context, const QString& key, const QString& text,
               const QString& shortcut, const std::function<Value(Scene&)>& on)
{
    Document& document = context.document;
    const Parameter& row = parameter(key);
    const Value off = row.field.get(Scene());
    QAction* action = addEntry(menu, key, text, QKeySequence(shortcut), [&document, &row, on, off](bool checked) {
        document.edit([&](Scene& scene) { row.assign(scene, checked ? on(scene) : off); });
    });
    action->setCheckable(true);
    action->setIconText(row.label);
    action->setToolTip("<p>" + row.help.toHtmlEscaped() + "</p><p><code>" + key + "</code></p>");
    QObject::connect(&document, &Document::changed, action, [&document, &row, action, off] {
        action->setChecked(row.field.get(document.scene()) != off);
        action->setEnabled(row.isOffered(document.scene()));
    });
}

void addOverlayEntries(QMenu& menu, const MenuContext& context)
{
    const auto yes = [](Scene& /*scene*/) { return Value(true); };
    addSwitch(menu, context, "overlay.rings", QObject::tr("Resolution &Rings"), "Ctrl+1", yes);
    addSwitch(menu, context, "overlay.labels", QObject::tr("hkl &Labels"), "Ctrl+2", yes);
    addSwitch(menu, context, "overlay.axes", QObject::tr("Reciprocal &Axes"), "Ctrl+3", yes);
    addSwitch(menu, context, "overlay.panels", QObject::tr("Pa&nel Outlines"), "Ctrl+4", yes);
    addSwitch(menu, context, "overlay.beam_center", QObject::tr("&Beam Centre"), "Ctrl+5", yes);
    menu.addSeparator();
    addSwitch(menu, context, "view.quantity", QObject::tr("Comple&x Field"), "Ctrl+6", [](Scene& scene) {
        scene.look.view.rangePhotons.reset();
        return Coding<Quantity>::encode(Quantity::Phase);
    });
    addSwitch(menu, context, "overlay.cut", QObject::tr("Line &Cut"), "Ctrl+L", [&context](Scene& /*scene*/) {
        const std::array left = onScreen(context.pattern, 0.2, 0.5);
        const double down = notableSpot(context).value_or(left)[1];
        return Numbers{left[0], down, onScreen(context.pattern, 0.8, 0.5)[0], down};
    });
    addSwitch(menu, context, "overlay.predicted", QObject::tr("Predi&cted Spots"), "Ctrl+7", yes);
    addSwitch(menu, context, "overlay.kikuchi", QObject::tr("&Kikuchi Lines"), "Ctrl+8", yes);
    addSwitch(menu, context, "overlay.ruler", QObject::tr("R&uler"), "Ctrl+U", [&context](Scene& /*scene*/) {
        const std::array first = onScreen(context.pattern, 0.35, 0.6);
        const std::array second = onScreen(context.pattern, 0.7, 0.35);
        return Numbers{first[0], first[1], second[0], second[1]};
    });
    addSwitch(menu, context, "overlay.magnifier", QObject::tr("&Magnifier"), "Ctrl+M", [&context](Scene& scene) {
        if (const Experiment* experiment = context.results.experiment())
            scene.look.overlay.magnifiedPx = fittingSide(*experiment);
        const auto [right, down] = notableSpot(context).value_or(onScreen(context.pattern, 0.4, 0.4));
        return Numbers{right, down};
    });
}

/// Every view that suits the sample.
void addShowMenu(QMenu& menu, const MenuContext& context)
{
    QMenu* views = menu.addMenu(QObject::tr("Sho&w"));
    for (const Study& each : studies()) {
        if (each.form == StudyForm::Aid || each.name == patternSubject)
            continue;
        QAction* action =
            views->addAction(each.title, views, [&context, &each] { context.sideDocks.reveal(each.name); });
        QObject::connect(views, &QMenu::aboutToShow, action, [&context, &each, action] {
            action->setVisible(each.appliesTo(context.document.scene().physics.sample));
        });
    }
}

void addThemeMenu(QMenu& menu)
{
    QMenu* themes = menu.addMenu(QObject::tr("App&earance"));
    auto* group = new QActionGroup(themes);
    for (const auto& [name, text] : {std::pair<QString, QString>{"system", QObject::tr("As the &System")},
                                     {"light", QObject::tr("&Light")},
                                     {"dark", QObject::tr("&Dark")}}) {
        QAction* action =
            group->addAction(addEntry(*themes, "theme/" + name, text, {}, [theme = name] { chooseTheme(theme); }));
        action->setCheckable(true);
        action->setChecked(name == chosenTheme());
    }
}

void addDeviceMenu(QMenu& menu, const MenuContext& context)
{
    QMenu* devices = menu.addMenu(QObject::tr("&Device"));
    devices->setObjectName("devices");
    QObject::connect(&context.link, &EngineLink::deviceChanged, devices,
                     [&context, devices](const QString& current, const QStringList& all) {
                         devices->clear();
                         for (int i = 0; i < all.size(); ++i) {
                             QAction* action = devices->addAction(QString(all[i]).replace('&', "&&"), devices,
                                                                  [&context, i] { context.selectDevice(i); });
                             action->setCheckable(true);
                             action->setChecked(i == all.indexOf(current));
                         }
                         devices->setEnabled(!all.isEmpty());
                     });
}

} // namespace

void addViewMenu(const MenuContext& context)
{
    PatternView& pattern = context.pattern;
    QMenu& menu = *context.window.menuBar()->addMenu(QObject::tr("&View"));
    addEntry(menu, "zoomIn", QObject::tr("Zoom &In"), {}, [&pattern] {
        pattern.zoomBy(1.5);
    })->setShortcuts({QKeySequence::ZoomIn, QKeySequence("Ctrl+=")});
    addEntry(menu, "zoomOut", QObject::tr("Zoom &Out"), QKeySequence::ZoomOut,
             [&pattern] { pattern.zoomBy(1.0 / 1.5); });
    addEntry(menu, "fit", QObject::tr("&Whole Detector"), QKeySequence("Ctrl+0"), [&pattern] { pattern.fit(); });
    menu.addSeparator();
    addOverlayEntries(menu, context);
    QAction* pin = addEntry(menu, "pin", QObject::tr("&Pin"), QKeySequence("Ctrl+P"), [&context] {
        const bool isZoomed = context.document.scene().look.view.zoom > 1.0;
        context.pinned.pin(patternSubject, isZoomed ? std::optional(context.pattern.seenPart()) : std::nullopt);
    });
    pin->setToolTip(QObject::tr("Keep this pattern: beside the live one, and as a panel of a figure (Ctrl+P)"));
    addSwitch(menu, context, "view.invert", QObject::tr("In&vert Colours"), "Ctrl+I",
              [](Scene& /*scene*/) { return Value(true); });
    menu.addSeparator();
    for (QDockWidget* dock : context.sideDocks.docks())
        menu.addAction(dock->toggleViewAction());
    addShowMenu(menu, context);
    QAction* present =
        addEntry(menu, "present", QObject::tr("Presen&t"), {}, [&context](bool on) { context.setPresenting(on); });
    present->setShortcuts({QKeySequence("F11"), QKeySequence("F5")});
    present->setCheckable(true);
    present->setToolTip(QObject::tr("Full screen with large type (F11); Esc leaves it"));
    menu.addSeparator();
    addEntry(menu, "stopComputing", QObject::tr("&Stop Computing\tEsc"), {},
             [&context] { context.link.engine().stop(); });
    addThemeMenu(menu);
    addDeviceMenu(menu, context);
}

} // namespace fringelight
