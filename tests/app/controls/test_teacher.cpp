#include "engine/io/examples.h"
#include "engine/pipeline/opening.h"
#include "engine/scene/series.h"
#include "engine/studies/alignment.h"
#include "engine/studies/spots.h"
#include "tests/app/lessons.h"
#include "tests/app/viewer.h"

#include <QPlainTextEdit>

namespace fringelight {
namespace {

/// The share of the lit pixels that differ by more than sampling to a lesson's tolerance could explain.
double changedPixels(const Picture& one, const Picture& other)
{
    const auto differ = [](float a, float b) { return std::abs(a - b) > 0.1F * std::max(std::abs(a), std::abs(b)); };
    return std::inner_product(one.values.begin(), one.values.end(), other.values.begin(), 0.0, std::plus(), differ) /
           double(std::ssize(one.values) - std::ranges::count(one.values, 0.0F));
}

class TestTeacher : public QObject {
    Q_OBJECT

private slots:
    void everyLessonOpensAndItsSlidersMatter()
    {
        Viewer viewer;
        QCOMPARE_GE(lessons().size(), size_t(8));
        for (const Scene& scene : lessons()) {
            QVERIFY2(viewer.openLesson(scene.look.title), qPrintable(scene.look.title));
            QCOMPARE(viewer.label("lesson/text"), scene.look.lesson.text);
            QCOMPARE(viewer.notice("warning"), "");
            QVERIFY(!scene.look.lesson.text.isEmpty() && !scene.look.lesson.task.isEmpty());
            VERIFY_CONTAINS(viewer.label("lesson/try"), scene.look.lesson.task);
            viewer.document().amend(miniature(scene));
            for (const auto& [name, key] : {std::pair{"lesson/slider1", scene.look.lesson.slider},
                                            {"lesson/slider2", scene.look.lesson.secondSlider}}) {
                if (key.isEmpty() && !scene.look.lesson.slider.isEmpty())
                    continue;
                const QByteArray where = (scene.look.title + ": " + name).toUtf8();
                auto* slider = viewer.findChild<QSlider*>(name);
                QVERIFY2(slider != nullptr && slider->isVisible() && slider->isEnabled(), where);
                const QImage before = viewer.settled();
                QVERIFY2(!before.isNull(), where);
                const Picture picture = *viewer.results().picture();
                const std::optional<double> value = sweptPart(key).get(viewer.scene());

                slider->setValue(slider->value() + (slider->value() > 1800 ? -500 : 500));

                QVERIFY2(sweptPart(key).get(viewer.scene()) != value, where);
                QVERIFY2(viewer.settled() != before, where);
                QCOMPARE(viewer.notice("problem"), "");
                QVERIFY2(changedPixels(picture, *viewer.results().picture()) > 0.1, where);
            }
            viewer.click("lesson/again");
            QTRY_VERIFY(viewer.scene() == scene);
        }
    }

    void nCellsGiveTwoFewerFringes()
    {
        for (const int cells : {2, 3, 6, 16})
            QCOMPARE(int(maxima(plotted(slid(lesson("fringes"), cells), cutSubject).traces[0].y).size()), cells - 2);
    }

    void theSpotLightsAtBraggsAngle()
    {
        for (const double wavelength : {0.8, 1.6}) {
            const double theta = std::asin(wavelength / (2.0 * 2.8201)) / degree;
            const auto at = [&](double angle) {
                return photonsAt(studied(slid(coarsened(lesson("Bragg"), 4), -angle, wavelength)), {0, 2, 0});
            };
            QCOMPARE_GT(at(theta), 1.5 * std::max(at(theta - 1.5), at(theta + 1.5)));
        }
    }

    void aWideBandLightsHundredsOfSpots()
    {
        // The spots are predicted, not read from the picture, so one sample a pixel will do.
        const Scene scene =
            with(lesson("Laue"), {"sampling.mode=fixed", "sampling.subpixels=1", "sampling.wavelengths=1"});
        const auto spots = [&](double bandwidth) {
            const Findings findings = studied(slid(scene, bandwidth), {ewaldSubject});
            return landedSpots(*findings.frame.experiment->detector, found<Excitations>(findings, excitedSubject))
                .size();
        };
        QCOMPARE_GT(spots(0.8), std::max<size_t>(200, 8 * spots(0.0)));
    }

    void siliconHasTheAbsencesOfDiamond()
    {
        const Findings findings = studied(lesson("absences"));
        forEachIndex({-3, 0, -4}, {3, 0, 4}, [&](Miller hkl) {
            hkl[1] = -hkl[0];
            const bool allowed = (hkl[0] - hkl[2]) % 2 == 0 && (hkl[2] % 2 != 0 || hkl.sum() % 4 == 0);
            if (!hkl.isZero())
                QCOMPARE(photonsAt(findings, hkl) > 0.01 * photonsAt(findings, {2, -2, 0}), allowed);
        });
    }

    void aThinnerCrystalHasWiderSpotsAndABallNoRods()
    {
        const auto width = [](int cells) {
            Scene scene = slid(coarsened(lesson("Shape"), 2), cells);
            scene.look.overlay.cut = {1.0 / 3.0, 0.5, 2.0 / 3.0, 0.5};
            const std::vector<double> y = plotted(scene, cutSubject).traces[0].y;
            return total(y) / std::ranges::max(y);
        };
        COMPARE_WITHIN(width(5), 4.0 * width(20), 0.03);
        const auto rodOverDiagonal = [](CrystalShape shape) {
            Scene scene = slid(coarsened(lesson("Shape"), 4), 20, 20);
            crystalIn(scene).shape = shape;
            const auto along = [&](double x, double y) {
                scene.look.overlay.cut = {0.5 + 0.06 * x, 0.5 + 0.06 * y, 0.5 + 0.12 * x, 0.5 + 0.12 * y};
                const std::vector<double> values = plotted(scene, cutSubject).traces[0].y;
                return total(values) / double(values.size());
            };
            return along(1.0, 0.0) / along(std::sqrt(0.5), std::sqrt(0.5));
        };
        QCOMPARE_GT(rodOverDiagonal(CrystalShape::Box), 10.0 * rodOverDiagonal(CrystalShape::Ellipsoid));
    }

    void aPowdersRingsAreWhereTheCrystalsSpotsWere()
    {
        Scene scene = slid(lesson("powder"), 0.0, 20);
        for (const bool powder : {false, true}) {
            crystalIn(scene).powder = powder;
            const Curve curve = plotted(scene, radialSubject);
            const std::vector<double>& y = curve.traces[0].y;
            const auto strongest = std::ranges::max(maxima(y), {}, [&](size_t i) { return y[i]; });
            COMPARE_WITHIN(1.0 / curve.x[strongest], 2.8201, 0.01);
        }
    }

    void aCoarseGridMisplacesWhatAFineOneGetsRight()
    {
        const Scene scene = slid(lesson("Aliasing"), 130);
        const Image truth = render(automatic(scene)).data;
        QCOMPARE_GT(misplacedShare(render(slid(scene, 130, 1)).data, truth), 0.5);
        QCOMPARE_LT(misplacedShare(render(slid(scene, 130, 8)).data, truth), 0.03);
    }

    void aCountsVarianceIsItsMean()
    {
        Scene scene = lesson("noise");
        const Image counts = render(scene).data;
        scene.exposure.noise = false;
        const Image expected = render(scene).data;
        Image squares;
        for (size_t i = 0; i < counts.size(); ++i)
            if (expected[i] > 1.0)
                squares.push_back(std::pow(counts[i] - expected[i], 2) / expected[i]);
        QCOMPARE_GT(squares.size(), size_t(3000));
        COMPARE_WITHIN(total(squares) / double(squares.size()), 1.0, 0.06);
    }

    void fiveMinutesWithAProjector()
    {
        Viewer viewer;
        QVERIFY(viewer.openLesson("fringes"));
        viewer.document().amend(miniature(viewer.scene()));
        const auto dock = [&](const QString& name) { return viewer.findChild<QDockWidget*>(name)->isVisible(); };
        QVERIFY(dock("plot") && !dock("sample"));
        const int smallType = viewer.findChild<QLabel*>("lesson/text")->fontMetrics().height();
        viewer.trigger("present");
        QVERIFY(viewer.isFullScreen() && !viewer.findChild<QWidget*>("beam.bandwidth")->isVisible());
        QCOMPARE_GT(viewer.findChild<QLabel*>("lesson/text")->fontMetrics().height(), smallType * 5 / 4);

        // The pinned picture stays while the live one plays, and both follow the brighter one's scale.
        viewer.settled();
        viewer.trigger("pin");
        const Transfer before = viewer.pattern().transfer();
        const auto inPin = [&] {
            const Viewport viewport = viewer.pattern().viewportAt({});
            return viewer.pattern().readoutAt(viewport.toPaper(Vector2(125.5, 50.5)));
        };
        const QString pinned = inPin();
        VERIFY_CONTAINS(pinned, "photons");
        viewer.click("lesson/play1");
        QTRY_VERIFY_WITH_TIMEOUT(crystalIn(viewer.scene()).cells[0] >= 9, patienceMs);
        viewer.click("lesson/play1");
        viewer.settled();
        QCOMPARE(inPin(), pinned);
        QCOMPARE_GT(viewer.pattern().transfer().high, before.high);
        QCOMPARE_LE(viewer.pattern().transfer().low, before.low);
        viewer.trigger("undo");
        QCOMPARE(crystalIn(viewer.scene()).cells[0], 6);

        QTest::keyClick(&viewer, Qt::Key_Escape);
        QVERIFY(!viewer.isFullScreen());
        viewer.document().replace(smallScene(), {});
        QVERIFY(dock("plot") && dock("sample") && dock("ewald"));
        QCOMPARE(viewer.pinned().beside(), std::nullopt);
    }

    void theLessonOnAbsencesOutlivesItsOwnTask()
    {
        Viewer viewer;
        QVERIFY(viewer.openLesson("absences"));
        viewer.document().amend(miniature(viewer.scene()));
        Scene expected = viewer.scene();
        crystalIn(expected).structure = "builtin:zinc-blende";
        const QList<QAction*> builtins = viewer.findChild<LessonCard*>()->findChild<QMenu*>()->actions();
        QVERIFY(viewer.awaitJob([&] { (*std::ranges::find(builtins, "Zinc blende", &QAction::text))->trigger(); }));
        QVERIFY(viewer.scene() == expected);
        QCOMPARE(viewer.curve(reflectionsSubject).traces[6].y[1], 6.0); // 200, which silicon lacks
    }

    void anAtomAtTheCenterPutsOutOddSums()
    {
        for (const double x : {0.2, 0.5}) {
            const Findings findings = studied(slid(coarsened(lesson("position"), 2), x));
            const double ratio = photonsAt(findings, {1, 0, 0}) / photonsAt(findings, {0, 2, 0});
            QVERIFY(x == 0.5 ? ratio < 0.02 : ratio > 0.5);
        }
    }

    void heatWeakensLinesByDebyeAndWaller()
    {
        const Curve cold = plotted(slid(coarsened(lesson("Temperature"), 20), 0.0), reflectionsSubject);
        const Curve hot = plotted(slid(coarsened(lesson("Temperature"), 20), 3.0), reflectionsSubject);
        for (size_t row = 0; row < 6; ++row)
            COMPARE_WITHIN(hot.traces[4].y[row] / cold.traces[4].y[row],
                           std::exp(-3.0 / std::pow(2.0 * cold.traces[2].y[row], 2)), 1e-4);
    }

    void aSpacingOfThreeWidthsLosesEachThirdFringe()
    {
        const Scene scene = slid(lesson("two slits"), 20.0, 60.0);
        const auto order = [picture = studied(scene).picture](int m) {
            return picture->at({300.0 + m * 0.633 / 60.0 * 4000.0, 300.0});
        };
        QCOMPARE_LT(order(3), 0.01 * order(4));
    }

    void aTeacherWritesALesson()
    {
        Viewer viewer;
        viewer.click("lesson/more");
        viewer.findChild<QPlainTextEdit*>("lesson.text/text")->setPlainText("<b>Two</b> \"lines\"\nof text");
        viewer.choose("lesson.slider/choice", "Detector: Distance");
        QVERIFY(viewer.answerWith(scratchPath("mine.toml"), [&] { viewer.trigger("save"); }));
        Viewer pupil;
        QVERIFY(pupil.drop(scratchPath("mine.toml")));
        QCOMPARE(pupil.label("lesson/text"), "<b>Two</b> \"lines\"\nof text");
        pupil.type("lesson/box1", "250");
        QCOMPARE(pupil.scene().physics.detector.distanceMm, 250.0);
    }
};

const bool enrolledTeacher = enroll<TestTeacher>("teacher");

} // namespace

} // namespace fringelight

#include "test_teacher.moc"
