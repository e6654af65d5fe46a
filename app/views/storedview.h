// An export's own picture, for as long as its scene cannot be computed.
#pragma once

#include <QImage>
#include <QPainter>
#include <QWidget>

namespace fringelight {

class StoredView : public QWidget {
public:
    void setImage(const QImage& image)
    {
        m_image = image;
        setVisible(!image.isNull());
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QRectF place({}, QSizeF(m_image.size()).scaled(size(), Qt::KeepAspectRatio));
        place.moveCenter(QRectF(rect()).center());
        QPainter painter(this);
        painter.fillRect(rect(), palette().window());
        painter.setRenderHint(QPainter::SmoothPixmapTransform, place.width() < m_image.width());
        painter.drawImage(place, m_image);
    }

private:
    QImage m_image;
};

} // namespace fringelight
