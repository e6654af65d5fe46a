#pragma once

#include "app/display/contrast.h"
#include "app/display/patternsurface.h"
#include "app/document/document.h"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

namespace fringelight {

/// The pattern. Dragging turns the sample, the wheel zooms at the cursor, and the middle button or Shift-drag pans.
class PatternView : public QWidget {
    Q_OBJECT

public:
    explicit PatternView(Document& document, QWidget* parent = nullptr);

    void present(const Shown& shown);
    const std::optional<Shown>& shown() const { return m_shown; }
    Transfer transfer() const { return {m_document.scene().view, m_contrast.levels()}; }
    /// Whether the picture is the final one of the open scene, in its own contrast.
    bool isSettled() const;
    /// How many screen pixels the detector's longer side covers.
    int side() const;
    /// Where the detector is in the widget.
    QRectF place() const;
    QImage screenshot() { return m_surface->grab(); }

    void zoomBy(double factor) { zoomAt(QRectF(rect()).center(), factor); }
    void fit();

signals:
    void sideChanged();
    void transferChanged();
    /// A picture has reached the screen for the first time.
    void swappedIn(const fringelight::Shown& shown);
    void failed(const QString& problem);

protected:
    bool eventFilter(QObject* surface, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void drag(QPointF shift, bool pans);
    void turn(const Vector3& degrees);
    void zoomAt(QPointF anchor, double factor);
    void moveTo(double zoom, QPointF center);
    void glide();
    void draw(PatternPainter& painter, QSize screen);

    Document& m_document;
    View m_view; ///< as last drawn
    PatternSurface* m_surface;
    QWidget* m_container;
    std::optional<Shown> m_shown;
    bool m_announced = false;
    SteadyContrast m_contrast;
    bool m_awaitsNewScene = true; ///< whose pictures owe nothing to the old contrast
    QElapsedTimer m_contrastClock;
    QTimer m_glide;
    QPointF m_lastMouse;
};

} // namespace fringelight
