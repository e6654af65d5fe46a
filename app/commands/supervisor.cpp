#include "app/commands/supervisor.h"

#include "app/commands/commands.h"
#include "engine/base/pendingfile.h"

#include <csignal>
#include <iostream>
#include <unistd.h>

namespace fringelight {
namespace {

/// Under nohup, a hang-up is not one of them.
sigset_t stopSignals()
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    if (struct sigaction action{}; sigaction(SIGHUP, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaddset(&set, SIGHUP);
    return set;
}

QString durationText(double seconds)
{
    constexpr double minute = 60.0;
    constexpr double hour = 3600.0;
    if (seconds < 2.0 * minute)
        return QString::number(seconds, 'f', 0) + " s";
    return seconds < 2.0 * hour ? QString::number(seconds / minute, 'f', 0) + " min"
                                : QString::number(seconds / hour, 'f', 0) + " h";
}

} // namespace

Supervisor::Supervisor()
{
    // Blocked signals are safe from the handlers that a driver's compiler puts in place. With the last two blocked, a
    // write past the limit of a file's size, or into a closed pipe, fails like any other.
    const sigset_t stops = stopSignals();
    sigset_t blocked = stops;
    for (const int signal : {SIGHUP, SIGXFSZ, SIGPIPE})
        sigaddset(&blocked, signal);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
    interruptionTest() = [this] { return m_stopHeard = m_stopAsked.load(); };
    m_thread = std::jthread([this, stops](const std::stop_token& stop) { watch(stop, stops); });
}

Supervisor::~Supervisor()
{
    m_thread.request_stop();
    pthread_kill(m_thread.native_handle(), SIGTERM); // NOLINT(bugprone-bad-signal-to-kill-thread): it waits for that
    m_thread.join();
    interruptionTest() = [] { return false; };
    clearBar();
}

void Supervisor::watch(const std::stop_token& stop, const sigset_t& stops)
{
    constexpr timespec tick{.tv_nsec = 100'000'000};
    constexpr double patienceMs = 500.0;
    const double everyMs = isatty(STDERR_FILENO) != 0 ? 200.0 : 5000.0;
    double drawMs = 2000.0;
    double giveUpMs = HUGE_VAL;
    for (bool signaled = false; !stop.stop_requested(); signaled = sigtimedwait(&stops, nullptr, &tick) > 0) {
        if (signaled && !m_stopAsked.exchange(true))
            giveUpMs = m_clock.ms() + patienceMs;
        if (m_clock.ms() > giveUpMs && !m_stopHeard) {
            PendingFile::busy().lock(); // for good
            const QString kept = PendingFile::abandonAll();
            say("fringelight: stopped; " +
                (kept.isEmpty() ? "nothing was written" : "the finished frames are kept in " + kept));
            std::_Exit(1);
        }
        if (m_clock.ms() > drawMs && !m_stopAsked) {
            draw();
            drawMs = m_clock.ms() + everyMs;
        }
    }
}

void Supervisor::report(double fraction, const Progress& progress)
{
    const std::scoped_lock held(m_mutex);
    m_fraction = fraction;
    m_progress = progress;
}

void Supervisor::say(const QString& text)
{
    const std::scoped_lock held(m_mutex);
    clearBar();
    tell(text);
}

void Supervisor::clearBar()
{
    if (std::exchange(m_hasBar, false))
        std::cerr << "\r\033[K";
}

void Supervisor::draw()
{
    constexpr int width = 30;
    constexpr double leastSeconds = 4.0; // to reckon from
    const std::scoped_lock held(m_mutex);
    const double seconds = m_clock.ms() / 1000.0;
    const int filled = int(m_fraction * width);
    QString line = '[' + QString(filled, '#') + QString(width - filled, '.') +
                   QStringLiteral("] %1%").arg(int(100.0 * m_fraction));
    if (!m_progress.activity.isEmpty())
        line += ", " + m_progress.activity;
    if (m_progress.error)
        line += QStringLiteral(", error %1%").arg(100.0 * *m_progress.error, 0, 'g', 2);
    if (!m_firstDrawn && m_fraction > 0.0)
        m_firstDrawn = {seconds, m_fraction};
    const auto [since, before] = m_firstDrawn.value_or(std::pair(seconds, m_fraction));
    if (seconds - since > leastSeconds && m_fraction > before)
        line += ", about " + durationText((1.0 - m_fraction) * (seconds - since) / (m_fraction - before)) + " to go";
    else
        line += ", " + durationText(seconds) + " so far";
    m_hasBar = isatty(STDERR_FILENO) != 0;
    std::cerr << (m_hasBar ? '\r' + line + "\033[K" : line + '\n').toStdString();
}

} // namespace fringelight
