// Panels of pixels in the lab, what of them is masked, and how they lie in a data file.
#pragma once

#include "engine/scene/physics.h"

namespace fringelight {

/// A rectangle of pixels. The point (f, s), in pixels, is at corner + f·fast + s·slow in the lab.
struct Panel {
    QString name;
    int width = 0; ///< along fast
    int height = 0;
    Vector3 cornerMm = Vector3::Zero();
    Vector3 fastMm = Vector3::Zero();
    Vector3 slowMm = Vector3::Zero();
    size_t dataStart = 0; ///< where its first pixel is in a frame of the data, counted through all dimensions

    bool operator==(const Panel&) const = default;

    Vector3 at(double f, double s) const { return cornerMm + f * fastMm + s * slowMm; }
    /// Takes (f, s, 1) to the lab.
    Matrix3 toLab() const { return (Matrix3() << fastMm, slowMm, cornerMm).finished(); }
    std::array<Vector3, 4> corners() const { return {at(0, 0), at(width, 0), at(width, height), at(0, height)}; }
    /// About the sample.
    void turn(const Matrix3& rotation)
    {
        for (Vector3* vector : {&cornerMm, &fastMm, &slowMm})
            *vector = rotation * *vector;
    }
    size_t pixelCount() const { return size_t(width) * size_t(height); }
    bool contains(const Vector2& point) const
    {
        return point.minCoeff() >= 0.0 && point.x() <= width && point.y() <= height;
    }
    /// The (f, s) that a ray from the sample meets in the panel's plane, if it meets that at all.
    std::optional<Vector2> meet(const Vector3& direction) const;
};

/// Pixels of one panel that record nothing: those whose centre (f, s) has toBox · (f, s, 1) in the box.
struct BadRegion {
    size_t panel = 0;
    Eigen::Matrix<double, 2, 3> toBox = Eigen::Matrix<double, 2, 3>::Identity();
    Vector2 low = Vector2::Zero();
    Vector2 high = Vector2::Zero();
    bool isGap = false; ///< between a maker's modules, where there is no sensor

    bool operator==(const BadRegion&) const = default;
};

/// The shape of one frame in a data file, and how the panels' pixels run in it.
struct DataLayout {
    std::vector<size_t> shape;
    size_t slowAxis = 0;
    size_t fastAxis = 1;
    QString path; ///< where else readers look for the data in an HDF5 file

    bool operator==(const DataLayout&) const = default;

    size_t count() const { return shape.front() * stride(0); }
    size_t stride(size_t axis) const;
    /// The index along each dimension of an entry that is counted through all of them.
    std::vector<size_t> indicesOf(size_t entry) const;
};

/// An image on the device holds panel after panel, row after row. Each panel starts at a multiple of this, so that
/// no vector of pixels spans two.
constexpr size_t panelAlignment = 16;

inline size_t alignedLength(size_t pixels)
{
    return (pixels + panelAlignment - 1) / panelAlignment * panelAlignment;
}

struct Detector {
    std::vector<Panel> panels;
    std::vector<BadRegion> badRegions;
    double beamStopMm = 0.0;
    DataLayout layout;

    bool operator==(const Detector&) const = default;

    /// Where each panel starts in an image, and lastly the image's length.
    std::vector<size_t> imageStarts() const;
    /// For each entry of an image, 1 if it records nothing.
    std::vector<uint8_t> mask() const;
    /// The same area, in pixels `factor` times as wide. It has no data layout.
    Detector binned(int factor) const;
    Vector3 meanCornerMm() const;
    /// The least and the greatest |u − ẑ| = 2 sin θ on the panels.
    std::pair<double, double> scatteringRange() const;
    /// The widest angle that any pixel spans along fast or slow, in radians.
    double widestPixelAngle() const;

    /// An image as a frame of the data. Entries that belong to no panel get `fill`.
    template <typename T>
    std::vector<T> toData(const std::vector<T>& image, T fill) const
    {
        std::vector<T> data(layout.count(), fill);
        forEachPixel([&](size_t inImage, size_t inData) { data[inData] = image[inImage]; });
        return data;
    }

    /// Calls `visit` with each pixel's place in an image and in a frame of the data.
    template <typename Visit>
    void forEachPixel(Visit visit) const
    {
        const std::vector<size_t> starts = imageStarts();
        const size_t slowStride = layout.stride(layout.slowAxis);
        const size_t fastStride = layout.stride(layout.fastAxis);
        for (size_t i = 0; i < panels.size(); ++i) {
            size_t pixel = starts[i];
            for (int s = 0; s < panels[i].height; ++s)
                for (int f = 0; f < panels[i].width; ++f)
                    visit(pixel++, panels[i].dataStart + s * slowStride + f * fastStride);
        }
    }
};

/// The simple detector or the explicit panels of a scene.
Detector detectorOf(const DetectorSettings& settings);

} // namespace fringelight
