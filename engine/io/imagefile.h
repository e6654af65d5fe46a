// Detector images in the formats that hold plain frames, and what their headers say of the experiment.
#pragma once

#include "engine/io/readers.h"
#include <span>

namespace fringelight {

/// Of a flat detector, in the terms of the simple one.
struct ImageHeader {
    std::array<int, 2> pixels{};
    std::optional<std::array<double, 2>> pixelMm;
    std::optional<double> distanceMm;
    std::optional<std::array<double, 2>> beamCenterPx;
    double twoThetaDeg = 0.0;
    std::optional<double> wavelengthAngstrom;
    std::optional<Sensor> sensor;
    std::optional<Goniometer> goniometer;
    std::optional<double> polarization;
};

/// It must not outlive its InputFile.
struct ImageFile {
    ImageHeader header;
    int frames = 1;
    /// A frame in its stored order, with NaN where it is masked. Throws InputError.
    std::function<std::vector<float>(int frame)> read;
};

ImageFile openCbf(InputFile& file);
ImageFile openSmv(InputFile& file);
ImageFile openEdf(InputFile& file);
ImageFile openMrc(InputFile& file);
ImageFile openNpy(InputFile& file);
ImageFile openTiff(InputFile& file);
/// A PNG or JPEG. Of film, whose spots are dark, it gives the blackening.
ImageFile openScan(InputFile& file);
/// Just the header: which of its arrays is the image depends on the detector.
ImageFile openHdf5Image(InputFile& input);
/// One frame in a detector's layout, with NaN where it is masked.
struct StoredFrame {
    std::vector<float> values;
    int frames = 1; ///< how many there are
};

StoredFrame readHdf5Frame(const Measured& measured, const DataLayout& layout);

/// By the file's content.
ImageFile openImage(InputFile& file);

/// Adds what the comments of a PILATUS or an EIGER say, as CBF and TIFF files have them.
void readPilatusHeader(const QString& text, ImageHeader& header);

/// Nothing unless the header places the detector.
std::optional<Geometry> geometryOf(const ImageHeader& header);

/// How a pixel is stored.
struct PixelType {
    enum Kind { Unsigned, Signed, Float };

    Kind kind = Unsigned;
    int bytes = 2;
    bool bigEndian = false;
};

/// The greatest value of an unsigned type of 16 bits or more is masked.
void decodePixels(const char* stored, PixelType type, std::span<float> pixels);

/// Throws InputError unless those are the sides of an image within the limit.
std::array<int, 2> checkedSides(const InputFile& file, double width, double height);

/// Frames that lie one after another from `offset` on. Throws InputError if the file is too short for them.
ImageFile plainFrames(InputFile& file, const ImageHeader& header, double offset, PixelType type, double frames = 1.0);

} // namespace fringelight
