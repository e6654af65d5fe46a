// Finds the spots of a measured image, against its local background.
#pragma once

#include "engine/io/formats.h"

namespace fringelight {

/// One panel's part of an image.
struct PanelPixels {
    PanelPixels(const Detector& detector, size_t panel, const std::vector<float>& image,
                const std::vector<uint8_t>& dead);

    const float* values;
    const uint8_t* mask;
    int width;
    int height;

    bool has(int f, int s) const
    {
        return f >= 0 && s >= 0 && f < width && s < height && mask[size_t(s) * width + f] == 0;
    }
    float at(int f, int s) const { return values[size_t(s) * width + f]; }
};

/// The mean and the standard deviation of what lies between a panel's spots, in tiles.
class Backdrop {
public:
    static constexpr int tileSide = 32;

    /// `quantum` is what one photon adds to a pixel.
    Backdrop(const PanelPixels& pixels, double quantum);

    /// Of the tile that holds the pixel.
    const Eigen::Vector2f& tileAt(int f, int s) const
    {
        return m_tiles[size_t(s / tileSide) * m_across + f / tileSide];
    }
    /// Interpolated between the tiles' centres.
    Eigen::Vector2f at(int f, int s) const;

private:
    int m_across;
    int m_down;
    std::vector<Eigen::Vector2f> m_tiles; ///< the deviation is negative where all is masked
};

/// A measured spot.
struct Peak {
    size_t panel = 0;
    Vector2 position; ///< its centroid (f, s), in pixels
    double photons = 0.0;
    double background = 0.0;              ///< in each pixel
    double radiusPx = 0.0;                ///< of a disc as large as the part that stands out
    Vector3 parallaxMm = Vector3::Zero(); ///< from its place on the panel to where its rays were counted
};

struct PeakSearch {
    std::vector<Backdrop> backdrops; ///< one for each panel
    std::vector<Peak> peaks;         ///< the strongest first
};

PeakSearch findPeaks(const Detector& detector, const MeasuredImage& image);

} // namespace fringelight
