// One small image, and one experiment, as each format's own description has it stored.
#pragma once

#include "tests/support/photographs.h"

#include <QBuffer>
#include <QDataStream>
#include <QImage>

namespace fringelight {

/// 7 × 5 pixels that tell their own place, with steps of every size that a packing knows.
inline std::vector<int32_t> sampleCounts()
{
    std::vector<int32_t> counts(35);
    for (int i = 0; i < 35; ++i)
        counts[i] = 10 * (i / 7) + i % 7;
    counts[9] = 300;
    counts[20] = 40'000;
    return counts;
}

template <typename... Values>
QByteArray packed(QDataStream::ByteOrder order, const Values&... values)
{
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    stream.setByteOrder(order);
    stream.setFloatingPointPrecision(QDataStream::SinglePrecision);
    (stream << ... << values);
    return bytes;
}

template <typename T>
QByteArray samplePixels(QDataStream::ByteOrder order = QDataStream::LittleEndian)
{
    QByteArray bytes;
    for (const int32_t count : sampleCounts())
        bytes += packed(order, T(count));
    return bytes;
}

inline QByteArray sampleCbf()
{
    QByteArray offsets;
    for (int before = 0; const int32_t count : sampleCounts()) {
        const int step = count - std::exchange(before, count);
        if (std::abs(step) < 128)
            offsets += char(step);
        else if (std::abs(step) < 32'768)
            offsets += packed(QDataStream::LittleEndian, qint8(-128), qint16(step));
        else
            offsets += packed(QDataStream::LittleEndian, qint8(-128), qint16(-32'768), qint32(step));
    }
    return "###CBF: VERSION 1.5\n_array_data.header_contents\n;\n# Pixel_size 172e-6 m x 172e-6 m\n# Silicon sensor, "
           "thickness 0.000320 m\n"
           "# Wavelength 1.0000 A\n# Detector_distance 0.25000 m\n# Beam_xy (2.50, 4.00) pixels\n# Start_angle 12.0 "
           "deg.\n"
           "# Angle_increment 0.25 deg.\n# Polarization "
           "0.990\n;\nconversions=\"x-CBF_BYTE_OFFSET\"\nX-Binary-Size-Fastest-Dimension: 7\n"
           "X-Binary-Size-Second-Dimension: 5\n\n\x0c\x1a\x04\xd5" +
           offsets;
}

inline QByteArray sampleTiff()
{
    constexpr QDataStream::ByteOrder order = QDataStream::BigEndian;
    QByteArray bytes = "MM" + packed(order, quint16(42), quint32(8), quint16(7));
    for (const auto& [tag, value] : {std::pair{256, 7}, {257, 5}, {258, 16}, {262, 1}, {273, 98}, {278, 5}, {279, 70}})
        bytes += packed(order, quint16(tag), quint16(4), quint32(1), quint32(value));
    return bytes + packed(order, quint32(0)) + samplePixels<quint16>(order);
}

inline QByteArray samplePng()
{
    const QByteArray pixels = samplePixels<quint16>();
    QBuffer buffer;
    QImage(reinterpret_cast<const uchar*>(pixels.constData()), 7, 5, 14, QImage::Format_Grayscale16)
        .save(&buffer, "PNG");
    return buffer.data();
}

inline std::map<QString, QByteArray> sampleImages()
{
    const std::vector<int32_t> counts = sampleCounts();
    return {
        {"CBF", sampleCbf()},
        {"SMV",
         QByteArray(
             "{\nHEADER_BYTES=  "
             "512;\nDIM=2;\nBYTE_ORDER=big_endian;\nTYPE=unsigned_short;\nSIZE1=7;\nSIZE2=5;\nPIXEL_SIZE=0.172;\n"
             "DISTANCE=250;\nWAVELENGTH=1.0;\nBEAM_CENTER_X=0.43;\nBEAM_CENTER_Y=0.688;\n}\n")
                 .leftJustified(512) +
             samplePixels<quint16>(QDataStream::BigEndian)},
        {"EDF", QByteArray("{\nHeaderID = EH:000001:000000:000000 ;\nByteOrder = LowByteFirst ;\nDataType = "
                           "SignedInteger ;\nDim_1 = 7 ;\nDim_2 = 5 ;\n")
                        .leftJustified(510) +
                    "}\n" + samplePixels<qint32>()},
        {"MRC",
         (packed(QDataStream::LittleEndian, 7, 5, 1, 2).leftJustified(208, '\0') + "MAP DD").leftJustified(1024, '\0') +
             samplePixels<float>()},
        {"NumPy", npyBytes({counts.begin(), counts.end()}, "5, 7")},
        {"TIFF", sampleTiff()},
        {"PNG", samplePng()}};
}

/// The detector of that CBF: pixels of 0.172 mm, 250 mm away, with the beam of 1 Å at (2.5, 4).
inline std::map<QString, QByteArray> sampleGeometries()
{
    return {{"XDS.INP",
             "JOB= XYCORR INIT\nNX=7 NY=5 QX=0.172 QY=0.172 ! ORGX=9\nORGX= 3.0 ORGY=4.5\nDETECTOR_DISTANCE= "
             "250\nX-RAY_WAVELENGTH=1.0\n"
             "DIRECTION_OF_DETECTOR_X-AXIS= 1 0 0\nDIRECTION_OF_DETECTOR_Y-AXIS= 0 1 0\nROTATION_AXIS= 1 0 0\n"},
            {"XPARM", " XPARM.XDS    VERSION Jan 10, 2022\n 1 12.0 0.25 1.0 0.0 0.0\n 1.0 0.0 0.0 1.0\n 1 10 20 30 90 "
                      "90 90\n 0 -10 0\n 0 0 20\n -30 0 0\n"
                      " 1 7 5 0.172 0.172\n 3.0 4.5 250.0\n 1 0 0\n 0 1 0\n 0 0 1\n"},
            {"poni", "# Calibration\nponi_version: 2\nDetector: Detector\nDetector_config: {\"pixel1\": 0.000172, "
                     "\"pixel2\": 0.000172, \"max_shape\": [5, 7]}\n"
                     "Distance: 0.25\nPoni1: 0.000688\nPoni2: 0.00043\nRot1: 0\nRot2: 0\nRot3: 0\nWavelength: 1e-10\n"},
            {"expt", R"({"__id__": "ExperimentList", "experiment": [{"beam": 0, "detector": 0, "crystal": 0}],
"beam": [{"direction": [0, 0, 1], "wavelength": 1.0}],
"detector": [{"panels": [{"fast_axis": [1, 0, 0], "slow_axis": [0, -1, 0], "origin": [-0.43, 0.688, -250], "image_size": [7, 5], "pixel_size": [0.172, 0.172]}]}],
"crystal": [{"real_space_a": [0, 10, 0], "real_space_b": [0, 0, -20], "real_space_c": [-30, 0, 0]}]})"}};
}

/// The crystal of that XPARM and that .expt: a along y, b along z, and c along x.
inline QByteArray sampleStream()
{
    return "CrystFEL stream format 2.3\n----- Begin chunk -----\n--- Begin crystal\nastar = +0.0 +1.0 +0.0 "
           "nm^-1\nbstar = +0.0 +0.0 +0.5 nm^-1\n"
           "cstar = +0.33333333 +0.0 +0.0 nm^-1\n--- End crystal\n----- End chunk -----\n";
}

} // namespace fringelight
