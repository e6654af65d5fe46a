#include "engine/detector/picture.h"

namespace fringelight {

float Picture::at(const Vector2& point) const
{
    const double x = point.x() * info.extent.x() / info.canvas.x();
    const double y = point.y() * info.extent.y() / info.canvas.y();
    const bool inside = x >= 0.0 && y >= 0.0 && x < info.size.x() && y < info.size.y();
    return inside ? values[size_t(y) * info.size.x() + size_t(x)] : noPanel;
}

Picture Picture::halved() const
{
    Picture half{info};
    half.info.size = {(info.size.x() + 1) / 2, (info.size.y() + 1) / 2};
    half.info.extent /= 2.0;
    half.values.assign(size_t(half.info.size.x()) * half.info.size.y(), noPanel);
    const float* value = values.data();
    for (int y = 0; y < info.size.y(); ++y) {
        float* row = &half.values[size_t(y / 2) * half.info.size.x()];
        for (int x = 0; x < info.size.x(); ++x)
            row[x / 2] = stronger(row[x / 2], *value++);
    }
    return half;
}

Picture Picture::less(const Picture& other) const
{
    Picture difference = *this;
    std::ranges::transform(values, other.values, difference.values.begin(), [](float own, float taken) {
        return isData(own) && isData(taken) ? own - taken : std::min(own, taken);
    });
    return difference;
}

} // namespace fringelight
