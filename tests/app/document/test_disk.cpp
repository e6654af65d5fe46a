#include "tests/app/program.h"
#include "tests/app/viewer.h"
#include "tests/support/measured.h"

namespace fringelight {
namespace {

class TestDisk : public QObject {
    Q_OBJECT

private slots:
    void theWindowFollowsItsMeasuredFile_data()
    {
        QTest::addColumn<bool>("byRename");
        QTest::newRow("overwritten in place") << false;
        QTest::newRow("replaced by renaming") << true;
    }

    /// Twice, since a watch ends with the file that it is on.
    void theWindowFollowsItsMeasuredFile()
    {
        QFETCH(const bool, byRename);
        Viewer viewer;
        viewer.settled();
        const auto content = [&](double photons) {
            return measuredFile(viewer.scene(), flatImage(viewer.scene(), photons));
        };
        const QString path = writeFile("live.h5", content(10.0));
        QVERIFY(viewer.drop(path));
        QImage before = viewer.settled();
        const Scene scene = viewer.scene();
        const auto reading = [&] {
            return viewer.pattern().readoutAt(viewer.pattern().viewportAt({}).toPaper(Vector2(20.5, 20.5)));
        };
        VERIFY_CONTAINS(reading(), " 10 measured");
        for (const int photons : {3000, 700'000}) {
            if (byRename && photons == 3000) { // it is away for a while
                QFile::remove(path);
                QTRY_VERIFY_WITH_TIMEOUT(!viewer.results().findings().problem.isEmpty(), 20'000);
            }
            overwrite(path, content(photons), byRename);
            QTRY_VERIFY2_WITH_TIMEOUT(reading().contains(QStringLiteral(" %1 measured").arg(photons)),
                                      qPrintable(reading()), 20'000);
            QVERIFY(std::exchange(before, viewer.settled()) != viewer.settled());
            QCOMPARE(viewer.notice("problem"), "");
        }
        QVERIFY(viewer.scene() == scene);
    }

    /// The scene names a file, whose path must still hold when the result is opened, through the link or not.
    void savingAndExportingKeepALink()
    {
        Viewer viewer;
        viewer.document().edit(
            [](Scene& scene) { crystalIn(scene) = {.structure = writeFile("linked/model.pdb", smallPdb())}; });
        for (const QString name : {"a.toml", "a.h5", "a.png"}) {
            const QString target = writeFile("linked/far/away/" + name, "old");
            const QString link = writeLink("linked/" + name, "far/away/" + name);
            QVERIFY(viewer.awaitJob([&] {
                if (name.endsWith("toml"))
                    viewer.files().save(link);
                else
                    viewer.files().exportTo(link, viewer.scene());
            }));
            QCOMPARE(viewer.notice("problem"), "");
            QVERIFY(QFileInfo(link).isSymLink());
            QCOMPARE_GT(readBytes(target).size(), 100);
            QVERIFY(loadScene(link).scene == viewer.scene());
            QVERIFY(loadScene(target).scene == viewer.scene());
        }
        const QString loop = writeLink("linked/loop.toml", "loop.toml");
        QVERIFY(viewer.awaitJob([&] { viewer.files().save(loop); }));
        VERIFY_CONTAINS(viewer.notice("problem"), "leads back to itself");
        QVERIFY(QFileInfo(loop).isSymLink());
    }

    void theCommandKeepsALinkToo()
    {
        QStringList arguments{"render", saveScene(smallScene()), "--set", "figure.subject=radial"};
        const QStringList names{"a.h5", "a.geom", "a.png", "a.svg", "a.pdf", "a.csv"};
        for (const QString& name : names)
            arguments << "-o" << writeLink("dangling/" + name, "real-" + name);
        QCOMPARE(run(arguments).status, 0);
        for (const QString& name : names) {
            QVERIFY2(QFileInfo(scratchPath("dangling/" + name)).isSymLink(), qPrintable(name));
            QCOMPARE_GT(QFileInfo(scratchPath("dangling/real-" + name)).size(), 100);
        }
        const Outcome outcome =
            run({"render", saveScene(smallScene()), "-o", writeLink("dangling/loop.h5", "loop.h5")});
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.messages, "leads back to itself");
    }
};

const bool enrolledDisk = enroll<TestDisk>("disk");

} // namespace
} // namespace fringelight

#include "test_disk.moc"
