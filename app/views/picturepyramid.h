// A pinned or a measured picture, for the screen.
#pragma once

#include "engine/pipeline/engine.h"

namespace fringelight {

/// A picture that is kept on the host, in the sizes that a display needs to shrink it without losing spots.
class PicturePyramid {
public:
    explicit PicturePyramid(std::shared_ptr<const Picture> picture) : m_picture(std::move(picture)) {}

    const std::shared_ptr<const Picture>& picture() const { return m_picture; }

    /// With a longer side of at least `side`, if the picture has that, and less than twice as much.
    const Shown& at(int side)
    {
        constexpr int mostSide = 8192;
        int halvings = 0;
        for (int have = m_picture->info.size.maxCoeff(); have >= 2 * std::max(side, 1) || have > mostSide; have /= 2)
            ++halvings;
        if (std::exchange(m_halvings, halvings) != halvings) {
            Picture picture = halvings > 0 ? m_picture->halved() : *m_picture;
            for (int i = 1; i < halvings; ++i)
                picture = picture.halved();
            m_shown = {.info = picture.info,
                       .pixels = std::make_shared<Pixels>(Pixels{.values = std::move(picture.values)})};
        }
        return m_shown;
    }

private:
    std::shared_ptr<const Picture> m_picture;
    int m_halvings = -1;
    Shown m_shown;
};

} // namespace fringelight
