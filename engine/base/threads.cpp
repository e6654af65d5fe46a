#include "engine/base/threads.h"

#include <QThreadPool>

#include <algorithm>
#include <vector>

namespace fringelight {

void startInPool(std::function<void()> work)
{
    QThreadPool::globalInstance()->start(std::move(work));
}

void parallelFor(size_t count, const std::function<void(size_t)>& work)
{
    std::atomic<size_t> next = 0;
    const auto run = [&] {
        try {
            for (size_t i = next++; i < count; i = next++) {
                throwIfInterrupted();
                work(i);
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    QThreadPool& pool = *QThreadPool::globalInstance();
    std::vector<std::future<void>> shares;
    while (shares.size() + 1 < std::min<size_t>(pool.maxThreadCount(), count)) {
        const auto share = std::make_shared<std::packaged_task<void()>>(run);
        std::future<void> done = share->get_future();
        if (!pool.tryStart([share] { (*share)(); }))
            break;
        shares.push_back(std::move(done));
    }
    std::packaged_task<void()> own(run);
    shares.push_back(own.get_future());
    own();
    std::ranges::for_each(shares, &std::future<void>::wait); // all of them use this frame, so none may throw yet
    std::ranges::for_each(shares, &std::future<void>::get);
}

} // namespace fringelight
