#include "app/controls/drawingcontrol.h"

#include "app/controls/icons.h"
#include "engine/io/maskfile.h"

#include <QLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QPushButton>

namespace fringelight {
namespace {

/// With one round hole, so that there is something to see.
Mask firstDrawing()
{
    constexpr int side = 48;
    Mask mask{side, side};
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
            mask.transmission.push_back(std::hypot(x - 23.5, y - 23.5) < 4.0 ? 1.0F : 0.0F);
    return mask;
}

} // namespace

DrawingControl::DrawingControl(const Parameter& row) : Control(row), m_pad(named(new QWidget, "pad"))
{
    QPushButton* begin = named(new QPushButton(iconOf("edit"), tr("Draw a mask")), "begin");
    QPushButton* wipe = named(new QPushButton(tr("Wipe")), "wipe");
    QToolButton* clear = named(iconButton({}, "close", tr("Do without the drawing")), "clear");
    m_beginning = addLine(new QLabel(row.label), {begin});
    m_tools = addLine(new QLabel(row.label), {wipe, clear});
    m_pad->setFixedHeight(12 * fontMetrics().height());
    m_pad->setCursor(Qt::CrossCursor);
    m_pad->setToolTip(tr("Draw openings with the left button, and close them with the right"));
    m_pad->installEventFilter(this);
    layout()->addWidget(m_pad);
    connect(begin, &QPushButton::clicked, this, [this] { emit edited(drawingText(firstDrawing())); });
    connect(wipe, &QPushButton::clicked, this, [this] { emit edited(drawingText(m_mask).replace('#', '.')); });
    connect(clear, &QToolButton::clicked, this, [this] { emit edited({}); });
}

void DrawingControl::showValue(const Value& value, bool given)
{
    m_beginning->setVisible(!given);
    m_tools->setVisible(given);
    m_pad->setVisible(given);
    if (given)
        m_mask = maskOfDrawing(std::get<QString>(value));
    m_pad->update();
}

QRectF DrawingControl::paper() const
{
    QRectF paper({}, QSizeF(m_mask.width, m_mask.height).scaled(m_pad->size(), Qt::KeepAspectRatio));
    paper.moveCenter(QRectF(m_pad->rect()).center());
    return paper;
}

void DrawingControl::stroke(QPointF to, bool opens)
{
    const double pixel = paper().width() / m_mask.width;
    const double radius = std::max(m_mask.width / 32.0, 0.71);
    const QLineF line = QLineF(std::exchange(m_lastPoint, to) - paper().topLeft(), to - paper().topLeft());
    const QPointF along(line.dx(), line.dy());
    Mask mask = m_mask;
    for (int y = 0; y < mask.height; ++y) {
        for (int x = 0; x < mask.width; ++x) {
            const QPointF center = pixel * QPointF(x + 0.5, y + 0.5);
            const double share =
                QPointF::dotProduct(center - line.p1(), along) / std::max(QPointF::dotProduct(along, along), 1e-9);
            if (QLineF(center, line.pointAt(std::clamp(share, 0.0, 1.0))).length() < radius * pixel)
                mask.transmission[size_t(y) * mask.width + x] = opens ? 1.0F : 0.0F;
        }
    }
    emit edited(drawingText(mask));
}

bool DrawingControl::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Paint) {
        QImage image(m_mask.width, m_mask.height, QImage::Format_RGB32);
        std::ranges::transform(m_mask.transmission, reinterpret_cast<QRgb*>(image.bits()),
                               [](float open) { return open > 0.5F ? 0xffffffffU : 0xff000000U; });
        QPainter(m_pad).drawImage(paper(), image);
        return true;
    }
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (mouse == nullptr || mouse->buttons() == Qt::NoButton)
        return false;
    if (mouse->isBeginEvent())
        m_lastPoint = mouse->position();
    stroke(mouse->position(), mouse->buttons() == Qt::LeftButton && !mouse->modifiers().testFlag(Qt::ShiftModifier));
    return true;
}

} // namespace fringelight
