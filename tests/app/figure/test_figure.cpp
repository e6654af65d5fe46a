#include "app/figure/axes.h"
#include "app/figure/colormap.h"
#include "app/figure/contrast.h"
#include "engine/io/examples.h"
#include "engine/pipeline/opening.h"
#include "tests/support/fixtures.h"

namespace fringelight {
namespace {

class TestFigure : public QObject {
    Q_OBJECT

private slots:
    void mapsChangeSteadilyInLightness()
    {
        for (const ColorMap map : {ColorMap::Ember, ColorMap::Ocean, ColorMap::Gray, ColorMap::Ink}) {
            const auto lightness = [&](size_t i) {
                const QColor color(colorTable(map)[i]);
                const auto linear = [](double c) {
                    return c < 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
                };
                return std::cbrt(0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) +
                                 0.0722 * linear(color.blueF()));
            };
            const double meanStep = (lightness(255) - lightness(0)) / 15.0;
            for (size_t i = 0; i < 255; i += 17)
                COMPARE_WITHIN(lightness(i + 17) - lightness(i), meanStep, 0.45);
        }
    }

    void ticksAreRound()
    {
        QCOMPARE(roundNumbers(0.0, 930.0, 5), (std::vector{0.0, 200.0, 400.0, 600.0, 800.0}));
        QCOMPARE(roundNumbers(0.25, 5e5, 4, true), (std::vector{1.0, 100.0, 1e4}));
        QCOMPARE(prettyNumber(2.5e-8), "2.5×10⁻⁸");
        QCOMPARE(prettyNumber(1e12), "10¹²");
    }

    void contrastIsSteadyInADragAndExactAfterIt()
    {
        SteadyContrast contrast;
        contrast.follow({1.0, 1e6}, true);
        for (int i = 0; i < 100; ++i) { // bright spots come and go
            const double before = contrast.levels().bright;
            contrast.follow({1.0, i % 2 == 0 ? 1e5 : 1e7}, true);
            contrast.advance(1.0 / 60.0);
            COMPARE_WITHIN(contrast.levels().bright, before, 0.05);
        }
        contrast.follow({1e8, 1e14}, false);
        COMPARE_WITHIN(std::log10(contrast.levels().bright), 14.0, 0.05);
        contrast.follow({1e8, 3e14}, true);
        for (int i = 0; i < 20; ++i)
            contrast.advance(0.05);
        QVERIFY(contrast.levels() == (Levels{1e8, 3e14}));
    }

    void anyCellIsFittedToShowSpots()
    {
        for (const QString name : {"builtin:gold", "builtin:rock-salt", "builtin:quartz", "builtin:protein"}) {
            Resolver resolver;
            const Experiment experiment =
                resolver.resolve(Request(openFiles({name}, {}, examples().front(), resolver).scene));
            QVERIFY(std::ranges::none_of(experiment.notes, &Note::warning));
            QCOMPARE_GT(experiment.qRange().second, 2.0 * experiment.structureFactors().firstQ);
        }
    }
};

const bool enrolledFigure = enroll<TestFigure>("figure");

} // namespace
} // namespace fringelight

#include "test_figure.moc"
