// An image that follows a drag without taking time from the pattern: it is drawn on another thread, and less often the
// longer that takes. A drawing must own all that it reads.
#pragma once

#include <QImage>
#include <QObject>
#include <QThreadPool>
#include <QTimer>

#include <functional>

namespace fringelight {

class LiveImage : public QObject {
    Q_OBJECT

public:
    using Draw = std::function<QImage()>;

    LiveImage();
    ~LiveImage() override;

    const QImage& image() const { return m_image; }
    /// Takes the place of any that has not begun.
    void drawSoon(Draw draw);
    /// No other drawing runs meanwhile, and none comes after it.
    void drawNow(const Draw& draw);

signals:
    void drawn();

private:
    void begin();

    QImage m_image;
    Draw m_waiting;
    bool m_busy = false;
    int m_round = 0; ///< drawNow() outdates those of earlier rounds
    QTimer m_rest;
    QThreadPool m_thread;
};

} // namespace fringelight
