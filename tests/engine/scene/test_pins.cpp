// Pins in a scene file, and the panels that they make.
#include "engine/io/examples.h"
#include "engine/scene/pins.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

Scene pinnedFrom(const QString& pins, const QStringList& settings = {})
{
    const QString head = "version = 1\n[crystal]\nstructure = \"builtin:gold\"\ncells = 4\n[beam]\nenergy_ev = 9000\n"
                         "[detector]\npixels = 8\npixel_mm = 1\ndistance_mm = 50\n";
    return parseScene(head + pins, scratchPath("pins.toml"), settings).scene;
}

class TestPins : public QObject {
    Q_OBJECT

private slots:
    void anyScenesComeBackAsPins()
    {
        std::vector<Scene> all = lessons();
        std::ranges::copy(examples(), std::back_inserter(all));
        Random random(4);
        const auto any = [&] { return all[size_t(random.uniform(0, double(all.size())))]; };
        for (int round = 0; round < 60; ++round) {
            Scene scene = any();
            scene.pins = {pinOf(any()), pinOf(any()), pinOf(scene)};
            const QString text = sceneText(scene, scratchPath("pins.toml"));
            QVERIFY2(parseScene(text, scratchPath("pins.toml")).scene == scene, qPrintable(text));
        }
    }

    void aPinInheritsWhatItDoesNotSay()
    {
        const Scene scene =
            pinnedFrom("[[pin]]\ncrystal.cells = 8\n[[pin]]\nbeam.wavelength_angstrom = 2\n", {"detector.pixels=16"});
        QCOMPARE(crystalIn(scene.pins[0]).cells[0], 8);
        QCOMPARE(scene.pins[0].physics.detector.pixels[0], 16);
        QVERIFY(!scene.pins[1].physics.beam.energyEv);
    }

    void panelsAreNamedByWhatDiffers()
    {
        QCOMPARE(distinctions(subfiguresOf(
                     pinnedFrom("[[pin]]\ncrystal.cells = 8\n[[pin]]\ncrystal.cells = 2\nfigure.caption = \"tiny\""))),
                 (QStringList{"Cells 8", "tiny", "Cells 4"}));
        QCOMPARE(distinctions(
                     subfiguresOf(pinnedFrom("[[pin]]\ncrystal.structure = \"builtin:quartz\"\ncrystal.cells = 9"))),
                 (QStringList{"Quartz", "Gold"}));
        QCOMPARE(distinctions(subfiguresOf(pinnedFrom("[series]\nframes = 2\nsweep = \"orientation.turn_deg[1]\"\n"
                                                      "sweep_range = [-5, 5]\n[figure]\npanels = \"series\""))),
                 (QStringList{"Turn y = −5°", "Turn y = 5°"}));
        QCOMPARE(subfiguresOf(pinnedFrom("[[pin]]\n")).size(), size_t(1)); // the scene is not shown twice
    }

    void aBadPinNamesItsLine()
    {
        VERIFY_CONTAINS(refusal([] { pinnedFrom("[[pin]]\ncrystal.cels = 8"); }), "pins.toml:12: crystal.cels");
        VERIFY_CONTAINS(refusal([] { pinnedFrom("[[pin]]\nfigure.font_pt = 8"); }),
                        ":12: figure.font_pt: holds for the whole figure");
        VERIFY_CONTAINS(refusal([] { pinnedFrom("[[pin]]\nunset = [\"beam.energy_ev\"]"); }),
                        ":11: beam.energy_ev: missing");
        VERIFY_CONTAINS(refusal([] { pinnedFrom("[pin]\ncrystal.cells = 8"); }), "[[pin]]");
        VERIFY_CONTAINS(refusal([] { pinnedFrom(QString("[[pin]]\n").repeated(25)); }), "at most 24");
    }

    void theWindowNamesControlsNotKeys()
    {
        QCOMPARE(withLabels("crystal.size_um: too small for crystal.cells in a.cif. Switch on Line cut (overlay.cut)."),
                 "Size: too small for “Cells” in a.cif. Switch on Line cut.");
        QCOMPARE(withLabels("a.toml:3: crystal.cells: missing"), "a.toml:3: crystal.cells: missing");
    }

    void aFlipMirrorsThePictureAndKeepsEachRay()
    {
        const Findings plain = studied(smallScene());
        const Findings flipped = studied(with(smallScene(), {"view.flip=horizontal"}));
        const PixelSize size = plain.picture->info.size;
        for (int y = 0; y < size.y(); ++y) {
            for (int x = 0; x < size.x(); ++x) {
                const Vector2 point(x + 0.5, y + 0.5);
                const Vector2 mirrored(size.x() - point.x(), point.y());
                QCOMPARE(flipped.picture->at(mirrored), plain.picture->at(point));
                QVERIFY(flipped.frame.experiment->canvas->rayAt(mirrored).isApprox(
                    plain.frame.experiment->canvas->rayAt(point)));
            }
        }
    }
};

const bool enrolledPins = enroll<TestPins>("pins");

} // namespace
} // namespace fringelight

#include "test_pins.moc"
