// Runs that are stopped, killed or short of room, and what the files of a series say of each shot.
#include "engine/base/files.h"
#include "tests/app/program.h"

#include <QDirIterator>
#include <QImage>

#include <csignal>

namespace fringelight {
namespace {

QStringList filesIn(const QString& folder)
{
    return QDir(scratchPath(folder + '/')).entryList(QDir::Files | QDir::Hidden);
}

/// The arguments that write that many shots, each of which takes a while.
QStringList slowSeries(int frames, const QString& output)
{
    const Scene scene = with(smallScene(), {"series.frames=" + QString::number(frames), "series.orientation=random",
                                            "series.energy_jitter=0.01", "exposure.noise=true", "output.spots=true",
                                            "sampling.subpixels=16"});
    return {"render", saveScene(scene), "-o", scratchPath(output)};
}

/// Sends the signal once the run has shown its progress.
Outcome signaled(const QStringList& arguments, int signal, const QString& progress = "%")
{
    QProcess process;
    process.start(programPath(), arguments);
    process.setReadChannel(QProcess::StandardError);
    const auto hasShown = [&] { return QString(process.peek(100'000)).contains(QRegularExpression(progress)); };
    if (!QTest::qWaitFor(hasShown, 120'000))
        return {};
    kill(pid_t(process.processId()), signal);
    process.waitForFinished();
    return {process.exitCode(), {}, process.readAll()};
}

/// Once frames are finished, as the line of progress says only when it no longer prepares.
constexpr auto amongFrames = R"(%, \d+ s so far[^%]*%)";

class TestLongRuns : public QObject {
    Q_OBJECT

private slots:
    void aStoppedPictureLeavesNothing()
    {
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            const Outcome outcome = signaled({"render", saveScene(smallScene()), "-o", scratchPath("stopped/a.h5"),
                                              "--set", "sampling.subpixels=4096", "--set", "detector.pixels=2000"},
                                             signal);
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.messages, "stopped; nothing was written");
            QCOMPARE(filesIn("stopped"), QStringList());
        }
    }

    void aSeriesGoesOnFromItsFinishedFrames_data()
    {
        QTest::addColumn<int>("signal");
        QTest::newRow("hung up") << SIGHUP;
        QTest::newRow("killed") << SIGKILL;
    }

    void aSeriesGoesOnFromItsFinishedFrames()
    {
        QFETCH(const int, signal);
        const QString folder = QTest::currentDataTag();
        const QString older = writeFile(folder + "/a.h5", "older");
        const QStringList endless = slowSeries(10'000'000, folder + "/a.h5");
        signaled(endless, signal, amongFrames);
        QCOMPARE(readBytes(older), "older");
        const QString partial = scratchPath(folder + "/a.partial.h5");
        const hsize_t kept = readNumbers(partial, "/entry/data/data").shape.front();
        QCOMPARE_GT(kept, 0U);

        // A failure before any work must not cost them.
        QCOMPARE(run(endless + QStringList{"--set", "crystal.structure=absent.pdb"}).status, 2);
        const QStringList range{"--frames", "0:" + QString::number(kept + 3)};
        const Outcome resumed = run(endless + range);
        QCOMPARE(resumed.status, 0);
        VERIFY_CONTAINS(resumed.messages, "Going on from the " + counted(kept, "frame"));
        QCOMPARE(filesIn(folder), QStringList{"a.h5"});

        QCOMPARE(run(slowSeries(10'000'000, folder + "/whole.h5") + range).status, 0);
        const QString whole = scratchPath(folder + "/whole.h5");
        const QStringList names = hdf5::Node::open(whole).numberDatasets();
        QCOMPARE(hdf5::Node::open(older).numberDatasets(), names);
        for (const QString& name : names)
            QVERIFY2(readNumbers(older, name).values == readNumbers(whole, name).values, qPrintable(name));
    }

    void framesOfAnotherSceneAreSetAside()
    {
        QCOMPARE(run(slowSeries(2, "other/a.h5")).status, 0);
        QVERIFY(QFile::rename(scratchPath("other/a.h5"), scratchPath("other/a.partial.h5")));
        VERIFY_CONTAINS(run(slowSeries(2, "other/a.h5") + QStringList{"--set", "exposure.seed=1"}).messages,
                        "kept as a.partial-1.h5");
        writeFile("other/a.partial.h5", "cut short");
        QCOMPARE(run(slowSeries(2, "other/a.h5")).status, 0);
        QCOMPARE(filesIn("other"), (QStringList{"a.h5", "a.partial-1.h5"}));
    }

    void numberedPicturesAreTakenUp()
    {
        QCOMPARE(run(slowSeries(3, "numbered/a#.png") + QStringList{"--frames", "0:2"}).status, 0);
        // The first is marked, to show that it is not made again. The second is not of the frame that its name says.
        QImage marked(scratchPath("numbered/a0.png"));
        marked.fill(Qt::green);
        QVERIFY(marked.save(scratchPath("numbered/a0.partial.png")) &&
                marked.save(scratchPath("numbered/a1.partial.png")));
        QCOMPARE(run(slowSeries(3, "numbered/a#.png")).status, 0);
        QCOMPARE(filesIn("numbered"), (QStringList{"a0.png", "a1.png", "a2.png"}));
        QCOMPARE(QImage(scratchPath("numbered/a0.png")).pixelColor(0, 0), QColor(Qt::green));
        QVERIFY(QImage(scratchPath("numbered/a1.png")).pixelColor(0, 0) != QColor(Qt::green));
    }

    void aFailedWriteNamesItsCauseAndLeavesNothing()
    {
        const QString scene = saveScene(with(smallScene(), {"detector.pixels=300"}));
        QCOMPARE(run({"render", scene, "-o", scratchPath("warm/a.png")}).status, 0); // the kernels need room too
        for (const QString name : {"a.h5", "a.png"}) {
            QProcess process;
            process.start("sh", {"-c", R"(ulimit -f 20; exec "$@")", "sh", programPath(), "render", scene, "-o",
                                 scratchPath("full/" + name)});
            QVERIFY(process.waitForFinished(120'000));
            QCOMPARE(process.exitCode(), 1);
            VERIFY_CONTAINS(process.readAllStandardError(), name + ": cannot be written: File too large");
            QCOMPARE(filesIn("full"), QStringList());
        }
    }

    void aDriversDamagedCacheIsMended()
    {
        if (!testDevice().name().contains("PoCL"))
            QSKIP("The cache is PoCL's.");
        const std::map<QString, QString> cache{{"XDG_CACHE_HOME", scratchPath("cache/")}};
        QCOMPARE(run({"devices"}, cache).status, 0);
        for (const bool keepsOurs : {true, false}) {
            int cut = 0;
            for (QDirIterator files(scratchPath("cache/pocl/"), {"*.so", "*.bc"}, QDir::Files,
                                    QDirIterator::Subdirectories);
                 files.hasNext(); ++cut)
                QVERIFY(QFile::resize(files.next(), 1000));
            QCOMPARE_GT(cut, 1);
            QVERIFY(keepsOurs || QDir(scratchPath("cache/fringelight/")).removeRecursively());
            QCOMPARE(run({"devices"}, cache).status, 0);
        }
    }

    void theFileDescribesEachShotsBeam()
    {
        const QString beam = "/entry/instrument/beam/";
        const QString path = scratchPath("shots.cxi");
        const QStringList arguments =
            slowSeries(3, "shots.cxi") + QStringList{"--set", "beam.photons=1e12",
                                                     "--set", "beam.polarization=0.8",
                                                     "--set", "beam.polarization_angle_deg=45",
                                                     "--set", "detector.beam_stop_mm=8"};
        QCOMPARE(run(arguments).status, 0);
        const Image energies = readNumbers(path, "/entry/simulation/energy").values;
        const Image wavelengths = readNumbers(path, beam + "incident_wavelength").values;
        QCOMPARE(wavelengths.size(), 3U);
        for (size_t i = 0; i < 3; ++i)
            COMPARE_WITHIN(wavelengths[i] * energies[i], evAngstrom, 1e-12);
        COMPARE_WITHIN(readNumbers(path, beam + "total_flux").values.at(0), 1e12, 1e-12);
        const StoredNumbers stokes = readNumbers(path, beam + "incident_polarization_stokes");
        QCOMPARE(stokes.shape, (hdf5::Shape{3, 4}));
        QCOMPARE_LT((Eigen::Vector4d(stokes.values.data()) - Eigen::Vector4d(1, 0, 0.8, 0)).norm(), 1e-12);
        QCOMPARE(readNumbers(path, "/entry/instrument/detector/pixel_mask").values.front(), 256.0);
        QCOMPARE(readNumbers(path, "/cxi_version").values, Image{160.0});

        QCOMPARE(
            run(arguments + QStringList{"--set", "series.energy_jitter=0", "--set",
                                        "detector.geometry=builtin:pilatus3-300k", "--set", "sampling.subpixels=1"})
                .status,
            0);
        QCOMPARE(readNumbers(path, beam + "incident_wavelength").shape, hdf5::Shape());
        QCOMPARE(readNumbers(path, "/entry/instrument/detector/pixel_mask").values.at(size_t(200) * 487), 1.0); // a gap
    }

    void aCsvHoldsEveryFrame()
    {
        const Scene scene = with(smallScene(), {"series.frames=3", "series.sweep=beam.energy_ev",
                                                "series.sweep_range=[8000,9000]", "figure.subject=radial"});
        QCOMPARE(run({"render", saveScene(scene), "-o", scratchPath("all.csv"), "-o", scratchPath("each#.csv")}).status,
                 0);
        const QStringList lines = toText(readBytes(scratchPath("all.csv"))).split('\n');
        QVERIFY(lines.front().endsWith(R"(,"frame","beam.energy_ev")"));
        QStringList second = lines.filter(QRegularExpression(",1,8500$"));
        QCOMPARE(second.replaceInStrings(",1,8500", ""),
                 toText(readBytes(scratchPath("each1.csv"))).trimmed().split('\n').mid(1));
    }

    void theCommandSaysWhatItReadAndWhatIsAmiss()
    {
        const Outcome outcome =
            run({"render", saveScene(smallScene()), "-o", scratchPath("bright.png"), "--set",
                 "crystal.structure=" + writeFile("said.pdb", smallPdb()), "--set", "beam.fluence_per_m2=1e36", "--set",
                 "crystal.constant_f=1e9", "--set", "crystal.cells=100000", "--set",
                 "detector.beam_center_px=[0.25,0.25]", "--set", "crystal.twin_law=k,h,-l"});
        QCOMPARE(outcome.status, 0);
        for (const char* part :
             {"read said.pdb: P 21 21 21 · 31 × 43 × 52 Å", "clamped near 1e36", "crystal.twin_law has no effect"})
            VERIFY_CONTAINS(outcome.messages, part);
    }
};

const bool enrolledLongRuns = enroll<TestLongRuns>("longruns");

} // namespace
} // namespace fringelight

#include "test_longruns.moc"
