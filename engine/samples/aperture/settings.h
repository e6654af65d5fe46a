// An aperture as a scene describes it.
#pragma once

#include "engine/scene/parameter.h"

namespace fringelight {

enum class ApertureShape { Slit, DoubleSlit, Grating, Circle };

struct ApertureSettings {
    static const SampleKind& kind();
    ApertureShape shape = ApertureShape::DoubleSlit;
    QString picture;
    QString drawing;
    bool negative = false;
    double widthUm = 20.0;
    double lengthUm = 100.0;
    double spacingUm = 80.0;
    int slits = 6;
    std::array<int, 2> repeat{1, 1};
    std::array<double, 2> latticeUm{200.0, 200.0};
    double latticeDeg = 90.0;

    bool operator==(const ApertureSettings&) const = default;

    bool isMask() const { return !picture.isEmpty() || !drawing.isEmpty(); }
    bool is(ApertureShape wanted) const { return !isMask() && shape == wanted; }
    bool hasSlits() const { return !isMask() && shape != ApertureShape::Circle; }
    int slitCount() const
    {
        if (is(ApertureShape::Grating))
            return slits;
        return is(ApertureShape::DoubleSlit) ? 2 : 1;
    }
};

Table apertureRows();

const Kind& apertureKind();

} // namespace fringelight
