// An image laid out as it is seen, on the host.
#pragma once

#include "engine/base/algebra.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace fringelight {

/// Photons in a typical faint pixel and in a bright one, from which the contrast is set.
struct Levels {
    double faint = 0.0;
    double bright = 0.0;

    bool operator==(const Levels&) const = default;

    /// Those that show two pictures on one scale. A picture without photons has no say.
    Levels with(const Levels& other) const
    {
        return {faint > 0.0 && other.faint > 0.0 ? std::min(faint, other.faint) : std::max(faint, other.faint),
                std::max(bright, other.bright)};
    }
};

// What a picture holds where it has nothing to show. They are below any value, so data win where it is shrunk.
constexpr float maskedPixel = -1e38F;
constexpr float noPanel = -2e38F;

inline bool isData(float value)
{
    return value > maskedPixel;
}

/// Of two pixels that become one: data, and of those the greater in size.
inline float stronger(float one, float other)
{
    return isData(one) && isData(other) && one + other < 0.0F ? std::min(one, other) : std::max(one, other);
}

/// A pixel holds no more than this, or than a float does.
constexpr float mostPhotons = 1e36F;
constexpr auto clampWarning =
    "Some pixels are clamped near 1e36, where single precision ends. Lower the fluence, or add a beam stop.";

/// The panels assembled as seen from the sample, row by row from the top, in the unit of the scene's Legend.
struct PictureInfo {
    PixelSize size = PixelSize::Zero();
    Vector2 extent = Vector2::Zero(); ///< the part of it that the detector fills, since shrinking rounds the size up
    PixelSize canvas = PixelSize::Zero(); ///< the size that it has at the detector's own resolution
    Levels levels;
    bool isClamped = false; ///< whether some pixel has reached mostPhotons
};

struct Picture {
    /// One that has a value for each pixel of its canvas.
    static Picture ofSize(const PixelSize& size, std::vector<float> values, const Levels& levels = {})
    {
        return {{.size = size, .extent = size.cast<double>(), .canvas = size, .levels = levels}, std::move(values)};
    }
    PictureInfo info;
    std::vector<float> values;

    /// The value at a point of the canvas.
    float at(const Vector2& point) const;
    /// Half as wide and high, keeping the strongest pixels.
    Picture halved() const;
    /// Less another of the same size, where both have data.
    Picture less(const Picture& other) const;
};

} // namespace fringelight
