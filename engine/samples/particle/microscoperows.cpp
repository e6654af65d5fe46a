// The keys of a slice of near field, of focused light, and of the microscope.
#include "engine/samples/particle/settings.h"

namespace fringelight {
namespace {

using enum Placement;

bool showsSlice(const Scene& scene)
{
    return scene.plane() == ViewPlane::Slice;
}

bool isFocused(const Scene& scene)
{
    return particleIn(scene).condenser.aperture > 0.0;
}

Table sliceRows()
{
    const auto member = [](auto pointer) { return sampleField(&ParticleSample::slice, pointer); };
    const auto edge = [&](const QString& name, auto pointer, const QString& label, const QString& help) -> Parameter {
        return {.key = "slice." + name,
                .field = member(pointer),
                .label = label,
                .unit = "µm",
                .help = help,
                .limits = {-1e5, 1e5},
                .components = {"x", "y", "z"},
                .switchable = true,
                .applies = showsSlice};
    };
    return {
        {.key = "slice.field",
         .field = member(&SliceSettings::part),
         .label = "Field",
         .help = "All the light, what the particle adds to it, or what would be there without the particle.",
         .placement = InSight,
         .choices = {"total", "scattered", "incident"},
         .applies = showsSlice},
        {.key = "slice.time_deg",
         .field = field(&Scene::look, &Look::view, &View::aspect, &Aspect::timeDeg),
         .label = "Time",
         .unit = "°",
         .help = "The moment within one period at which the field is shown. Play it to see the wave run.",
         .placement = InSight,
         .limits = {-1e6, 1e6},
         .slider = {0, 360},
         .playSeconds = 2.0,
         .applies = showsSlice},
        {.key = "slice.center_um",
         .field = member(&SliceSettings::centerUm),
         .label = "Centre",
         .unit = "µm",
         .help = "The middle of the slice, in the lab. Dragging it in the 3-D view moves it too.",
         .placement = InSight,
         .limits = {-1e5, 1e5},
         .slider = {-4, 4},
         .components = {"x", "y", "z"},
         .applies = showsSlice},
        {.key = "slice.turn_deg",
         .field = member(&SliceSettings::turnDeg),
         .label = "Tilt",
         .unit = "°",
         .help = "Turns its edges about the lab's x, then y, then z. A quarter turn about y puts it across the beam.",
         .limits = {-1e6, 1e6},
         .slider = {-90, 90},
         .components = {"x", "y", "z"},
         .applies = showsSlice},
        edge("fast_um", &SliceSettings::fastUm, "Rightwards",
             "The whole edge that runs from left to right, in the lab. Without it, along the beam, and three times the "
             "particle's size."),
        edge("slow_um", &SliceSettings::slowUm, "Downwards",
             "The whole edge that runs from top to bottom. Without it, as long and along −y."),
        {.key = "slice.pixels",
         .field = member(&SliceSettings::pixels),
         .label = "Pixels",
         .help = "The points along each edge; without it, 512. HDF5 stores the slice if the scene gives or shows one.",
         .limits = {1, 8192},
         .components = {"fast", "slow"},
         .switchable = true,
         .sweepable = false,
         .applies = showsSlice},
    };
}

Table condenserRows()
{
    const auto member = [](auto pointer) { return sampleField(&ParticleSample::condenser, pointer); };
    return {
        {.key = "condenser.aperture",
         .field = member(&Condenser::aperture),
         .label = "Aperture",
         .unit = "NA",
         .help = "Focuses the light of the slice and of the microscope. A wider cone gives a finer focus; 0 is a plane "
                 "wave.",
         .placement = InSight,
         .limits = {0, 10},
         .slider = {0, 0.99}},
        {.key = "condenser.obscuration",
         .field = member(&Condenser::obscuration),
         .label = "Obscuration",
         .unit = "NA",
         .help = "Blocks the middle of the cone, as a Cassegrain's second mirror does. It narrows the focus and "
                 "brightens its rings.",
         .placement = InSight,
         .limits = {0, 10},
         .slider = {0, 0.95},
         .applies = isFocused},
        {.key = "condenser.focus_um",
         .field = member(&Condenser::focusUm),
         .label = "Focus",
         .unit = "µm",
         .help = "Where the light comes to a point, in the lab.",
         .limits = {-1e4, 1e4},
         .slider = {-4, 4},
         .components = {"x", "y", "z"},
         .applies =
             [](const Scene& scene) {
                 return isFocused(scene) && (scene.plane() != ViewPlane::Microscope ||
                                             particleIn(scene).microscope.source == LightSource::Point);
             }},
        {.key = "condenser.scalar",
         .field = member(&Condenser::scalar),
         .label = "Scalar approximation",
         .help = "Gives every wave the same polarisation, and keeps only that part of the field. It holds for small "
                 "apertures."},
    };
}

Table objectiveRows()
{
    const auto member = [](auto pointer) { return sampleField(&ParticleSample::microscope, pointer); };
    return {
        {.key = "microscope.aperture",
         .field = member(&Microscope::aperture),
         .label = "Aperture",
         .unit = "NA",
         .help = "The objective's. A wider one resolves finer detail, and loses less of the scattered light.",
         .placement = InSight,
         .limits = {0.001, 10},
         .slider = {0.05, 0.99}},
        {.key = "microscope.obscuration",
         .field = member(&Microscope::obscuration),
         .label = "Obscuration",
         .unit = "NA",
         .help = "Blocks the middle of the objective's cone.",
         .placement = InSight,
         .limits = {0, 10},
         .slider = {0, 0.95}},
        {.key = "microscope.focus_um",
         .field = member(&Microscope::focusUm),
         .label = "Focus",
         .unit = "µm",
         .help = "The z of the plane that is imaged.",
         .placement = InSight,
         .limits = {-1e4, 1e4},
         .slider = {-10, 10}},
        {.key = "microscope.source",
         .field = member(&Microscope::source),
         .label = "Source",
         .help = "An extended source lights the whole field, from each direction of the condenser independently. A "
                 "point lights only its focus, coherently.",
         .placement = InSight,
         .choices = {"extended", "point"},
         .applies = isFocused},
        {.key = "microscope.dark_field",
         .field = member(&Microscope::darkField),
         .label = "Dark field",
         .help = "Stops all light that the particle has not scattered, as a condenser outside the objective's cone "
                 "also does.",
         .placement = InSight},
        {.key = "microscope.field_um",
         .field = member(&Microscope::fieldUm),
         .label = "Field",
         .unit = "µm",
         .help = "The side of the square that is imaged. Without it, enough for the particle and its first rings.",
         .limits = {1e-3, 1e5},
         .slider = {0.5, 200},
         .logarithmic = true,
         .switchable = true},
        {.key = "microscope.pixels",
         .field = member(&Microscope::pixels),
         .label = "Pixels",
         .help = "Along each side of the image. Each holds the mean of the light that falls on it.",
         .limits = {1, 2048},
         .slider = {8, 512},
         .logarithmic = true,
         .sweepable = false},
        {.key = "output.image_stack",
         .field = field(&Scene::output, &Output::imageStack),
         .label = "Export the image stack",
         .help = "Also stores the microscope's absorbance at each wavelength of the spectrum in HDF5."},
    };
}

} // namespace

Table microscopeRows()
{
    return joined({sliceRows(), condenserRows(), objectiveRows()});
}

} // namespace fringelight
