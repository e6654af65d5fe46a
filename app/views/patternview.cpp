#include "app/views/patternview.h"

#include "engine/scene/parameter.h"

#include <QCoreApplication>
#include <QMouseEvent>
#include <QVBoxLayout>

namespace fringelight {
namespace {

constexpr double degreesPerPixel = 0.1;

} // namespace

PatternView::PatternView(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document),
      m_surface(new PatternSurface([this](PatternPainter& painter, QSize screen) { draw(painter, screen); })),
      m_container(createWindowContainer(m_surface))
{
    m_surface->installEventFilter(this);
    m_surface->setCursor(Qt::OpenHandCursor);
    m_container->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_container->setAcceptDrops(false);
    m_container->setFocusPolicy(Qt::NoFocus);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_container);
    m_container->hide();

    setMinimumSize(256, 256);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::OpenHandCursor);
    setAccessibleName(tr("Diffraction pattern"));
    m_contrastClock.start();
    m_glide.setInterval(60);
    connect(&m_glide, &QTimer::timeout, this, &PatternView::glide);
    connect(&document, &Document::replaced, this, [this] { m_awaitsNewScene = true; });
    connect(&document, &Document::changed, this, [this] {
        if (std::exchange(m_view, m_document.scene().view) == m_document.scene().view)
            return;
        m_surface->redraw();
        emit transferChanged();
    });
    connect(m_surface, &PatternSurface::failed, this, &PatternView::failed);
    connect(m_surface, &PatternSurface::swapped, this, [this] {
        if (m_shown && !std::exchange(m_announced, true))
            emit swappedIn(*m_shown);
    });
}

void PatternView::present(const Shown& shown)
{
    const bool reshaped = !m_shown || m_shown->info.canvas != shown.info.canvas;
    m_shown = shown;
    m_announced = false;
    if (m_awaitsNewScene)
        m_contrast.reset();
    if (shown.frame.request == Request(m_document.scene()) ? shown.frame.progress.passes > 0 : m_document.isModified())
        m_awaitsNewScene = false;
    m_contrast.aim(shown.info.levels, shown.frame.progress.final);
    glide();
    if (reshaped)
        emit sideChanged();
}

void PatternView::glide()
{
    m_contrast.advance(std::min(double(m_contrastClock.restart()) / 1000.0, 0.1));
    // A draft is about to be replaced, so there is no point in redrawing it for its contrast alone.
    if (m_contrast.isSettled() || !m_shown || !m_shown->frame.progress.final)
        m_glide.stop();
    else
        m_glide.start();
    m_surface->redraw();
    emit transferChanged();
}

bool PatternView::isSettled() const
{
    return m_shown && m_announced && m_shown->frame.progress.final && m_contrast.isSettled() &&
           m_shown->frame.request == Request(m_document.scene());
}

QRectF PatternView::place() const
{
    const View& view = m_document.scene().view;
    const QSizeF whole =
        QSizeF(m_shown ? m_shown->info.canvas : QSize(1, 1)).scaled(size(), Qt::KeepAspectRatio) * view.zoom;
    return {QRectF(rect()).center() - QPointF(view.center[0] * whole.width(), view.center[1] * whole.height()), whole};
}

int PatternView::side() const
{
    // The engine then shrinks the picture until a screen pixel covers two of its pixels at most, along each side.
    return int(std::ceil(std::max(place().width(), place().height()) * devicePixelRatioF()));
}

/// Under Wayland, Qt 6.4 gives input to the surface although that is transparent to it.
bool PatternView::eventFilter(QObject* /*surface*/, QEvent* event)
{
    if (event->type() == QEvent::MouseButtonPress)
        setFocus();
    if (event->isSinglePointEvent() && event->type() != QEvent::Enter)
        return QWidget::event(event);
    if (dynamic_cast<QDropEvent*>(event) != nullptr)
        return QCoreApplication::sendEvent(window(), event);
    return false;
}

/// And it never exposes a surface that is shown before its parent is on screen.
void PatternView::paintEvent(QPaintEvent* /*event*/)
{
    if (m_container->isHidden())
        QTimer::singleShot(0, m_container, &QWidget::show);
}

void PatternView::resizeEvent(QResizeEvent* /*event*/)
{
    emit sideChanged();
}

void PatternView::draw(PatternPainter& painter, QSize screen)
{
    const ColorMap map = m_document.scene().view.colorMap;
    const double ratio = devicePixelRatioF();
    if (m_shown)
        painter.paint(*m_shown, {place().topLeft() * ratio, place().size() * ratio}, screen, map, transfer());
    else
        painter.clear(map);
}

void PatternView::mousePressEvent(QMouseEvent* event)
{
    m_lastMouse = event->position();
    setCursor(Qt::ClosedHandCursor);
}

void PatternView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    setCursor(Qt::OpenHandCursor);
}

void PatternView::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF from = std::exchange(m_lastMouse, event->position());
    const Qt::MouseButtons buttons = event->buttons();
    if (buttons.testFlag(Qt::RightButton) ||
        (buttons.testFlag(Qt::LeftButton) && event->modifiers().testFlag(Qt::ControlModifier)))
        turn({0.0, 0.0, QLineF(place().center(), m_lastMouse).angleTo({place().center(), from})});
    else if (buttons != Qt::NoButton)
        drag(m_lastMouse - from, buttons.testFlag(Qt::MiddleButton) || event->modifiers().testFlag(Qt::ShiftModifier));
}

void PatternView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    fit();
}

void PatternView::wheelEvent(QWheelEvent* event)
{
    zoomAt(event->position(), std::pow(1.25, event->angleDelta().y() / 120.0));
}

void PatternView::keyPressEvent(QKeyEvent* event)
{
    static const QMap<int, QPointF> arrows{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const bool pans = event->modifiers().testFlag(Qt::ShiftModifier);
    if (arrows.contains(event->key()))
        drag(arrows[event->key()] * (pans ? -40.0 : 5.0), pans);
    else if (event->key() == Qt::Key_PageUp || event->key() == Qt::Key_PageDown)
        turn({0.0, 0.0, event->key() == Qt::Key_PageUp ? -1.0 : 1.0});
    else
        QWidget::keyPressEvent(event);
}

void PatternView::drag(QPointF shift, bool pans)
{
    const View& view = m_document.scene().view;
    if (pans)
        moveTo(view.zoom,
               {view.center[0] - shift.x() / place().width(), view.center[1] - shift.y() / place().height()});
    else // the side of the sample that faces us follows the hand
        turn(Vector3(-shift.y(), shift.x(), 0.0) * degreesPerPixel / std::max(view.zoom, 1.0));
}

void PatternView::turn(const Vector3& degrees)
{
    const Rotation rotation(Eigen::AngleAxisd(degrees.norm() * degree, degrees.normalized()));
    m_document.edit([&](Scene& scene) { scene.orientation = scene.orientation.turned(rotation); });
}

void PatternView::zoomAt(QPointF anchor, double factor)
{
    const View& view = m_document.scene().view;
    const double zoom = std::clamp(view.zoom * factor, 1.0, parameter("view.zoom").limits.high);
    const QPointF shift = (anchor - QRectF(rect()).center()) * (1.0 - view.zoom / zoom);
    if (zoom == 1.0)
        fit();
    else
        moveTo(zoom, {view.center[0] + shift.x() / place().width(), view.center[1] + shift.y() / place().height()});
}

void PatternView::fit()
{
    moveTo(1.0, {0.5, 0.5});
}

void PatternView::moveTo(double zoom, QPointF center)
{
    m_document.edit([&](Scene& scene) {
        scene.view.zoom = zoom;
        scene.view.center = {std::clamp(center.x(), 0.0, 1.0), std::clamp(center.y(), 0.0, 1.0)};
    });
}

} // namespace fringelight
