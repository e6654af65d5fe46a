// The keys of a particle, its substrate and its results.
#include "engine/base/text.h"
#include "engine/samples/particle/settings.h"
#include "engine/structure/dipolegrid.h"

namespace fringelight {
namespace {

using enum Placement;

constexpr auto tableFilter = "Tables of n and k (*.txt *.csv *.dat *.nk *.yml *.yaml *.gz)";

const Condition hasShape{"a shape, rather than particle.dipoles",
                         [](const Scene& scene) { return particleIn(scene).particle.dipoles.isEmpty(); }};
const Condition usesDipoles{R"(particle.method = "dda")", [](const Scene& scene) {
                                return particleIn(scene).particle.method == ParticleMethod::Dipoles;
                            }};
const Condition takesConstantIndex{
    "particle.index_file to be left out, as by --set particle.index_file=", [](const Scene& scene) {
        const ParticleSettings& particle = particleIn(scene).particle;
        return particle.indexFile.isEmpty() || !hasShape(scene) || particle.is(ParticleShape::CoatedSphere);
    }};

Condition isAmong(const QString& need, const std::vector<ParticleShape>& shapes)
{
    return {need,
            [shapes](const Scene& scene) { return std::ranges::count(shapes, particleIn(scene).particle.shape) > 0; }};
}

QString indexObjection(const Value& value)
{
    const Rows rows = std::holds_alternative<Rows>(value) ? std::get<Rows>(value) : Rows{std::get<Numbers>(value)};
    if (rows.size() > mostMaterials)
        return QStringLiteral("found %1 materials; give at most %2").arg(rows.size()).arg(mostMaterials);
    for (const Numbers& index : rows) {
        if (index[1] < 0.0)
            return "the imaginary part is negative, which would amplify the light; time goes as exp(−iωt) here, so "
                   "give " +
                   numberText(-index[1]) + " to absorb";
        if (index[0] < 0.0 || std::hypot(index[0], index[1]) < 1e-3)
            return "the real part must be above 0; give an index such as [1.5, 0.01]";
    }
    return {};
}

Table bodyRows()
{
    const auto member = [](auto pointer) { return sampleField(&ParticleSample::particle, pointer); };

    return {
        {.key = "particle.shape",
         .field = member(&ParticleSettings::shape),
         .label = "Shape",
         .help = "A cylinder stands along the sample's z, and two spheres lie along its x. A coated sphere's shell is "
                 "the first material, and its core the second.",
         .placement = InSight,
         .choices = {"sphere", "coated_sphere", "ellipsoid", "cylinder", "box", "two_spheres"},
         .applies = hasShape},
        {.key = "particle.size_um",
         .field = member(&ParticleSettings::sizeUm),
         .label = "Size",
         .unit = "µm",
         .help = "The extent along the sample's x. A larger particle has more rings, and sends more light forwards.",
         .placement = InSight,
         .limits = {1e-4, 1e4},
         .slider = {0.01, 30},
         .logarithmic = true,
         .isSize = true,
         .required = true,
         .applies = hasShape},
        {.key = "particle.aspect",
         .field = member(&ParticleSettings::aspect),
         .label = "Aspect",
         .help = "The extents along the sample's y and z, as multiples of that along x.",
         .placement = InSight,
         .limits = {0.01, 100},
         .slider = {0.2, 5},
         .logarithmic = true,
         .components = {"y", "z"},
         .applies = hasShape && isAmong("an ellipsoid, a cylinder or a box",
                                        {ParticleShape::Ellipsoid, ParticleShape::Cylinder, ParticleShape::Box})},
        {.key = "particle.core",
         .field = member(&ParticleSettings::core),
         .label = "Core",
         .help = "The core's diameter, as a fraction of the whole.",
         .placement = InSight,
         .limits = {0, 1},
         .slider = {0, 1},
         .applies = hasShape && isAmong("a coated sphere", {ParticleShape::CoatedSphere})},
        {.key = "particle.gap",
         .field = member(&ParticleSettings::gap),
         .label = "Gap",
         .help = "Between the two spheres, as a multiple of their diameter.",
         .placement = InSight,
         .limits = {0, 20},
         .slider = {0, 3},
         .applies = hasShape && isAmong("two spheres", {ParticleShape::TwoSpheres})},
        {.key = "particle.dipoles",
         .field = member(&ParticleSettings::dipoles),
         .label = "Dipoles",
         .help = "A shape file of ADDA's or DDSCAT's, or a table of x, y, z in cells and perhaps the material.",
         .role = FileRole::Dipoles,
         .fileFilter = "Dipole files (*.geom *.dipoles *.txt *.dat *.gz)"},
        {.key = "particle.dipole_um",
         .field = member(&ParticleSettings::dipoleUm),
         .label = "Spacing",
         .unit = "µm",
         .help = "The distance between the file's dipoles, which sets the particle's size.",
         .placement = InSight,
         .limits = {1e-6, 1e3},
         .slider = {0.001, 0.3},
         .logarithmic = true,
         .isSize = true,
         .required = true,
         .applies = {"particle.dipoles", std::not_fn(hasShape)}},
    };
}

Table materialRows()
{
    const auto member = [](auto pointer) { return sampleField(&ParticleSample::particle, pointer); };
    const auto along = [&](const QString& axis, auto pointer) -> Parameter {
        return {.key = "particle.index_" + axis,
                .field = member(pointer),
                .label = "Along " + axis,
                .help = "Each material's index for a field along the sample's " + axis +
                        ", where that differs from particle.index.",
                .limits = {-1e3, 1e3},
                .slider = {0, 4},
                .components = {"n", "k"},
                .switchable = true,
                .applies = usesDipoles,
                .implied =
                    [](const Scene& scene) {
                        return Coding<std::vector<IndexPair>>::encode(particleIn(scene).particle.index);
                    },
                .objection = indexObjection};
    };
    return {
        {.key = "particle.index",
         .field = member(&ParticleSettings::index),
         .label = "Index",
         .help = "The refractive index of each material, as [[n, k], ...]. The further from the medium's, the more it "
                 "scatters; k absorbs.",
         .placement = InSight,
         .limits = {-1e3, 1e3},
         .slider = {0, 4},
         .components = {"n", "k"},
         .sweepable = true,
         .applies = takesConstantIndex,
         .objection = indexObjection,
         .missing = [](const Scene& scene) -> QString {
             return particleIn(scene).particle.indexFile.isEmpty()
                        ? "give it, such as [[1.5, 0.01]], or particle.index_file"
                        : "";
         }},
        {.key = "particle.index_file",
         .field = member(&ParticleSettings::indexFile),
         .label = "Material",
         .help = "The first material's index over wavelength, in place of a constant one: a table of n and k or of ε, "
                 "a file from refractiveindex.info, builtin:gold, builtin:glass or builtin:polymer.",
         .placement = InSight,
         .builtins = {{"Gold", "builtin:gold"},
                      {"Glass (silica)", "builtin:glass"},
                      {"Polymer (made up, infrared)", "builtin:polymer"}},
         .role = FileRole::Material,
         .fileFilter = tableFilter},
        along("y", &ParticleSettings::indexY),
        along("z", &ParticleSettings::indexZ),
        {.key = "particle.medium_index",
         .field = member(&ParticleSettings::mediumIndex),
         .label = "Medium",
         .help =
             "The index of what surrounds the particle; water has 1.33. It shortens the wave and lowers the contrast.",
         .limits = {0.1, 10},
         .slider = {1, 2}},
    };
}

Table solverRows()
{
    const auto member = [](auto pointer) { return sampleField(&ParticleSample::particle, pointer); };
    return {
        {.key = "particle.method",
         .field = member(&ParticleSettings::method),
         .label = "Method",
         .help = "Discrete dipoles serve any shape up to some wavelengths across. Mie's series is exact and instant, "
                 "for a plain sphere of any size.",
         .placement = InSight,
         .choices = {"dda", "mie"},
         .choiceTitles = {"discrete dipoles", "Mie's series"}},
        {.key = "particle.grid",
         .field = member(&ParticleSettings::grid),
         .label = "Grid",
         .help = "Dipoles across the size. Without it, ten to a wavelength in the material, and at least 16.",
         .limits = {1, 1e5},
         .slider = {4, 128},
         .logarithmic = true,
         .switchable = true,
         .applies = usesDipoles && hasShape},
        {.key = "particle.polarizability",
         .field = member(&ParticleSettings::polarizability),
         .label = "Dipole model",
         .help = "The lattice dispersion relation, or filtered coupled dipoles, which do better with a large index.",
         .choices = {"ldr", "fcd"},
         .choiceTitles = {"lattice dispersion", "filtered coupled"},
         .applies = usesDipoles},
        {.key = "particle.residual",
         .field = member(&ParticleSettings::residual),
         .label = "Residual",
         .help = "How closely the dipoles' equations must hold, relative to the incident field.",
         .limits = {1e-7, 0.5},
         .slider = {0.01, 1e-6},
         .logarithmic = true,
         .applies = usesDipoles},
        {.key = "particle.most_iterations",
         .field = member(&ParticleSettings::mostIterations),
         .label = "Iterations",
         .help = "After so many the solver gives up, and says so.",
         .limits = {1, 1e7},
         .applies = usesDipoles},
    };
}

Table substrateRows()
{
    const auto member = [](auto pointer) {
        return sampleField(&ParticleSample::particle, &ParticleSettings::substrate, pointer);
    };
    const Condition isPresent{"the substrate's index",
                              [](const Scene& scene) { return particleIn(scene).particle.substrate.isPresent(); }};
    return {
        {.key = "particle.substrate.index_file",
         .field = member(&Substrate::indexFile),
         .label = "Material",
         .help = "The substrate's index over wavelength, in place of a constant one: a table, builtin:gold or "
                 "builtin:glass.",
         .placement = InSight,
         .builtins = {{"Gold", "builtin:gold"}, {"Glass (silica)", "builtin:glass"}},
         .role = FileRole::Material,
         .fileFilter = tableFilter,
         .group = "substrate"},
        {.key = "particle.substrate.index",
         .field = member(&Substrate::index),
         .label = "Index",
         .help = "The index [n, k] of a half-space below the particle, which turns with it. With k = 0, light may come "
                 "through it.",
         .placement = InSight,
         .limits = {-1e3, 1e3},
         .components = {"n", "k"},
         .group = "substrate",
         .switchable = true,
         .objection = indexObjection},
        {.key = "particle.substrate.height_um",
         .field = member(&Substrate::heightUm),
         .label = "Height",
         .unit = "µm",
         .help = "Of the particle's centre above the surface. Without it, the particle rests on it.",
         .placement = InSight,
         .limits = {0, 1e3},
         .slider = {0.01, 5},
         .logarithmic = true,
         .switchable = true,
         .applies = isPresent},
        {.key = "particle.substrate.reflection",
         .field = member(&Substrate::reflection),
         .label = "Reflection",
         .help = "How the dipoles see their own reflections: by Sommerfeld's exact integrals, or as images, which "
                 "holds only far within a wavelength.",
         .choices = {"sommerfeld", "image"},
         .choiceTitles = {"Sommerfeld", "image"},
         .applies = isPresent},
    };
}

Table resultRows()
{
    return {
        {.key = "scattering.azimuth_deg",
         .field = sampleField(&ParticleSample::scattering, &ScatteringPlane::azimuthDeg),
         .label = "Plane",
         .unit = "°",
         .help = "The plane of the polar plot and the Mueller matrix holds the beam and this direction, from +x "
                 "towards +y.",
         .limits = {-360, 360},
         .slider = {0, 180}},
        {.key = "scattering.angles",
         .field = sampleField(&ParticleSample::scattering, &ScatteringPlane::angles),
         .label = "Angles",
         .help = "How many they have, in equal steps from 0° to 180°.",
         .limits = {2, 1e5},
         .sweepable = false},
        {.key = "spectrum.range_nm",
         .field = sampleField(&ParticleSample::spectrum, &SpectrumSettings::rangeNm),
         .label = "Spectrum",
         .unit = "nm",
         .help = "The ends of a spectrum. Without them, from 0.7 to 1.7 times the beam's wavelength, as far as the "
                 "materials' tables go.",
         .limits = {1, 1e5},
         .components = {"from", "to"},
         .switchable = true,
         .sweepable = false,
         .objection = [](const Value& value) -> QString {
             return std::get<Numbers>(value)[0] < std::get<Numbers>(value)[1]
                        ? ""
                        : "the ends are in the wrong order; give the shorter wavelength first";
         }},
        {.key = "spectrum.points",
         .field = sampleField(&ParticleSample::spectrum, &SpectrumSettings::points),
         .label = "Points",
         .help = "A spectrum's wavelengths, in equal steps of wavenumber. Without it, 201 for Mie's series and 41 for "
                 "dipoles.",
         .limits = {2, 1e5},
         .slider = {10, 1000},
         .logarithmic = true,
         .switchable = true,
         .sweepable = false},
        {.key = "output.spectrum",
         .field = field(&Scene::output, &Output::spectrum),
         .label = "Export the spectrum",
         .help = "Also stores each frame's cross sections over wavelength in HDF5."},
    };
}

} // namespace

Table particleRows()
{
    return joined({bodyRows(), materialRows(), solverRows(), substrateRows(), resultRows()});
}

} // namespace fringelight
