#include "engine/pipeline/legend.h"

#include "engine/samples/kind.h"

namespace fringelight {
namespace {

Legend microscopeLegend(Contrast contrast)
{
    switch (contrast) {
    case Contrast::Intensity:
        return {"intensity, relative to the illumination", ""};
    case Contrast::Transmittance:
        return {"transmittance", ""};
    default:
        return {"absorbance", "", Legend::Range::Signed};
    }
}

/// Which part of a vector is shown.
QString directionWords(const Aspect& aspect)
{
    if (aspect.component != Component::All)
        return " along " + QString("xyz"[int(aspect.component) - int(Component::X)]);
    return aspect.quantity > Quantity::Magnitude ? " along the polarisation" : "";
}

} // namespace

Legend legendOf(const Scene& scene)
{
    const Aspect& aspect = scene.look.view.aspect;
    if (const QString quanta = scene.physics.beam.radiation->quanta; !scene.showsField())
        return {quanta + " per pixel", quanta};
    if (scene.showsColor())
        return {.title = "brightness (photons/sr)", .unit = "photons/sr", .inColor = true};
    if (scene.plane() == ViewPlane::Microscope)
        return microscopeLegend(aspect.contrast);
    const auto [field, unit, nexusUnit] = kindOf(scene).fieldName(scene);
    const QString part = scene.fieldComponents() > 1 ? directionWords(aspect) : "";
    switch (aspect.quantity) {
    case Quantity::Intensity:
        return {'|' + field + "|²" + part + " (" + unit + "²)", unit + "²"};
    case Quantity::Magnitude:
        return {'|' + field + '|' + part + " (" + unit + ')', unit};
    case Quantity::Phase:
        return {"phase of " + field + part + " (°)", "°", Legend::Range::Cyclic};
    default:
        return {(aspect.quantity == Quantity::Real ? "Re " : "Im ") + field + part + " (" + unit + ')', unit,
                Legend::Range::Signed};
    }
}

} // namespace fringelight
