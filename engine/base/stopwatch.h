// Time by the host's clock.
#pragma once

#include <chrono>

namespace fringelight {

/// It runs from when it is made.
class Stopwatch {
public:
    void restart() { m_start = Clock::now(); }
    double ms() const { return std::chrono::duration<double, std::milli>(Clock::now() - m_start).count(); }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point m_start = Clock::now();
};

} // namespace fringelight
