#pragma once

#include "app/mainwindow.h"
#include "tests/support/fixtures.h"

#include <QDoubleSpinBox>
#include <QMimeData>
#include <QSignalSpy>

namespace fringelight {

constexpr int patienceMs = 120'000;

/// The real window on a small scene, used as a person would.
class Viewer : public MainWindow {
public:
    explicit Viewer(const DeviceOptions& options = {}) : MainWindow(options)
    {
        Scene scene = smallScene();
        scene.detector = {.pixels = {200, 160}, .pixelMm = {0.2, 0.2}, .distanceMm = 100.0, .beamStopMm = 1.0};
        document().replace(scene, {});
        show();
    }

    const Scene& scene() { return document().scene(); }

    /// What is on screen once it is final; null if that never comes.
    QImage settled()
    {
        return QTest::qWaitFor([&] { return pattern().isSettled(); }, patienceMs) ? pattern().screenshot() : QImage();
    }

    template <typename Action>
    bool awaitJob(Action action)
    {
        QSignalSpy ended(&files(), &FileJobs::ended);
        action();
        return ended.wait(patienceMs);
    }

    bool drop(const QString& path)
    {
        return awaitJob([&] {
            QMimeData content;
            content.setUrls({QUrl::fromLocalFile(path)});
            const QPoint point = pattern().mapTo(this, pattern().rect().center());
            QDragEnterEvent enter(point, Qt::CopyAction, &content, Qt::LeftButton, {});
            QDropEvent release(point, Qt::CopyAction, &content, Qt::LeftButton, {});
            QCoreApplication::sendEvent(windowHandle(), &enter);
            QCoreApplication::sendEvent(windowHandle(), &release);
        });
    }

    void dragPattern(QPoint shift, Qt::MouseButton button = Qt::LeftButton)
    {
        const QPoint start = pattern().mapTo(this, pattern().rect().center());
        QTest::mousePress(windowHandle(), button, {}, start);
        QTest::mouseMove(windowHandle(), start + shift);
        QTest::mouseRelease(windowHandle(), button, {}, start + shift);
    }

    void type(const QString& box, const QString& text)
    {
        auto* widget = findChild<QDoubleSpinBox*>(box);
        widget->selectAll();
        QTest::keyClicks(widget, text);
        QTest::keyClick(widget, Qt::Key_Return);
    }

    QString notice(const QString& name)
    {
        return findChild<NoticeBar*>(name)->isVisible() ? findChild<NoticeBar*>(name)->text() : "";
    }
    QString status() { return findChild<QLabel*>("state")->text() + ' ' + findChild<QLabel*>("device")->text(); }
};

} // namespace fringelight
