// A class on structure factors, prepared through the window alone.
#include "app/views/viewdock.h"
#include "engine/io/formats.h"
#include "engine/samples/aperture/settings.h"
#include "tests/app/lessons.h"
#include "tests/app/viewer.h"

#include <QHeaderView>
#include <QTableWidget>

namespace fringelight {
namespace {

void startOnCsCl(Viewer& viewer)
{
    viewer.document().replace(
        coarsened(with(newScene(), {"crystal.structure=builtin:cscl", "crystal.cell=[4,4,4,90,90,90]"}), 8), {});
    viewer.settled();
    viewer.click("crystal.atoms/edit");
}

QStringList listedIndices(Viewer& viewer, int count)
{
    viewer.settled();
    QStringList rows;
    for (int row = 0; row < count; ++row)
        rows << viewer.findChild<QTableView*>("reflections")->model()->index(row, 0).data().toString();
    return rows;
}

class TestEditor : public QObject {
    Q_OBJECT

private slots:
    void atomsAreChangedAndTheReflectionsFollow()
    {
        Viewer viewer;
        startOnCsCl(viewer);
        QCOMPARE(crystalIn(viewer.scene()).spaceGroup, "P m -3 m");
        QCOMPARE(viewer.sideDocks().docks()[0]->subject(), cellSubject);
        viewer.choose("plot/choice", "Table of reflections");
        QCOMPARE(listedIndices(viewer, 3), (QStringList{"100", "110", "111"}));

        auto* atoms = viewer.findChild<QTableWidget*>("crystal.atoms/table");
        atoms->item(1, 0)->setText("cs");
        atoms->item(1, 5)->setText("9/5");
        QCOMPARE(listedIndices(viewer, 3), (QStringList{"110", "200", "211"})); // it is body-centred now
        atoms->item(1, 0)->setText("Xx");
        VERIFY_CONTAINS(viewer.notice("problem"), "no element");
        QCOMPARE(atoms->item(1, 0)->text(), "Cs");

        viewer.click("crystal.atoms/remove");
        auto* group = viewer.findChild<QLineEdit*>("crystal.space_group/text");
        group->selectAll();
        QTest::keyClicks(group, "225");
        QTest::keyClick(group, Qt::Key_Return);
        QCOMPARE(listedIndices(viewer, 3), (QStringList{"111", "200", "220"}));
        viewer.type("crystal.cell/box1", "0.5 nm");
        QCOMPARE(crystalIn(viewer.scene()).cell, (Cell{5, 5, 5, 90, 90, 90}));
        viewer.click("crystal.atoms/spellOut");
        viewer.click("crystal.atoms/add");
        QCOMPARE(crystalIn(viewer.scene()).atoms.size(), size_t(5));

        QVERIFY(viewer.answerWith(scratchPath("mine.cif"), [&] { viewer.trigger("exportCif"); }));
        QCOMPARE(formula(readStructure(scratchPath("mine.cif"))), "Cs5");
    }

    void aNewAtomGetsASiteOfItsOwn()
    {
        Viewer viewer;
        startOnCsCl(viewer);
        viewer.document().edit(
            [](Scene& scene) { parameter("crystal.space_group").assign(scene, QStringLiteral("I m -3 m")); });
        viewer.settled();
        VERIFY_CONTAINS(viewer.notice("warning"), "Atoms 1 and 2 lie on one site");
        viewer.click("crystal.atoms/remove");
        viewer.click("crystal.atoms/add");
        viewer.settled();
        QCOMPARE(viewer.notice("warning"), "");
        Vector3 added = positionOf(crystalIn(viewer.scene()).atoms[1]);
        std::ranges::sort(added);
        QCOMPARE(added, Vector3(0.0, 0.25, 0.5)); // the tetrahedral hole
    }

    void aDraggedAtomFollowsTheHand()
    {
        Viewer viewer;
        startOnCsCl(viewer);
        viewer.document().edit([](Scene& scene) { scene.look.view.cameraDeg = {90.0, 0.0}; }); // along the beam
        viewer.settled();
        QWidget& cell = *viewer.findChild<QWidget*>("sample/view");
        const QPointF middle = QRectF(cell.rect()).center();
        viewer.dragIn(cell, middle, middle - QPointF(0.0, 20.0));
        const AtomSite moved = crystalIn(viewer.scene()).atoms[1];
        QVERIFY(moved[1] == 0.5 && moved[2] > 0.55 && moved[3] == 0.5);
        viewer.trigger("undo");
        QCOMPARE(crystalIn(viewer.scene()).atoms[1][2], 0.5);
    }

    void theTableSortsAndIsLinkedToThePickedSpot()
    {
        Viewer viewer;
        startOnCsCl(viewer);
        viewer.choose("plot/choice", "Table of reflections");
        viewer.document().edit([](Scene& scene) { scene.look.overlay.spot = {0, -2, 0}; });
        viewer.settled();
        auto* table = viewer.findChild<QTableView*>("reflections");
        QCOMPARE(table->selectionModel()->selectedRows().value(0).data(), "200");
        table->sortByColumn(6, Qt::DescendingOrder);
        QCOMPARE(listedIndices(viewer, 1).front(), "110");
        table->scrollToTop();
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(0, 2)).center());
        QCOMPARE(viewer.scene().look.overlay.spot, (std::array{1, 1, 0}));
    }

    void aMaskIsDrawnOrDropped()
    {
        Viewer viewer;
        viewer.document().replace(coarsened(exampleOf(ApertureSettings::kind()), 10), {});
        viewer.settled();
        viewer.click("aperture.drawing/begin");
        const QImage before = viewer.settled();
        QWidget& pad = *viewer.findChild<QWidget*>("aperture.drawing/pad");
        const QPointF middle = QRectF(pad.rect()).center();
        viewer.dragIn(pad, middle, middle + QPointF(60.0, 40.0));
        QVERIFY(viewer.settled() != before);

        QImage letter(20, 20, QImage::Format_RGB32);
        letter.fill(Qt::white);
        letter.setPixel(9, 9, 0xff000000);
        QVERIFY(letter.save(scratchPath("ink.png")));
        QVERIFY(viewer.replyWith(QMessageBox::Discard, [&] { viewer.drop(scratchPath("ink.png")); }));
        QVERIFY(viewer.scene().physics.sample.as<ApertureSettings>().negative && viewer.showsScene());
    }

    void aBoxTakesAnyUnitOfItsKind()
    {
        Viewer viewer;
        for (const auto& [key, text, value] :
             {std::tuple<QString, QString, double>{"beam.energy_ev", "12.4 keV", 12400.0},
              {"detector.distance_mm", "0,2m", 200.0},
              {"exposure.water_um", "50 nm", 0.05},
              {"beam.wavelength_angstrom", "71 pm", 0.71},
              {"beam.bandwidth", "2%", 0.02},
              {"beam.divergence_mrad", "300 urad", 0.3},
              {"detector.distance_mm", "3 eV", 200.0}}) {
            viewer.type(key + "/box", text);
            QCOMPARE(parameter(key).field.get(viewer.scene()), Value(Numbers{value}));
        }
    }

    void shortcutsWorkAfterANumberIsTyped()
    {
        Viewer viewer;
        viewer.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&viewer));
        auto* box = viewer.findChild<QDoubleSpinBox*>("detector.distance_mm/box");
        box->setFocus();
        viewer.type("detector.distance_mm/box", "250");
        QTest::keyClick(viewer.windowHandle(), Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(viewer.scene().physics.detector.distanceMm, 100.0);
        QTest::keyClick(viewer.windowHandle(), Qt::Key_E, Qt::ControlModifier);
        QVERIFY(viewer.findChild<QDialog*>("figureDialog") != nullptr);
    }

    void aSearchFindsFoldedSettings()
    {
        Viewer viewer;
        const auto isShown = [&](const QString& key) { return viewer.findChild<Control*>(key)->isVisible(); };
        QTest::keyClicks(viewer.findChild<QLineEdit*>("search"), "Diverg");
        QVERIFY(isShown("beam.divergence_mrad") && !isShown("beam.bandwidth"));
        viewer.findChild<QLineEdit*>("search")->setText("twin law");
        VERIFY_CONTAINS(viewer.label("search/report"), "needs a mosaic crystal");
        QTest::keyClick(&viewer, Qt::Key_Escape);
        QVERIFY(!isShown("beam.divergence_mrad") && isShown("beam.bandwidth"));
    }

    void noLabelIsClipped()
    {
        Viewer viewer;
        for (const Control* control : viewer.findChildren<Control*>())
            for (const QLabel* label : control->findChildren<QLabel*>())
                QVERIFY2(label->wordWrap() || label->maximumWidth() >= label->sizeHint().width(),
                         qPrintable(label->text()));
    }
};

const bool enrolledEditor = enroll<TestEditor>("editor");

} // namespace
} // namespace fringelight

#include "test_editor.moc"
