#include "app/views/liveimage.h"

#include <QElapsedTimer>

#include <algorithm>
#include <utility>

namespace fringelight {

LiveImage::LiveImage()
{
    m_rest.setSingleShot(true);
    connect(&m_rest, &QTimer::timeout, this, &LiveImage::begin);
}

LiveImage::~LiveImage()
{
    m_thread.waitForDone();
}

void LiveImage::drawSoon(Draw draw)
{
    m_waiting = std::move(draw);
    begin();
}

void LiveImage::drawNow(const Draw& draw)
{
    m_waiting = nullptr;
    ++m_round;
    m_thread.waitForDone();
    m_image = draw();
}

void LiveImage::begin()
{
    if (m_busy || m_rest.isActive() || !m_waiting)
        return;
    m_busy = true;
    m_thread.start([this, draw = std::exchange(m_waiting, nullptr), round = m_round] {
        QElapsedTimer clock;
        clock.start();
        const QImage image = draw();
        const auto restMs = int(std::clamp<qint64>(clock.elapsed() * 40 / QThread::idealThreadCount(), 30, 150));
        QMetaObject::invokeMethod(this, [=, this] {
            m_busy = false;
            m_rest.start(restMs);
            if (round == m_round) {
                m_image = image;
                emit drawn();
            }
        });
    });
}

} // namespace fringelight
