#include "engine/pipeline/engine.h"
#include "tests/support/particles.h"

namespace fringelight {
namespace {

using namespace std::chrono_literals;

/// An engine, and a way to wait for what it says.
class Rig {
public:
    Engine& engine() { return m_engine; }

    bool waitFor(const std::function<bool(const News&)>& wanted)
    {
        std::unique_lock lock(m_mutex);
        while (m_wake.wait_for(lock, 120s, [&] { return std::exchange(m_notified, false); })) {
            const News news = m_engine.takeNews();
            for (const auto& finish : news.finishedJobs)
                finish();
            if (wanted(news))
                return true;
        }
        return false;
    }

    /// The scene's final picture. If that never comes, the test fails and this has no pixels.
    Shown finalOf(const Scene& scene)
    {
        Shown shown;
        const bool came = waitFor([&](const News& news) {
            shown = news.shown.value_or(Shown());
            return shown.frame.progress.final && shown.frame.request == Request(scene);
        });
        if (!came)
            QTest::qFail("the final picture never came", __FILE__, __LINE__);
        return came ? shown : Shown();
    }

    /// Whether the engine's final picture of the scene is that of a renderer which has seen no other.
    bool endsOn(const Scene& scene)
    {
        const Shown shown = finalOf(scene);
        return shown.pixels && std::ranges::equal(shown.pixels->values, render(scene).data);
    }

private:
    std::mutex m_mutex;
    std::condition_variable m_wake;
    bool m_notified = false;
    Engine m_engine{std::make_unique<Handover>(), {}, [this] {
                        const std::scoped_lock lock(m_mutex);
                        m_notified = true;
                        m_wake.notify_one();
                    }};
};

/// A scene that would take days.
Scene endlessScene()
{
    Scene scene = smallScene();
    scene.physics.detector.pixels = {1024, 1024};
    scene.physics.sampling = {.mode = SamplingMode::Fixed, .subpixels = 4096, .wavelengths = 1000};
    return scene;
}

class TestEngine : public QObject {
    Q_OBJECT

private slots:
    void aStormEndsOnTheLastScene()
    {
        Rig rig;
        Random random(6);
        Scene scene = smallScene();
        for (int i = 0; i < 300; ++i) {
            setRotation(scene, random.rotation());
            scene.physics.detector.pixels = {int(random.uniform(20, 90)), 40};
            rig.engine().show(Request(i % 50 == 7 ? endlessScene() : scene), 1000);
            std::this_thread::sleep_for(int(random.uniform(0, 3)) * 1ms);
        }
        QVERIFY(rig.endsOn(scene));
    }

    void aSlowSceneIsDraftedAndCanBeAbandoned()
    {
        Rig rig;
        rig.engine().show(Request(endlessScene()), 1000);
        Shown draft;
        QVERIFY(rig.waitFor([&](const News& news) {
            draft = news.shown.value_or(Shown());
            return news.shown.has_value();
        }));
        QVERIFY(!draft.frame.progress.final && draft.frame.request == Request(endlessScene()));
        QCOMPARE(draft.info.canvas, PixelSize(1024, 1024));
        QCOMPARE_GE(draft.info.size.x(), 256);
        QCOMPARE_GT(std::ranges::max(draft.pixels->values), 0.0F);
        QVERIFY(rig.waitFor([](const News& news) { return news.progress && news.progress->fraction > 0.0; }));

        rig.engine().show(Request(smallScene()), 1000);
        QVERIFY(rig.endsOn(smallScene()));
    }

    /// Lighting these dipoles with 100 000 plane waves would take a CPU many minutes, before any picture.
    void aSceneWithNoPictureYetCanBeAbandoned()
    {
        Scene scene = particleScene(2.0, {1.1, 0.0});
        particleIn(scene).particle.grid = 64;
        particleIn(scene).condenser = {.aperture = 0.9, .focusUm = {50.0, 0.0, 0.0}};
        scene.look.view.aspect.plane = ViewPlane::Slice;
        Rig rig;
        rig.engine().show(Request(scene), 100);
        const auto expectNothing = [](const News& news) {
            QCOMPARE(news.problem.value_or(""), "");
            QVERIFY(!news.shown || testDevice().isGpu());
        };
        // The engine is silent while it lights dipoles, so all that can be awaited is its device.
        QVERIFY(rig.waitFor([&](const News& news) {
            expectNothing(news);
            return news.device.has_value();
        }));
        std::this_thread::sleep_for(500ms);
        expectNothing(rig.engine().takeNews());

        rig.engine().show(Request(smallScene()), 100);
        QVERIFY(rig.endsOn(smallScene()));
    }

    void shrinkingKeepsTheBrightestAndComputesNothing()
    {
        Rig rig;
        const Scene scene = smallScene();
        rig.engine().show(Request(scene), 1000);
        const Shown whole = rig.finalOf(scene);
        rig.engine().show(Request(scene), 10);
        const Shown shrunk = rig.finalOf(scene);
        QVERIFY(whole.pixels && shrunk.pixels);
        QCOMPARE(shrunk.info.size, PixelSize(13, 10));
        QCOMPARE(shrunk.frame.experiment, whole.frame.experiment);
        QCOMPARE(std::ranges::max(shrunk.pixels->values), std::ranges::max(whole.pixels->values));
    }

    void aProblemIsReportedAndSurvived()
    {
        Rig rig;
        Scene bad = smallScene();
        crystalIn(bad).structure = scratchPath("absent.pdb");
        rig.engine().show(Request(bad), 100);
        QVERIFY(rig.waitFor([](const News& news) { return news.problem.value_or("").contains("absent.pdb"); }));
        rig.engine().selectDevice("no such device");
        rig.engine().show(Request(smallScene()), 100);
        QVERIFY(rig.waitFor([](const News& news) { return news.problem.value_or("").contains("no such device"); }));
        rig.engine().selectDevice("0");
        QVERIFY(rig.endsOn(smallScene()));
    }

    void jobsRunBesideAnEndlessView()
    {
        Rig rig;
        rig.engine().show(Request(endlessScene()), 100);
        QStringList outcomes;
        const auto note = [&](const QString& problem) { outcomes << problem; };
        rig.engine().submit({[steps = 0](JobContext&) mutable { return ++steps == 5; }, note});
        rig.engine().submit({[](JobContext&) -> bool { throw Error("it broke"); }, note});
        QVERIFY(rig.waitFor([&](const News&) { return outcomes.size() == 2; }));
        outcomes.sort();
        QCOMPARE(outcomes, (QStringList{"", "it broke"}));
    }
};

const bool enrolledEngine = enroll<TestEngine>("engine");

} // namespace
} // namespace fringelight

#include "test_engine.moc"
