// Long work on the host: spread over the cores, and kept off the thread that serves the window.
#pragma once

#include "engine/base/error.h"

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <thread>
#include <utility>

namespace fringelight {

/// Runs the work on a thread of Qt's global pool.
void startInPool(std::function<void()> work);

/// The result of `make`, which runs on a thread of that pool.
template <typename Make>
auto makeInPool(Make make)
{
    const auto task = std::make_shared<std::packaged_task<decltype(make())()>>(std::move(make));
    auto result = task->get_future();
    startInPool([task] { (*task)(); });
    return result;
}

/// Calls `work(i)` for each i below `count`, on the calling thread and on those of the pool that are free. It can be
/// interrupted, and throws what the work throws.
void parallelFor(size_t count, const std::function<void(size_t)>& work);

/// The share of some work that is done. One thread may read it while others advance it.
using Share = std::atomic<double>;

/// A result that is being made on a thread of its own. Destroying this interrupts the work.
template <typename T>
class Background {
public:
    explicit Background(const std::function<T(Share&)>& make)
    {
        std::packaged_task<T(const std::stop_token&)> task([this, make](const std::stop_token& stop) {
            interruptionTest() = [stop] { return stop.stop_requested(); };
            return make(m_share);
        });
        m_result = task.get_future();
        m_thread = std::jthread(std::move(task));
    }

    double share() const { return m_share; }
    /// Waits a few milliseconds at most.
    bool isReady() const { return m_result.wait_for(std::chrono::milliseconds(10)) == std::future_status::ready; }
    /// Throws what the work threw.
    T take() { return m_result.get(); }

private:
    Share m_share = 0.0;
    std::future<T> m_result;
    std::jthread m_thread;
};

} // namespace fringelight
