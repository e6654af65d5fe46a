// The keys of an aperture.
#include "engine/io/maskfile.h"
#include "engine/samples/aperture/settings.h"

namespace fringelight {
namespace {

Condition ofAperture(const QString& need, const std::function<bool(const ApertureSettings&)>& test)
{
    return {need, [test](const Scene& scene) { return test(scene.physics.sample.as<ApertureSettings>()); }};
}

QString drawingObjection(const Value& value)
{
    try {
        maskOfDrawing(std::get<QString>(value));
    } catch (const KeyError& error) {
        return QString(error.what()).section(": ", 1);
    }
    return {};
}

} // namespace

Table apertureRows()
{
    using enum Placement;
    const auto member = [](auto pointer) { return sampleField(pointer); };
    const Condition isRepeated = ofAperture("aperture.repeat above 1", [](const ApertureSettings& aperture) {
        return std::ranges::max(aperture.repeat) > 1;
    });
    return {
        {.key = "aperture.shape",
         .field = member(&ApertureSettings::shape),
         .label = "Shape",
         .help = "The opening in a flat, opaque screen across the beam. Slits stand upright.",
         .placement = InSight,
         .choices = {"slit", "double_slit", "grating", "circle"},
         .applies =
             ofAperture("neither aperture.picture nor aperture.drawing", std::not_fn(&ApertureSettings::isMask))},
        {.key = "aperture.picture",
         .field = member(&ApertureSettings::picture),
         .label = "Picture",
         .help =
             "A PNG, JPEG, GIF or BMP as the mask, seen along the beam. White lets the light through, and grey that "
             "share of its amplitude.",
         .placement = InSight,
         .role = FileRole::Mask,
         .fileFilter = "Pictures (*.png *.jpg *.jpeg *.gif *.bmp)",
         .group = "mask"},
        {.key = "aperture.drawing",
         .field = member(&ApertureSettings::drawing),
         .label = "Drawing",
         .help = "A mask that is kept in the scene: rows of # where light passes, and of full stops elsewhere. In the "
                 "window, draw it with the mouse.",
         .placement = InSight,
         .editor = Editor::Drawing,
         .group = "mask",
         .objection = drawingObjection},
        {.key = "aperture.negative",
         .field = member(&ApertureSettings::negative),
         .label = "Negative",
         .help = "Swaps the open and the closed parts within the mask's frame.",
         .placement = InSight,
         .applies = ofAperture("aperture.picture or aperture.drawing", &ApertureSettings::isMask)},
        {.key = "aperture.width_um",
         .field = member(&ApertureSettings::widthUm),
         .label = "Width",
         .unit = "µm",
         .help = "Of a slit, of the circle, or of the whole mask. A narrower opening gives a wider pattern.",
         .placement = InSight,
         .limits = {0.01, 1e5},
         .slider = {2, 500},
         .logarithmic = true,
         .isSize = true},
        {.key = "aperture.length_um",
         .field = member(&ApertureSettings::lengthUm),
         .label = "Slit length",
         .unit = "µm",
         .help = "How tall each slit is. A long one gathers the pattern into a line.",
         .placement = InSight,
         .limits = {0.01, 1e5},
         .slider = {2, 1000},
         .logarithmic = true,
         .applies = ofAperture("a slit, a double slit or a grating", &ApertureSettings::hasSlits)},
        {.key = "aperture.spacing_um",
         .field = member(&ApertureSettings::spacingUm),
         .label = "Spacing",
         .unit = "µm",
         .help = "From the middle of one slit to the next. Bright fringes lie where d sin θ is a whole number of "
                 "wavelengths.",
         .placement = InSight,
         .limits = {0.01, 1e5},
         .slider = {5, 500},
         .logarithmic = true,
         .applies = ofAperture("two slits or more",
                               [](const ApertureSettings& aperture) { return aperture.slitCount() > 1; })},
        {.key = "aperture.slits",
         .field = member(&ApertureSettings::slits),
         .label = "Slits",
         .help =
             "How many the grating has. N slits make each order N times as narrow, with N − 2 faint fringes between.",
         .placement = InSight,
         .limits = {1, 1e4},
         .slider = {1, 40},
         .applies = ofAperture(R"(aperture.shape = "grating")",
                               [](const ApertureSettings& aperture) { return aperture.is(ApertureShape::Grating); })},
        {.key = "aperture.repeat",
         .field = member(&ApertureSettings::repeat),
         .label = "Repeat",
         .help = "Copies of the opening along the two axes of a lattice. The pattern is then the opening's own, times "
                 "that of the lattice.",
         .placement = InSight,
         .limits = {1, 1e4},
         .slider = {1, 20},
         .components = {"a", "b"},
         .linkable = true},
        {.key = "aperture.lattice_um",
         .field = member(&ApertureSettings::latticeUm),
         .label = "Lattice",
         .unit = "µm",
         .help = "The lengths of that lattice's axes. The first is level.",
         .placement = InSight,
         .limits = {0.01, 1e5},
         .slider = {10, 1000},
         .logarithmic = true,
         .components = {"a", "b"},
         .linkable = true,
         .applies = isRepeated},
        {.key = "aperture.lattice_angle_deg",
         .field = member(&ApertureSettings::latticeDeg),
         .label = "Lattice angle",
         .unit = "°",
         .help = "Between its axes: 90 for a rectangular lattice, and 120 for a hexagonal one.",
         .placement = InSight,
         .limits = {5, 175},
         .slider = {30, 150},
         .applies = ofAperture("aperture.repeat above 1 along b",
                               [](const ApertureSettings& aperture) { return aperture.repeat[1] > 1; })},
    };
}

} // namespace fringelight
