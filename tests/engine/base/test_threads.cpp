#include "engine/base/threads.h"
#include "tests/support/fixtures.h"

#include <QScopeGuard>
#include <QThreadPool>

namespace fringelight {
namespace {

constexpr size_t manyItems = 5000;

/// Counts the calls that have begun and those that are still at work. Each takes a millisecond.
struct Calls {
    std::atomic<size_t> begun = 0;
    std::atomic<int> atWork = 0;

    void make()
    {
        ++begun;
        ++atWork;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        --atWork;
    }
};

class TestThreads : public QObject {
    Q_OBJECT

private slots:
    /// So that there are other threads on a machine of one core too.
    void initTestCase() { QThreadPool::globalInstance()->setMaxThreadCount(4); }
    void cleanupTestCase() { QThreadPool::globalInstance()->setMaxThreadCount(QThread::idealThreadCount()); }
    void init() { QThreadPool::globalInstance()->waitForDone(); }

    void eachIndexIsVisitedOnce()
    {
        for (const size_t count : {0, 1, 2, 3, 5, 100'003}) {
            std::vector<std::atomic<int>> visits(count + 8); // with room to see an overrun
            parallelFor(count, [&](size_t i) { ++visits.at(i); });
            for (size_t i = 0; i < visits.size(); ++i)
                QCOMPARE(visits[i].load(), i < count ? 1 : 0);
        }
    }

    /// The outer loop takes every thread of the pool, so an inner one that waited for a thread would never end.
    void loopsCanBeNested()
    {
        constexpr size_t side = 12;
        std::vector<std::atomic<int>> visits(side * side * side);
        parallelFor(side, [&](size_t i) {
            parallelFor(side, [&](size_t j) {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
                parallelFor(side, [&](size_t k) { ++visits.at((i * side + j) * side + k); });
            });
        });
        QVERIFY(std::ranges::all_of(visits, [](int count) { return count == 1; }));
    }

    void anExceptionComesThroughAndEndsTheWork_data()
    {
        QTest::addColumn<bool>("byCaller");
        QTest::newRow("from the calling thread") << true;
        QTest::newRow("from a thread of the pool") << false;
    }

    void anExceptionComesThroughAndEndsTheWork()
    {
        QFETCH(const bool, byCaller);
        const std::thread::id caller = std::this_thread::get_id();
        Calls calls;
        std::atomic<bool> thrown = false;
        const auto work = [&](size_t i) {
            calls.make();
            if (i > 20 && (std::this_thread::get_id() == caller) == byCaller && !thrown.exchange(true))
                throw InputError("the work", "went wrong");
        };
        QCOMPARE(refusal([&] { parallelFor(manyItems, work); }), "the work: went wrong");
        QCOMPARE(calls.atWork.load(), 0);
        QCOMPARE_LT(calls.begun.load(), manyItems / 2);
    }

    void anInterruptionComesThroughAndEndsTheWork()
    {
        Calls calls;
        const auto restore = qScopeGuard([before = interruptionTest()] { interruptionTest() = before; });
        interruptionTest() = [&] { return calls.begun > 20; };
        QVERIFY_THROWS_EXCEPTION(Interrupted, parallelFor(manyItems, [&](size_t) { calls.make(); }));
        QCOMPARE(calls.atWork.load(), 0);
        QCOMPARE_LT(calls.begun.load(), manyItems / 2);
    }
};

const bool enrolledThreads = enroll<TestThreads>("threads");

} // namespace
} // namespace fringelight

#include "test_threads.moc"
