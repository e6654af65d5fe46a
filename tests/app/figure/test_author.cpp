#include "app/figure/movie.h"
#include "app/figure/patternfigure.h"
#include "engine/pipeline/opening.h"
#include "tests/app/program.h"
#include "tests/app/viewer.h"

#include <QClipboard>
#include <QSvgRenderer>
#include <QXmlStreamReader>

namespace fringelight {
namespace {

QStringList svgTexts(const QString& path)
{
    QStringList texts;
    for (QXmlStreamReader reader(readBytes(path)); !reader.atEnd();)
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
            texts << reader.readElementText().trimmed();
    return texts;
}

Scene figureScene()
{
    Scene scene = smallScene();
    scene.physics.detector = {.pixels = {100, 80}, .pixelMm = {0.5, 0.5}, .distanceMm = 100.0};
    scene.look.figure = {.widthMm = 100.0, .dpi = 254.0};
    return scene;
}

class TestAuthor : public QObject {
    Q_OBJECT

private slots:
    void fromTheScreenToTheJournal()
    {
        Viewer viewer;
        viewer.settled();
        viewer.trigger("overlay.rings");
        viewer.trigger("overlay.labels");
        viewer.pattern().zoomBy(2.0);
        viewer.trigger("exportFigure");
        QCOMPARE(viewer.scene().look.figure.crop, viewer.pattern().seenPart());
        viewer.type("figure.width_mm/box", "127");
        viewer.type("figure.dpi/box", "200");
        viewer.choose("figure.axes/choice", "degrees");
        viewer.click("figure.scale_bar/flag");
        QTRY_VERIFY_WITH_TIMEOUT(viewer.label("figure/facts").contains("1000 ×"), patienceMs);
        const QImage preview = viewer.findChild<QLabel*>("figure/preview")->pixmap().toImage();

        viewer.click("figure/copy");
        const QImage copied = QGuiApplication::clipboard()->image();
        QVERIFY(viewer.answerWith(scratchPath("figure.png"), [&] { viewer.click("figure/save"); }));
        const QImage saved(scratchPath("figure.png"));
        QCOMPARE(saved.dotsPerMeterX(), 7874);
        QCOMPARE(saved.width(), 1000);
        QVERIFY(copied.convertToFormat(saved.format()) == saved);
        const auto thumbnail = [](const QImage& image) { return grayValues(image, {60, 60}); };
        QCOMPARE_LT(misplacedShare(thumbnail(preview), thumbnail(saved)), 0.03);

        // The PNG carries its scene, from which the command makes the same figure without a display.
        const Outcome outcome = run({"render", scratchPath("figure.png"), "-o", scratchPath("again.png")});
        QCOMPARE(outcome.status, 0);
        QCOMPARE_LT(misplacedShare(thumbnail(QImage(scratchPath("again.png"))), thumbnail(saved)), 0.002);

        viewer.trigger("copyMethods");
        QTRY_VERIFY(QGuiApplication::clipboard()->text().contains("5 × 8 × 11 unit cells"));
    }

    void vectorFilesHaveTheirSizeAndRealText()
    {
        Scene scene = figureScene();
        scene.look.overlay.rings = true;
        scene.look.figure.axes = AxisUnit::Reciprocal;
        QCOMPARE(run({"render", saveScene(scene), "-o", scratchPath("a.svg"), "-o", scratchPath("a.pdf")}).status, 0);
        VERIFY_CONTAINS(toText(readBytes(scratchPath("a.svg"))), "width=\"100mm\"");
        QVERIFY(QSvgRenderer(scratchPath("a.svg")).isValid());
        for (const QString text : {"horizontal 1/|d|(Å|−1", "vertical 1/|d", "photons per pixel", "−0.1", " Å"})
            VERIFY_CONTAINS(svgTexts(scratchPath("a.svg")).join('|'), text);
        const QString pdf = QString::fromLatin1(readBytes(scratchPath("a.pdf")));
        QVERIFY(pdf.contains("/MediaBox [0 0 283") && pdf.contains("/FontDescriptor") && !pdf.contains("DCTDecode"));
    }

    void ticksAreWhereTheirValuesAre_data()
    {
        QTest::addColumn<AxisUnit>("unit");
        QTest::addColumn<QString>("tick");
        QTest::addColumn<double>("pixel");
        QTest::newRow("pixels") << AxisUnit::Pixels << "80" << 80.0;
        QTest::newRow("mm") << AxisUnit::Millimeters << "20" << 90.0;
        QTest::newRow("degrees") << AxisUnit::Degrees << "10" << 50.0 + 200.0 * std::tan(10.0 * degree);
        QTest::newRow("reciprocal") << AxisUnit::Reciprocal << "0.1"
                                    << 50.0 + 200.0 * std::tan(2.0 * std::asin(0.05 * evAngstrom / 9000.0));
    }

    void ticksAreWhereTheirValuesAre()
    {
        QFETCH(const AxisUnit, unit);
        QFETCH(const QString, tick);
        QFETCH(const double, pixel);
        Scene scene = figureScene();
        scene.look.figure.axes = unit;
        const Findings findings = studied(scene);
        COMPARE_WITHIN(100.0 * PatternFigure(findings, scene, {}, PatternFigure::Setting::Alone)
                                   .axes(unit)
                                   .first.placeOf(tick.toDouble()),
                       pixel, 1e-5);
    }

    void everySubjectExports()
    {
        Scene scene = figureScene();
        scene.look.overlay = {.spot = {{1, 2, 0}}, .cut = {{0.1, 0.2, 0.9, 0.7}}};
        const QMap<QString, QString> shown{{"sample", "beam"},
                                           {"ewald", "120"},
                                           {"cut", "along the line"},
                                           {"radial", "|q|"},
                                           {"cell", "a"},
                                           {"construction", "k|′"},
                                           {"reciprocal_plane", "hk|0"},
                                           {"stereogram", "100"},
                                           {"reflections", "mult."},
                                           {"diffractogram", "intensity"},
                                           {"rocking", "Bragg"}};
        for (const auto& [subject, text] : shown.toStdMap()) {
            QCOMPARE(run({"render", saveScene(scene), "--set", "figure.subject=" + subject, "-o", scratchPath("b.svg")})
                         .status,
                     0);
            VERIFY_CONTAINS(svgTexts(scratchPath("b.svg")).join('|'), text);
        }
        for (const auto& [setting, name, said] : {std::tuple{"figure.subject=cut", "c.png", "overlay.cut"},
                                                  {"figure.dpi=300", "c.csv", "curve"},
                                                  {"figure.font_pt=150", "c.pdf", "no room"},
                                                  {"figure.dpi=300", "c.mp4", "series"}}) {
            const Outcome outcome =
                run({"render", saveScene(figureScene()), "--set", setting, "-o", scratchPath(name)});
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.messages, said);
            QVERIFY(!QFile::exists(scratchPath(name)));
        }
    }

    void aRawPngHoldsThePhotons()
    {
        Scene scene = figureScene();
        scene.look.figure.raw = true;
        QCOMPARE(run({"render", saveScene(scene), "-o", scratchPath("raw.png")}).status, 0);
        const QImage image(scratchPath("raw.png"));
        const Rendered truth = render(scene);
        const double step = image.text("PhotonsPerStep").toDouble();
        QCOMPARE(image.format(), QImage::Format_Grayscale16);
        for (int y = 0; y < 80; ++y)
            for (int x = 0; x < 100; ++x)
                QCOMPARE_LE(std::abs(reinterpret_cast<const quint16*>(image.scanLine(y))[x] * step - truth.at(x, y)),
                            0.51 * step);
    }

    void aSweepBecomesNumberedPicturesOrAMovie()
    {
        Viewer viewer;
        viewer.trigger("exportFigure");
        viewer.choose("figure/format", "Numbered PNGs of a sweep");
        viewer.type("figure.dpi/box", "96");
        viewer.type("series.frames/box", "3");
        viewer.choose("series.sweep/choice", "Beam: Energy");
        viewer.type("series.sweep_range/box1", "12000");
        viewer.settled();
        QTRY_VERIFY(viewer.findChild<QAbstractButton*>("figure/save")->isEnabled());
        QVERIFY(viewer.answerWith(scratchPath("sweep/e.png"), [&] { viewer.click("figure/save"); }));
        QCOMPARE(QDir(scratchPath("sweep")).entryList(QDir::Files | QDir::Hidden),
                 (QStringList{"e-0000.png", "e-0001.png", "e-0002.png"}));
        QCOMPARE(loadScene(scratchPath("sweep/e-0002.png")).scene.look.view.frame, 2);
        QVERIFY(QImage(scratchPath("sweep/e-0000.png")) != QImage(scratchPath("sweep/e-0001.png")));

        const QString scene = saveScene(viewer.scene());
        VERIFY_CONTAINS(run({"render", scene, "-o", scratchPath("none.mp4")}, {{"PATH", "/nonexistent"}}).messages,
                        "needs ffmpeg");
        if (!Movie::isPossible())
            QSKIP("ffmpeg is not installed");
        for (const QString name : {"-y 'a:b.mp4", "a.gif", "a.webm"}) {
            QCOMPARE(run({"render", scene, "-o", scratchPath(name)}).status, 0);
            QProcess probe;
            probe.start("ffprobe",
                        {"-count_frames", "-show_entries", "stream=nb_read_frames", "file:" + scratchPath(name)});
            probe.waitForFinished();
            VERIFY_CONTAINS(probe.readAllStandardOutput(), "nb_read_frames=3");
        }
    }
};

const bool enrolledAuthor = enroll<TestAuthor>("author");

} // namespace

} // namespace fringelight

#include "test_author.moc"
