#include "engine/samples/aliasing.h"

#include "engine/base/units.h"

#include <QStringList>

namespace fringelight {

/// A grid aliases once its steps are longer than a fringe, which is 1/size wide in q.
std::optional<Note> aliasingNote(const Setup& setup)
{
    const Sampling& sampling = setup.sampling;
    if (setup.converges() || setup.keepsField())
        return std::nullopt;
    const double size = setup.sample->sizeAngstrom();
    const double inPixel = size * setup.spectrum.highestK() * setup.detector->widestPixelAngle();
    const double inBand = size * setup.detector->scatteringRange().second *
                          std::ranges::max(setup.spectrum.bands, {}, &Band::width).width;
    QStringList needs;
    if (inPixel > sampling.subpixels)
        needs << QString::number(std::ceil(inPixel), 'f', 0) + " sub-pixels a side";
    if (inBand > sampling.wavelengths)
        needs << QString::number(std::ceil(inBand), 'f', 0) + " wavelengths";
    const double inTilts =
        size * (setup.qRange().second * degree * (setup.goniometer.rangeDeg + 2.0 * setup.sample->mosaicDeg()) +
                setup.spectrum.highestK() * 2.0 * milliradian * setup.beam.widestDivergenceMrad());
    if (inTilts > sampling.tilts)
        needs << QString::number(std::ceil(inTilts), 'f', 0) + " tilts";
    if (needs.isEmpty())
        return std::nullopt;
    return Note{
        "The fixed grid is too coarse for this sample, so spots and fringes are missed or false. It needs at least " +
            needs.join(" and ") + "; or set the sampling mode to auto.",
        true};
}

} // namespace fringelight
