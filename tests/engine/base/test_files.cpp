#include "engine/base/files.h"
#include "engine/base/pendingfile.h"
#include "tests/support/fixtures.h"

#include <QDirIterator>

namespace fringelight {
namespace {

/// Each link's name, and what it holds. The first is written to.
using Links = std::vector<std::pair<QString, QString>>;

qsizetype entriesBelow(const QString& folder)
{
    qsizetype count = 0;
    for (QDirIterator entries(folder, QDir::Files | QDir::Hidden | QDir::System, QDirIterator::Subdirectories);
         entries.hasNext(); entries.next())
        ++count;
    return count;
}

class TestFiles : public QObject {
    Q_OBJECT

private slots:
    void writingOverALinkWritesWhereItLeads_data()
    {
        QTest::addColumn<Links>("links");
        QTest::addColumn<QString>("target");
        QTest::addColumn<bool>("exists");
        QTest::newRow("relative") << Links{{"a", "b"}} << "b" << true;
        QTest::newRow("absolute") << Links{{"a", scratchPath("absolute/b")}} << "b" << true;
        QTest::newRow("dangling") << Links{{"a", "b"}} << "b" << false;
        QTest::newRow("to another folder") << Links{{"here/a", "../there/b"}} << "there/b" << true;
        QTest::newRow("a chain") << Links{{"a", "sub/b"}, {"sub/b", "c"}, {"sub/c", "../d"}} << "d" << true;
        QTest::newRow("a dangling chain") << Links{{"a", "sub/b"}, {"sub/b", "c"}} << "sub/c" << false;
    }

    void writingOverALinkWritesWhereItLeads()
    {
        QFETCH(const Links, links);
        QFETCH(const QString, target);
        QFETCH(const bool, exists);
        const QString folder = QTest::currentDataTag() + QString('/');
        const QString path = exists ? writeFile(folder + target, "old") : scratchPath(folder + target);
        for (const auto& [name, held] : links)
            writeLink(folder + name, held);

        PendingFile file(scratchPath(folder + links.front().first));
        file.write("new");
        QVERIFY(exists ? readBytes(path) == "old" : !QFile::exists(path));
        // Only beside its target is it sure to be on the same disk, where it can be renamed.
        QCOMPARE(QFileInfo(file.partialPath()).dir().canonicalPath(), QFileInfo(path).dir().canonicalPath());
        file.commit();

        QCOMPARE(readBytes(path), "new");
        for (const auto& [name, held] : links)
            QCOMPARE(QFileInfo(scratchPath(folder + name)).canonicalFilePath(), QFileInfo(path).canonicalFilePath());
        QCOMPARE(entriesBelow(scratchPath(folder)), std::ssize(links) + 1);
    }

    void aReadOnlyFileIsNotReplaced()
    {
        const QString path = writeFile("guarded/a.csv", "precious");
        QFile::setPermissions(path, QFile::ReadOwner);
        VERIFY_CONTAINS(refusal([&] { PendingFile(path).commit(); }), "read-only");
        QCOMPARE(readBytes(path), "precious");
        QCOMPARE(entriesBelow(scratchPath("guarded/")), 1);
    }

    void twoRunsCannotWriteOneFile()
    {
        PendingFile first(scratchPath("shared/a.csv"));
        first.write("first");
        QVERIFY_THROWS_EXCEPTION(Error, PendingFile(scratchPath("shared/a.csv")).commit());
        first.commit();
        QCOMPARE(readBytes(scratchPath("shared/a.csv")), "first");
    }

    void whatAnEarlierRunLeftStaysUntilItIsBegunAnew()
    {
        const QString left = writeFile("left/a.partial.csv", "earlier");
        QVERIFY(PendingFile(scratchPath("left/a.csv")).isInherited());
        QCOMPARE(readBytes(left), "earlier");
        PendingFile file(scratchPath("left/a.csv"));
        file.write("new");
        file.commit();
        QCOMPARE(readBytes(scratchPath("left/a.csv")), "new");
        QCOMPARE(entriesBelow(scratchPath("left/")), 1);
    }

    void aLinkThatLeadsNowhereIsRefused()
    {
        writeLink("loop/b", "a");
        for (const QString& path : {writeLink("loop/a", "b"), writeLink("loop/self", "self")}) {
            VERIFY_CONTAINS(refusal([&] { PendingFile(path).commit(); }),
                            path + ": is a symbolic link that leads back");
            QVERIFY(QFileInfo(path).isSymLink());
        }
        VERIFY_CONTAINS(refusal([] { PendingFile(writeLink("loop/lost", "absent/a")).commit(); }), "no such folder");
        QCOMPARE(entriesBelow(scratchPath("loop/")), 4);
    }
};

const bool enrolledFiles = enroll<TestFiles>("files");

} // namespace
} // namespace fringelight

#include "test_files.moc"
