#include "app/figure/labels.h"
#include "engine/base/random.h"
#include "engine/io/hdf5.h"
#include "engine/studies/alignment.h"
#include "tests/app/program.h"
#include "tests/app/viewer.h"

#include <QClipboard>

namespace fringelight {
namespace {

std::vector<SpotLabel> labelsOf(const Findings& findings, double zoom)
{
    const QRectF page({0, 0}, zoom * toQSizeF(findings.frame.experiment->canvas->size.cast<double>()));
    return placeLabels({*findings.frame.experiment, page, page}, found<Excitations>(findings, excitedSubject),
                       findings.questions.overlay, QFont(), {});
}

/// How far the photons around a point of the canvas are from it, in the pixels of its panel; nothing near an edge.
std::optional<double> centroidOffset(const Rendered& rendered, const Vector2& point)
{
    const Canvas& canvas = *rendered.experiment().canvas;
    const Panel& panel = rendered.experiment().detector->panels[canvas.panelNear(point)];
    const Vector2 position = canvas.positionOn(canvas.panelNear(point), point);
    Vector2 moment = Vector2::Zero();
    double sum = 0.0;
    for (int i = 0; i < 81; ++i) {
        const Eigen::Vector2i pixel = position.cast<int>() + Eigen::Vector2i(i % 9 - 4, i / 9 - 4);
        const Vector2 center = pixel.cast<double>().array() + 0.5;
        if (!panel.contains(center))
            return std::nullopt;
        const double photons = rendered.data[panel.dataStart + size_t(pixel.y() * rendered.width + pixel.x())];
        moment += photons * center;
        sum += photons;
    }
    return (moment / sum - position).norm();
}

class TestExplorer : public QObject {
    Q_OBJECT

private slots:
    void labelsSitOnTheKernelsSpots_data()
    {
        using Panels = std::vector<std::array<double, 11>>;
        QTest::addColumn<Panels>("panels");
        QTest::addColumn<double>("armDeg");
        QTest::addColumn<int>("thickness");
        QTest::newRow("flat") << Panels() << 0.0 << 40;
        QTest::newRow("on an arm") << Panels() << 25.0 << 40;
        QTest::newRow("a plate, whose rods meet the sphere askew") << Panels() << 0.0 << 4;
        QTest::newRow("turned, tilted and apart") << Panels{{300, 140, -30, 2, 100, 0.2, 0.01, 0.03, -0.01, 0.2, 0.0},
                                                            {130, 280, 28, -3, 110, 0.0, -0.2, 0.04, -0.2, 0.0, -0.02}}
                                                  << 0.0 << 40;
    }

    void labelsSitOnTheKernelsSpots()
    {
        using Panels = std::vector<std::array<double, 11>>;
        QFETCH(const Panels, panels);
        QFETCH(const double, armDeg);
        QFETCH(const int, thickness);
        Scene scene = automatic(smallScene(), 0.003);
        crystalIn(scene).cells = {30, 25, thickness};
        scene.physics.beam.bandwidth = 0.0;
        scene.physics.detector = {
            .pixels = {300, 260}, .pixelMm = {0.2, 0.2}, .distanceMm = 100.0, .panels = panels, .twoThetaDeg = armDeg};
        scene.look.overlay.labels = true;
        const Findings findings = studied(scene);
        const Rendered rendered = render(scene);
        constexpr double zoom = 3.0;
        const std::vector<SpotLabel> labels = labelsOf(findings, zoom);
        const auto excited = found<Excitations>(findings, excitedSubject);
        int checked = 0;
        for (const SpotLabel& label : labels) {
            const double strength = std::ranges::find(excited, label.hkl, &Excitation::hkl)->strength;
            if (const std::optional<double> offset =
                    centroidOffset(rendered, Vector2(label.spot.x(), label.spot.y()) / zoom);
                offset && strength > 2000.0) {
                QCOMPARE_LT(*offset, 0.5);
                ++checked;
            }
            QCOMPARE(std::ranges::count_if(labels,
                                           [&](const SpotLabel& other) {
                                               return other.tag.intersects(label.tag) || other.tag.contains(label.spot);
                                           }),
                     1);
        }
        QCOMPARE_GT(checked, 8);
    }

    void whatIsThatSpotAndWhyIsItThere()
    {
        Viewer viewer;
        viewer.document().edit([](Scene& scene) { scene = automatic(scene); });
        QImage before = viewer.settled();
        for (const QString key : {"rings", "labels", "axes", "panels", "beam_center"}) {
            viewer.trigger("overlay." + key);
            QVERIFY2(std::exchange(before, viewer.settled()) != viewer.settled(), qPrintable(key));
        }
        const auto side = [&](const QString& name) { return viewer.findChild<QWidget*>(name + "/view"); };
        const QList<QImage> unpicked{viewer.settled(), side("sample")->grab().toImage(),
                                     side("ewald")->grab().toImage()};

        // Point at a labelled spot, and click on it.
        const Viewport viewport = viewer.pattern().viewportAt({});
        const SpotLabel label = placeLabels(viewport, found<Excitations>(viewer.results().findings(), excitedSubject),
                                            viewer.scene().look.overlay, viewer.font(), {})
                                    .front();
        QTest::mouseMove(viewer.windowHandle(), viewer.pattern().mapTo(&viewer, label.spot).toPoint());
        QTRY_VERIFY(viewer.label("remarks").contains("hkl " + indicesText(label.hkl)));
        VERIFY_CONTAINS(viewer.label("remarks"), "photons");
        viewer.dragIn(viewer.pattern(), label.spot, label.spot);
        QCOMPARE(viewer.scene().look.overlay.spot, (std::array{label.hkl[0], label.hkl[1], label.hkl[2]}));
        QVERIFY(viewer.settled() != unpicked[0] && side("sample")->grab().toImage() != unpicked[1] &&
                side("ewald")->grab().toImage() != unpicked[2]);

        // Bring it into diffraction, which is the top of its rocking curve, and keep that.
        viewer.click("orientation/diffract");
        const Curve rocking = viewer.curve(rockingSubject);
        QCOMPARE_LT(std::abs(rocking.mark.value_or(1.0)), 1e-6);
        QCOMPARE_LE(std::abs(std::ranges::max_element(rocking.traces[0].y) - rocking.traces[0].y.begin() - 40), 1);
        QVERIFY(viewer.answerWith(scratchPath("rocking.csv"), [&] { viewer.click("plot/csv"); }));
        QCOMPARE(toText(readBytes(scratchPath("rocking.csv"))), csvHeading(rocking) + '\n' + csvRows(rocking));

        // The magnifier and the cut start on it, and can be dragged.
        viewer.trigger("overlay.magnifier");
        viewer.trigger("overlay.cut");
        const std::vector<double> cut = viewer.curve(cutSubject).traces[0].y;
        const auto magnified = found<Picture>(viewer.results().findings(), magnifierSubject);
        COMPARE_WITHIN(magnified.at({96.0, 96.0}), std::ranges::max(magnified.values), 0.2);
        const Orientation orientation = viewer.scene().physics.orientation;
        const auto ends = viewer.scene().look.overlay.cut.value_or(std::array<double, 4>());
        const QRectF place = viewer.pattern().place();
        const QPointF end = place.topLeft() + QPointF(ends[2] * place.width(), ends[3] * place.height());
        viewer.trigger("overlay.magnifier");
        viewer.dragIn(viewer.pattern(), end, end - QPointF(60.0, 0.0));
        QCOMPARE_LT(viewer.curve(cutSubject).x.size(), cut.size());
        QVERIFY(viewer.scene().physics.orientation == orientation);
    }

    void everyWayOfTurningIsOneStepToUndo()
    {
        Viewer viewer;
        viewer.settled();
        const auto side = [&](const QString& name) -> QWidget& { return *viewer.findChild<QWidget*>(name + "/view"); };
        auto* slider = viewer.findChild<QSlider*>("orientation.turn_deg/slider1");
        const std::vector<std::function<void()>> ways{[&] { viewer.dragIn(viewer.pattern(), {100, 100}, {180, 140}); },
                                                      [&] { viewer.dragIn(side("sample"), {50, 50}, {90, 60}); },
                                                      [&] { viewer.dragIn(side("ewald"), {50, 50}, {50, 90}); },
                                                      [&] { viewer.dragIn(*slider, {10, 8}, {60, 8}); },
                                                      [&] { viewer.click("orientation/+x"); },
                                                      [&] { viewer.click("orientation/zone"); },
                                                      [&] { viewer.trigger("random"); },
                                                      [&] {
                                                          QGuiApplication::clipboard()->setText("0 -1 0\n1 0 0\n0 0 1");
                                                          viewer.trigger("pasteMatrix");
                                                      }};
        std::vector<Scene> scenes{viewer.scene()};
        for (const auto& turn : ways) {
            turn();
            QVERIFY(viewer.scene().physics.orientation != scenes.back().physics.orientation);
            scenes.push_back(viewer.scene());
            viewer.settled();
        }
        COMPARE_WITHIN(scenes[5].physics.sampleRotation().angularDistance(scenes[4].physics.sampleRotation()), degree,
                       1e-5);
        viewer.trigger("copyMatrix");
        QVERIFY((parseRotation(QGuiApplication::clipboard()->text()) * Vector3::UnitX()).isApprox(Vector3::UnitY()));
        for (size_t i = ways.size(); i-- > 0;) {
            viewer.trigger("undo");
            QVERIFY2(viewer.scene() == scenes[i], qPrintable(QString::number(i)));
        }
        viewer.trigger("redo");
        QVERIFY(viewer.scene() == scenes[1]);
    }

    void aMeasuredImageLiesBesideOrUnder()
    {
        Viewer viewer;
        viewer.settled();
        hdf5::Node::create(scratchPath("run.h5")).array("data", render(viewer.scene()).data, {160, 200});
        QVERIFY(viewer.drop(scratchPath("run.h5")));
        const QImage beside = viewer.settled();
        const QRect left = viewer.pattern().place().toRect().adjusted(2, 30, -2, -2); // below the caption
        const int pitch = int(viewer.pattern().pane().width()) + viewer.pattern().fontMetrics().height() / 2;
        QCOMPARE_LT(misplacedShare(grayValues(beside.copy(left)), grayValues(beside.copy(left.translated(pitch, 0)))),
                    0.01); // ties at the edges of pixels fall either way
        const Curve radial = viewer.curve(radialSubject);
        COMPARE_WITHIN(radial.traces.at(1).y[40], radial.traces[0].y[40], 1e-5);
        viewer.choose("measured.place/choice", "one over the other");
        QCOMPARE(viewer.pattern().pane().width(), viewer.pattern().width());
        const QImage under = viewer.settled();
        viewer.click("measured.file/clear");
        QVERIFY(viewer.settled() != under);

        viewer.document().edit([](Scene& scene) { scene.physics.detector.pixels = {64, 64}; });
        QVERIFY(viewer.drop(scratchPath("run.h5")));
        QCOMPARE(viewer.scene().physics.detector.pixels, (std::array{200, 160}));
        VERIFY_CONTAINS(viewer.notice("warning"), "does not say how it was taken");
    }

    void theNextWindowHasTheFilesAndTheLayout()
    {
        const QString path = saveScene(smallScene());
        {
            Viewer viewer;
            viewer.resume();
            QVERIFY(viewer.drop(path));
            viewer.findChild<QDockWidget*>("ewald")->close();
            viewer.close();
        }
        Viewer viewer;
        viewer.resume();
        QVERIFY(viewer.findChild<QDockWidget*>("ewald")->isHidden() &&
                !viewer.findChild<QDockWidget*>("sample")->isHidden());
        QCOMPARE(viewer.notice("offer"), "");
        QVERIFY(viewer.awaitJob([&] { viewer.findChild<QMenu*>("recent")->actions().front()->trigger(); }));
        QCOMPARE(viewer.document().path(), path);
    }

    void aCrashLosesNothing()
    {
        QProcess program;
        program.start(programPath(), {saveScene(smallScene())});
        const QDir folder(qEnvironmentVariable("XDG_DATA_HOME") + "/fringelight/recovery");
        QTRY_VERIFY_WITH_TIMEOUT(!QDir(folder.path()).entryList({"*.lock"}).isEmpty(), patienceMs);
        const QString copy = folder.filePath(QDir(folder.path()).entryList({"*.lock"}).front().chopped(5));
        QString written;
        {
            Viewer viewer; // makes the copy that the program would have made after such an edit
            viewer.resume();
            viewer.type("beam.bandwidth/box", "0.0123");
            QTRY_VERIFY_WITH_TIMEOUT(!QDir(folder.path()).entryList({"*.toml"}).isEmpty(), patienceMs);
            written = toText(readBytes(folder.filePath(QDir(folder.path()).entryList({"*.toml"}).front())));
        }
        QVERIFY(QDir(folder.path()).entryList({"*.toml"}).isEmpty());
        program.kill();
        program.waitForFinished();
        PendingFile orphan(copy);
        orphan.write(written.toUtf8());
        orphan.commit();

        Viewer viewer;
        viewer.resume();
        Viewer second;
        second.resume();
        QCOMPARE(second.notice("offer"), "");
        QVERIFY(viewer.awaitJob([&] { viewer.click("offer/accept"); }));
        QCOMPARE(viewer.scene().physics.beam.bandwidth, 0.0123);
    }
};

const bool enrolledExplorer = enroll<TestExplorer>("explorer");

} // namespace

} // namespace fringelight

#include "test_explorer.moc"
