// TIFF through libtiff, and scans of film through Qt.
#include "engine/io/imagefile.h"

#include <QBuffer>
#include <QImageReader>
#include <QSysInfo>

#include <tiffio.h>

namespace fringelight {
namespace {

/// The file's bytes, which may have been gzipped, as libtiff reads them.
class TiffInMemory {
public:
    explicit TiffInMemory(InputFile& file)
    {
        m_buffer.setData(file.bytes());
        m_buffer.open(QIODevice::ReadOnly);
        TIFFSetErrorHandler(nullptr);
        TIFFSetWarningHandler(nullptr);
        const auto read = [](thandle_t buffer, void* data, tmsize_t size) -> tmsize_t {
            return static_cast<QBuffer*>(buffer)->read(static_cast<char*>(data), size);
        };
        const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
            auto* buffer = static_cast<QBuffer*>(handle);
            const toff_t place = offset + toff_t(std::array<qint64, 3>{0, buffer->pos(), buffer->size()}[whence]);
            return std::cmp_less_equal(place, buffer->size()) && buffer->seek(qint64(place)) ? place : toff_t(-1);
        };
        m_tiff = TIFFClientOpen(
            "image", "rm", &m_buffer, read, read, seek, [](thandle_t) { return 0; },
            [](thandle_t buffer) { return toff_t(static_cast<QBuffer*>(buffer)->size()); }, nullptr, nullptr);
        if (m_tiff == nullptr)
            file.refuse(0, "it is cut short or damaged; copy it again");
    }
    TiffInMemory(const TiffInMemory&) = delete;
    TiffInMemory& operator=(const TiffInMemory&) = delete;
    ~TiffInMemory() { TIFFClose(m_tiff); }

    TIFF* get() const { return m_tiff; }

    template <typename T>
    T field(uint32_t tag) const
    {
        T value{};
        TIFFGetFieldDefaulted(m_tiff, tag, &value);
        return value;
    }
    std::array<int, 2> sides(const InputFile& file) const
    {
        return checkedSides(file, field<uint32_t>(TIFFTAG_IMAGEWIDTH), field<uint32_t>(TIFFTAG_IMAGELENGTH));
    }

private:
    QBuffer m_buffer;
    TIFF* m_tiff = nullptr;
};

/// Of the first sample of each pixel. A strip is a tile as wide as the image.
std::vector<float> readTiffPage(const InputFile& file, const TiffInMemory& tiff)
{
    const auto [width, height] = tiff.sides(file);
    const bool isTiled = TIFFIsTiled(tiff.get()) != 0;
    const size_t across = isTiled ? tiff.field<uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const size_t down = isTiled ? tiff.field<uint32_t>(TIFFTAG_TILELENGTH)
                                : std::min<uint32_t>(tiff.field<uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
    const size_t samples = tiff.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG
                               ? tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL)
                               : 1;
    const int bits = tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const int format = tiff.field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
    if (bits % 8 != 0 || bits == 0 || bits > 64 || samples == 0 || samples > 4 || format > SAMPLEFORMAT_IEEEFP ||
        format == 0)
        file.refuse(0, "its pixels are of a kind that no detector writes; save it with 8, 16 or 32 bits of grey");
    checkedSides(file, double(across), double(down));
    const PixelType type{PixelType::Kind(format - 1), bits / 8, QSysInfo::ByteOrder == QSysInfo::BigEndian};
    std::vector<float> pixels(size_t(width) * height);
    std::vector<char> block(across * down * samples * type.bytes);
    std::vector<float> row(across * samples);
    for (size_t top = 0, index = 0; std::cmp_less(top, height); top += down) {
        for (size_t left = 0; std::cmp_less(left, width); left += across, ++index) {
            if ((isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff.get(), uint32_t(index), block.data(),
                                                                       tmsize_t(block.size())) < 0)
                file.refuse(0, "it is cut short or damaged; copy it again");
            for (size_t y = 0; y < std::min(down, height - top); ++y) {
                decodePixels(&block[y * row.size() * type.bytes], type, row);
                for (size_t x = 0; x < std::min(across, width - left); ++x)
                    pixels[(top + y) * width + left + x] = row[x * samples];
            }
        }
    }
    if (type.kind == PixelType::Signed && bits == 32) // as a PILATUS marks its gaps
        std::ranges::replace_if(pixels, [](float value) { return value < 0.0F; }, NAN);
    return pixels;
}

} // namespace

ImageFile openTiff(InputFile& file)
{
    const auto tiff = std::make_shared<TiffInMemory>(file);
    ImageHeader header{tiff->sides(file)};
    if (const char* description = nullptr; TIFFGetField(tiff->get(), TIFFTAG_IMAGEDESCRIPTION, &description) != 0)
        readPilatusHeader(QString::fromLatin1(description), header);
    return {header, std::max(int(TIFFNumberOfDirectories(tiff->get())), 1), [=, &file](int frame) {
                if (TIFFSetDirectory(tiff->get(), frame) == 0 || tiff->sides(file) != header.pixels)
                    file.refuse(0,
                                "that page is damaged, or is not of the first one's size; give another measured.frame");
                return readTiffPage(file, *tiff);
            }};
}

ImageFile openScan(InputFile& file)
{
    QBuffer buffer;
    buffer.setData(file.bytes());
    QImageReader reader(&buffer);
    const QSize size = reader.size();
    const std::array sides = checkedSides(file, size.width(), size.height());
    QImageReader::setAllocationLimit(2048);
    QImage gray = reader.read();
    const float unit = gray.format() == QImage::Format_Grayscale16 || gray.depth() == 64 ? 1.0F : 257.0F;
    gray.convertTo(QImage::Format_Grayscale16);
    if (gray.isNull())
        file.refuse(0, "it is cut short or damaged (" + reader.errorString() + "); copy it again");
    return {{sides}, 1, [gray, unit](int /*frame*/) {
                std::vector<float> pixels;
                for (int y = 0; y < gray.height(); ++y)
                    for (const quint16 value :
                         std::span(reinterpret_cast<const quint16*>(gray.constScanLine(y)), gray.width()))
                        pixels.push_back(float(value) / unit);
                if (std::vector<float> sorted = pixels;
                    2.0 * quantile(sorted, 0.5) > quantile(sorted, 0.0005) + quantile(sorted, 0.9995))
                    for (float& pixel : pixels)
                        pixel = 65535.0F / unit - pixel;
                return pixels;
            }};
}

} // namespace fringelight
