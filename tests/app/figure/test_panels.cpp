// Figures of several panels, and how they are lettered.
#include "app/figure/figure.h"
#include "app/figure/labels.h"
#include "tests/app/lessons.h"
#include "tests/app/program.h"
#include "tests/app/viewer.h"

#include <QClipboard>

namespace fringelight {
namespace {

std::vector<Subfigure> computed(const Scene& scene)
{
    std::vector<Subfigure> all;
    for (const Scene& panel : subfiguresOf(scene))
        all.push_back({panel, studied(panel, {panel.look.figure.subject})});
    return all;
}

Scene sweepOfCells(const QStringList& settings)
{
    return with(smallScene(), QStringList{"series.frames=4", "series.sweep=crystal.cells", "series.sweep_range=[2,8]",
                                          "figure.panels=series", "figure.axes=degrees"} +
                                  settings);
}

class TestPanels : public QObject {
    Q_OBJECT

private slots:
    void fourPanelsThroughTheWindowAndAgainWithoutIt()
    {
        Viewer viewer;
        viewer.settled();
        viewer.trigger("pin");
        viewer.type("beam.energy_ev/box", "12000");
        viewer.trigger("pin"); // before its picture is there
        viewer.click("plot/pin");
        viewer.type("beam.energy_ev/box", "15000");
        viewer.trigger("exportFigure");
        viewer.type("figure.dpi/box", "100");
        auto* list = viewer.findChild<QListWidget*>("panels/list");
        QCOMPARE(list->count(), 4);
        list->setCurrentRow(2);
        viewer.click("panels/down");
        viewer.click("figure.x_range/switch");
        viewer.type("figure.x_range/box1", "0.05");
        QCOMPARE(viewer.scene().pins[3].look.figure.xRange.value_or(std::array{0.0, 0.0})[1], 0.05);
        QTRY_VERIFY_WITH_TIMEOUT(viewer.label("figure/facts").startsWith("178.0 ×"), patienceMs);
        viewer.click("figure/copy");
        const QImage copied = QGuiApplication::clipboard()->image();

        const QString scene = saveScene(viewer.scene());
        QCOMPARE(run({"render", scene, "-o", scratchPath("four.png")}).status, 0);
        const auto gray = [](const QImage& image) { return grayValues(image, {80, 60}); };
        QCOMPARE(QImage(scratchPath("four.png")).size(), copied.size());
        QCOMPARE_LT(misplacedShare(gray(QImage(scratchPath("four.png"))), gray(copied)), 0.002);

        Viewer other;
        QVERIFY(other.drop(scratchPath("four.png")) && other.scene() == viewer.scene());
        QTRY_VERIFY_WITH_TIMEOUT(other.pattern().pane().left() > 0.0, patienceMs); // a pin stands beside the pattern
    }

    void panelsLineUpOnOneScale()
    {
        const Figure figure(computed(sweepOfCells({})), Medium::Vectors);
        const std::vector<FigurePanel>& panels = figure.panels();
        QCOMPARE(figure.sizeMm().width(), doubleColumnMm);
        QCOMPARE(panels[3].letter + panels[3].caption, "dCells 8");
        QVERIFY(panels[0].frame.left() == panels[2].frame.left() && panels[0].frame.top() == panels[1].frame.top());
        QCOMPARE(panels[0].frame.size(), panels[3].frame.size());
        QCOMPARE(std::ranges::count(panels, false, [](const FigurePanel& panel) { return panel.bar.isEmpty(); }), 1);
        QVERIFY(panels[1].up.bare && panels[1].right.bare && !panels[2].up.bare && !panels[2].right.bare);

        const Figure apart(computed(sweepOfCells({"figure.shared_scale=false"})), Medium::Vectors);
        QVERIFY(std::ranges::none_of(apart.panels(), [](const FigurePanel& panel) { return panel.bar.isEmpty(); }));
    }

    void likeCurvesAreOverlaidWithinTheirLimits()
    {
        const Figure figure(computed(sweepOfCells({"figure.subject=radial", "figure.overlay_curves=true",
                                                   "figure.q=4pi", "figure.y_range=[1,100]"})),
                            Medium::Vectors);
        const Curve curve = plotted(smallScene(), radialSubject);
        QCOMPARE(figure.panels().size(), size_t(1));
        COMPARE_WITHIN(figure.panels()[0].up.valueAt(0.5), 10.0, 1e-9);
        COMPARE_WITHIN(figure.panels()[0].right.valueAt(1.0), 2.0 * pi * curve.x.back(), 1e-9);
    }

    void anyAxisHasTwoTicksOrMore()
    {
        Random random(9);
        for (int round = 0; round < 2000; ++round) {
            const double low = std::pow(10.0, random.uniform(-9, 9));
            const double high = low * (1.0 + std::pow(10.0, random.uniform(-3, 9)));
            const std::vector<double> ticks = roundNumbers(low, high, round % 8, round % 2 == 0);
            QVERIFY(ticks.size() >= 2 && ticks.front() >= low * (1.0 - 1e-6) - 1e-8 * high &&
                    ticks.back() <= high * (1.0 + 1e-6));
            QCOMPARE(Lettering("", ticks, round % 2 == 0).labels.removeDuplicates(), 0);
        }
        QCOMPARE(Axis({"height (µm)", [](double place) { return 0.2 * place; }}).inFittingUnit().valueAt(1.0), 200.0);
    }

    void theDirectBeamHasNoOtherName()
    {
        const Findings findings =
            studied(with(coarsened(newScene(), 2), {"crystal.cells=[6,6,1]", "overlay.labels=true"}));
        const QRectF page(0, 0, 900, 900);
        const std::vector<SpotLabel> labels =
            placeLabels({*findings.frame.experiment, page, page}, found<Excitations>(findings, excitedSubject),
                        {.labels = true}, {}, {});
        QCOMPARE_GT(labels.size(), size_t(10));
        for (const SpotLabel& label : labels) {
            QVERIFY(label.hkl.isZero() || !label.hkl.head<2>().isZero());
            for (const SpotLabel& other : labels)
                QVERIFY(!label.tag.contains(other.spot));
        }
    }

    void aMissingFontOrViewIsNamed()
    {
        VERIFY_CONTAINS(
            refusal([] { Figure(computed(with(smallScene(), {"figure.font=Nonesuch"})), Medium::Vectors).sizeMm(); }),
            "not installed");
        VERIFY_CONTAINS(refusal([] {
                            Figure(computed(with(smallScene(), {"figure.subject=aperture"})), Medium::Vectors).sizeMm();
                        }),
                        "has no");
    }
};

const bool enrolledPanels = enroll<TestPanels>("panels");

} // namespace
} // namespace fringelight

#include "test_panels.moc"
