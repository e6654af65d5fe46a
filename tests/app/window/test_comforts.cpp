// What keeps work from being lost, and a newcomer from being stuck.
#include "app/window/manual.h"
#include "engine/samples/aperture/settings.h"
#include "tests/app/lessons.h"
#include "tests/app/screen.h"

#include <QDir>

namespace fringelight {
namespace {

class TestComforts : public QObject {
    Q_OBJECT

private slots:
    void unsavedWorkIsAskedAbout()
    {
        Viewer viewer;
        viewer.type("detector.distance_mm/box", "150");
        QVERIFY(viewer.replyWith(QMessageBox::Cancel, [&] { viewer.close(); }) && viewer.isVisible());
        QVERIFY(viewer.replyWith(QMessageBox::Discard, [&] { viewer.trigger("new"); }));
        QVERIFY(viewer.scene() == newScene());
        QVERIFY(!viewer.replyWith(QMessageBox::Cancel, [&] { viewer.close(); }) && !viewer.isVisible());
    }

    void onesOwnAtomsAreNotLeftInSilence()
    {
        Viewer viewer;
        viewer.trigger("new");
        viewer.click("crystal.atoms/add");
        QVERIFY(viewer.replyWith(QMessageBox::Cancel, [&] { viewer.trigger("nextLesson"); }));
        viewer.document().edit([](Scene& scene) { scene.look.lesson.text = "Mine."; });
        QVERIFY(!viewer.findChild<QWidget*>("lesson/again")->isVisible()); // which would erase it
        QVERIFY(viewer.replyWith(QMessageBox::Discard, [&] { viewer.trigger("nextLesson"); }));
        viewer.trigger("pin");
        QVERIFY(!viewer.replyWith(QMessageBox::Cancel, [&] { viewer.trigger("nextLesson"); }));
    }

    void aLongComputationCanBeStopped()
    {
        Viewer viewer;
        viewer.settled();
        viewer.document().edit([](Scene& scene) { scene.physics.sampling.subpixels = 4096; });
        QTRY_VERIFY_WITH_TIMEOUT(viewer.findChild<QWidget*>("stop")->isVisible(), patienceMs);
        viewer.click("stop");
        QTRY_VERIFY_WITH_TIMEOUT(viewer.status().contains("stopped"), patienceMs);
        viewer.click("resume");
        QTRY_VERIFY_WITH_TIMEOUT(viewer.status().contains("computing"), patienceMs);
        viewer.trigger("undo");
        QCOMPARE(disagreement(viewer), 0.0);
    }

    void aPictureOfAnEarlierSceneIsDimmed()
    {
        Viewer viewer;
        const double brightest = std::ranges::max(grayValues(viewer.settled()));
        viewer.document().edit([](Scene& scene) { scene.physics.orientation.diffracting = {900, 0, 0}; });
        QTRY_VERIFY(viewer.results().isStale() &&
                    std::ranges::max(grayValues(viewer.pattern().screenshot())) < 0.6 * brightest);
        QVERIFY(viewer.notice("problem").startsWith("Diffracting: "));
        viewer.trigger("undo");
        QCOMPARE(std::ranges::max(grayValues(viewer.settled())), brightest);
    }

    void screenAndExportAgreeInTrueColorAndInverted()
    {
        Viewer viewer;
        viewer.document().edit([](Scene& scene) { scene = with(scene, {"view.invert=true", "view.flip=both"}); });
        QCOMPARE(disagreement(viewer), 0.0);
        viewer.document().replace(coarsened(lesson("grating"), 4), {});
        QCOMPARE_LT(disagreement(viewer), 0.01);
    }

    void theWindowIsLightOrDark()
    {
        Viewer viewer;
        for (const auto& [theme, isDark] : {std::pair{"theme/dark", true}, {"theme/light", false}}) {
            viewer.trigger(theme);
            QTest::qWait(1);
            viewer.settled();
            QCOMPARE(viewer.findChild<QWidget*>("sample/view")->grab().toImage().pixelColor(1, 1).lightness() < 128,
                     isDark);
        }
        viewer.trigger("theme/system");
    }

    void theManualOpensAtAnyControl()
    {
        Viewer viewer;
        ManualWindow manual(&viewer);
        const auto* page = manual.findChild<QTextBrowser*>();
        for (const QString key : {"beam.bandwidth", "crystal.atoms", "aperture.repeat", "exposure.seed"}) {
            manual.explain(viewer.findChild<Control*>(key)->findChild<QWidget*>());
            QCOMPARE(page->extraSelections().value(0).cursor.selectedText(), key);
        }
    }

    void everyLinkInTheManualLeadsSomewhere()
    {
        const auto textOfPage = [](const QString& name) {
            QFile file(":/docs/" + name);
            return file.open(QIODevice::ReadOnly) ? toText(file.readAll()) : QString();
        };
        for (const QString& name : QDir(":/docs").entryList({"*.md"})) {
            QVERIFY2(name == "README.md" || textOfPage("README.md").contains('(' + name + ')'), qPrintable(name));
            for (const QRegularExpressionMatch& link :
                 QRegularExpression(R"(\]\((?!http)([^)#\s]*)#?([^)\s]*)\))").globalMatch(textOfPage(name))) {
                const QString target = link.captured(1).isEmpty() ? name : link.captured(1);
                const QString headings =
                    textOfPage(target).toLower().remove(QRegularExpression(R"([^\w\n #-])")).replace(' ', '-');
                QVERIFY2(QFile::exists(":/docs/" + target) &&
                             (link.captured(2).isEmpty() || headings.contains("#-" + link.captured(2) + '\n')),
                         qPrintable(name + ": " + link.captured()));
            }
        }
    }
};

const bool enrolledComforts = enroll<TestComforts>("comforts");

} // namespace
} // namespace fringelight

#include "test_comforts.moc"
