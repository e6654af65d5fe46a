// Measured images, written as a detector's software writes them.
#pragma once

#include "engine/io/hdf5.h"
#include "tests/support/fixtures.h"

#include <filesystem>
#include <thread>

namespace fringelight {

/// The bytes of an HDF5 file with one frame of that type, and with an NXmx mask unless that is empty.
inline QByteArray measuredFile(const Scene& scene, const Image& values, hid_t type = H5T_NATIVE_FLOAT,
                               const std::vector<int32_t>& mask = {})
{
    const auto [width, height] = scene.physics.detector.pixels;
    const hdf5::Shape shape{hsize_t(height), hsize_t(width)};
    const QString path = scratchPath("being-measured.h5");
    {
        const hdf5::Node file = hdf5::Node::create(path);
        const hdf5::Node entry = file.group("entry", "NXentry");
        const hdf5::Handle space(H5Screate_simple(2, shape.data(), nullptr));
        const hdf5::Node group = entry.group("data", "NXdata");
        const hdf5::Handle data(H5Dcreate2(group.id(), "data", type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        hdf5::check(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
        if (!mask.empty())
            entry.group("instrument", "NXinstrument").group("detector", "NXdetector").array("pixel_mask", mask, shape);
    }
    return readBytes(path);
}

inline Image flatImage(const Scene& scene, double photons)
{
    const auto [width, height] = scene.physics.detector.pixels;
    Image image(size_t(width) * size_t(height), photons);
    return image;
}

/// Gives a file new content: in place, or by renaming another file over it.
inline void overwrite(const QString& path, const QByteArray& content, bool byRename)
{
    std::this_thread::sleep_for(std::chrono::milliseconds(20)); // a file's times are only as fine as the kernel's tick
    QFile file(byRename ? path + ".part" : path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
        throw Error(file.errorString());
    file.close();
    if (byRename)
        std::filesystem::rename(file.filesystemFileName(), QFileInfo(path).filesystemFilePath());
}

} // namespace fringelight
