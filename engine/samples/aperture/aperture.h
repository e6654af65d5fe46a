// An aperture with its picture read. It lies in the sample's xy plane, centred on the origin; lengths are in µm.
#pragma once

#include "engine/base/units.h"
#include "engine/samples/aperture/settings.h"
#include "engine/sampling/setup.h"
#include "engine/structure/mask.h"

namespace fringelight {

class Aperture : public Specimen {
public:
    Aperture(const ApertureSettings& given, const std::shared_ptr<const Mask>& read) : settings(given), mask(read)
    {
        if (settings.slitCount() > 1 && settings.spacingUm < settings.widthUm) { // slits that overlap are one
            settings.widthUm += (settings.slitCount() - 1) * settings.spacingUm;
            settings.shape = ApertureShape::Slit;
        }
    }

    ApertureSettings settings;
    std::shared_ptr<const Mask> mask; ///< null for a shape; seen along the beam, so its right is −x and its top +y

    bool operator==(const Aperture&) const = default;

    /// Of one slit, of the circle or of the mask.
    Vector2 openingUm() const
    {
        if (mask)
            return settings.widthUm * Vector2(1.0, double(mask->height) / mask->width);
        return {settings.widthUm, settings.hasSlits() ? settings.lengthUm : settings.widthUm};
    }
    /// Of all that is repeated on the lattice.
    Vector2 motifUm() const { return openingUm() + Vector2((settings.slitCount() - 1) * settings.spacingUm, 0.0); }
    /// The lattice's axes, as columns.
    Eigen::Matrix2d latticeUm() const
    {
        const auto [a, b] = settings.latticeUm;
        return Eigen::Matrix2d{{-a, -b * std::cos(settings.latticeDeg * degree)},
                               {0.0, b * std::sin(settings.latticeDeg * degree)}};
    }
    Vector2 wholeUm() const
    {
        return motifUm() + latticeUm().cwiseAbs() * Vector2(settings.repeat[0] - 1, settings.repeat[1] - 1);
    }
    double sizeAngstrom() const override { return angstromPerUm * wholeUm().norm(); }
};

/// The setup must be of one.
inline const Aperture& apertureOf(const Setup& setup)
{
    return static_cast<const Aperture&>(*setup.sample);
}

} // namespace fringelight
