#include "engine/detector/picture.h"

namespace fringelight {

float Picture::at(QPointF point) const
{
    const double x = point.x() * info.extent.width() / info.canvas.width();
    const double y = point.y() * info.extent.height() / info.canvas.height();
    const bool inside = x >= 0.0 && y >= 0.0 && x < info.size.width() && y < info.size.height();
    return inside ? values[size_t(y) * info.size.width() + size_t(x)] : noPanel;
}

Picture Picture::halved() const
{
    Picture half{info};
    half.info.size = {(info.size.width() + 1) / 2, (info.size.height() + 1) / 2};
    half.info.extent /= 2.0;
    half.values.assign(size_t(half.info.size.width()) * half.info.size.height(), noPanel);
    const float* value = values.data();
    for (int y = 0; y < info.size.height(); ++y) {
        float* row = &half.values[size_t(y / 2) * half.info.size.width()];
        for (int x = 0; x < info.size.width(); ++x)
            row[x / 2] = std::max(row[x / 2], *value++);
    }
    return half;
}

} // namespace fringelight
