#include "engine/samples/particle/particle.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/base/units.h"
#include "engine/compute/fft.h"
#include "engine/io/formats.h"
#include "engine/samples/aliasing.h"
#include "engine/samples/particle/planes.h"

namespace fringelight {
namespace {

/// The greatest |m|·k, in µm⁻¹.
double fastestWave(const Particle& particle, double k)
{
    double index = 1.0;
    for (const Eigen::Vector3cd& material : particle.indices(k))
        index = std::max(index, material.cwiseAbs().maxCoeff());
    return index * particle.wavenumber(k);
}

/// The core's diameter or the shell's two walls, whichever is less, as a fraction of the size; 1 without a coat.
double thinnestPart(const ParticleSettings& settings)
{
    const bool isCoated = settings.is(ParticleShape::CoatedSphere) && settings.core > 0.0 && settings.core < 1.0;
    return isCoated ? std::min(settings.core, 1.0 - settings.core) : 1.0;
}

/// The cells along x: the scene's own number, or else enough for both the wave in the material and the shape.
int gridFor(const Particle& particle, double k)
{
    constexpr double cellsPerWavelength = 10.0;
    constexpr double cellsAlongLongest = 16.0;
    constexpr double cellsAcrossThinnest = 4.0;
    constexpr double mostForCoat = 48.0; // a thinner coat gets a warning rather than a vast grid
    constexpr double mostAcross = 1e5;   // fits an int, and no device
    const Vector3 extent = Body(particle.settings).extent;
    const double forWave = cellsPerWavelength * particle.settings.sizeUm * fastestWave(particle, k) / (2.0 * pi);
    const double forShape = std::max(cellsAlongLongest / extent.maxCoeff(), cellsAcrossThinnest / extent.minCoeff());
    const double forCoat = std::min(cellsAcrossThinnest / thinnestPart(particle.settings), mostForCoat);
    const double least = std::min(std::max({forWave, forShape, forCoat}), mostAcross);
    return particle.settings.grid.value_or(fastLength(int(std::ceil(least - 1e-9))));
}

void checkMaterials(const ParticleSettings& settings, int materials)
{
    for (const auto& [key, list] : {std::pair{"particle.index", &settings.index},
                                    {"particle.index_y", &settings.indexY},
                                    {"particle.index_z", &settings.indexZ}}) {
        const bool isNeeded = list == &settings.index ? materials > 1 || settings.indexFile.isEmpty() : !list->empty();
        if (isNeeded && std::ssize(*list) < materials)
            throw KeyError(key,
                           QStringLiteral("the particle has %1 material(s), and this gives %2; give [n, k] for each")
                               .arg(materials)
                               .arg(list->size()));
    }
}

void checkMethod(const Particle& particle, double k)
{
    constexpr double mostSizeParameter = 20'000;
    if (particle.settings.method != ParticleMethod::Mie)
        return;
    if (!particle.settings.isPlainSphere())
        throw KeyError("particle.method",
                       "Mie's series is for one sphere of one index, with no substrate; give \"dda\"");
    if (const double x = particle.wavenumber(k) * particle.radiusUm(); x > mostSizeParameter)
        throw KeyError(
            "particle.size_um",
            QStringLiteral("the size parameter is %1, and the limit is %2; give a smaller size or a longer wavelength")
                .arg(x)
                .arg(mostSizeParameter));
}

void checkSubstrate(const Particle& particle, const Setup& setup)
{
    const std::optional<std::complex<double>> index = particle.substrateIndex(setup.spectrum.meanK());
    if (!index)
        return;
    // A shape may cut it by rounding alone. A file's extent is that of its cells, whose centres are half a cell within.
    const double slackCells = particle.settings.dipoles.isEmpty() ? 1e-6 : 0.25;
    const double slack = particle.spacingUm * slackCells;
    if (particle.heightUm() < particle.extentUm.z() / 2.0 - slack)
        throw KeyError("particle.substrate.height_um",
                       QStringLiteral("the particle reaches %1 µm below its centre, so it cuts the substrate; give at "
                                      "least that height, or leave it out")
                           .arg(particle.extentUm.z() / 2.0));
    if (index->imag() > 0.0 && setup.rotation(2, 2) > 0.0)
        throw KeyError(particle.substrateTable ? "particle.substrate.index_file" : "particle.substrate.index",
                       "the beam comes from inside the substrate, which absorbs; turn the sample so that the light "
                       "falls on it from above, such as with orientation.turn_deg = [0, 135, 0]");
}

std::vector<Note> dipoleNotes(const Particle& particle, double k)
{
    constexpr double mostPhase = 0.9; // |m|kd, at seven dipoles to a wavelength
    constexpr double leastCellsAcross = 3.0;
    constexpr double largeIndex = 2.2;
    const double phase = fastestWave(particle, k) * particle.spacingUm;
    std::vector<Note> notes;
    if (phase > mostPhase)
        notes.push_back({QStringLiteral("The grid is too coarse: it has %1 dipoles to a wavelength in the material, "
                                        "and about 10 are needed. Give a finer grid, or a longer wavelength.")
                             .arg(roundedTo(2.0 * pi / phase, 2)),
                         true});
    if (const double share = thinnestPart(particle.settings);
        share < 1.0 && share * particle.grid->size.x() < leastCellsAcross)
        notes.push_back(
            {"The core or the shell is too thin for the grid, and may fill no cell. Give a finer grid.", true});
    if (fastestWave(particle, k) > largeIndex * particle.wavenumber(k))
        notes.push_back({"Metals and large indices converge slowly with the grid: compare with a finer one."});
    return notes;
}

/// How many materials a dipole file has is known only once it is read, so the parameter table cannot say this.
std::vector<Note> surplusIndexNotes(const Particle& particle)
{
    const ParticleSettings& settings = particle.settings;
    const int materials = particle.grid->materials;
    if (materials == 1 && particle.table && !settings.dipoles.isEmpty() && settings.index != ParticleSettings().index)
        return {{"particle.index has no effect here: the dipoles are of one material, which particle.index_file gives.",
                 true}};
    if (const size_t given = std::max({settings.index.size(), settings.indexY.size(), settings.indexZ.size()});
        std::cmp_greater(given, materials))
        return {{withNumbers("The scene gives %1 indices, but the particle has only ", given) +
                     counted(materials, "material") + ", so the last have no effect.",
                 true}};
    return {};
}

/// The mirror image interferes too, and the waves are shorter in a dense substrate.
double opticalSizeAngstrom(const Particle& particle, double k)
{
    const std::optional<std::complex<double>> below = particle.substrateIndex(k);
    const double radiusUm = particle.radiusUm() + (below ? particle.heightUm() : 0.0);
    const double denser = below && below->imag() == 0.0 ? std::max(below->real(), 1.0) : 1.0;
    return 2.0 * angstromPerUm * particle.settings.mediumIndex * radiusUm * denser;
}

} // namespace

std::vector<Eigen::Vector3cd> Particle::indices(double k) const
{
    std::vector<Eigen::Vector3cd> materials;
    for (int i = 0; i < grid->materials; ++i) {
        const std::complex<double> alongX =
            i == 0 && table ? table->at(wavelengthUm(k)) : std::complex(settings.index[i][0], settings.index[i][1]);
        const auto along = [&](const std::vector<IndexPair>& list) {
            return list.empty() ? alongX : std::complex(list[i][0], list[i][1]);
        };
        materials.emplace_back(Eigen::Vector3cd(alongX, along(settings.indexY), along(settings.indexZ)) /
                               settings.mediumIndex);
        // A cell's field is read from its moment, so along each axis of a material there must be some.
        constexpr double leastContrast = 1e-7;
        for (std::complex<double>& index : materials.back())
            index += index == 1.0 && !materials.back().isOnes(0.0) ? leastContrast : 0.0;
    }
    return materials;
}

std::optional<std::complex<double>> Particle::substrateIndex(double k) const
{
    if (substrateTable)
        return substrateTable->at(wavelengthUm(k)) / settings.mediumIndex;
    const std::optional<IndexPair>& index = settings.substrate.index;
    return index ? std::optional(std::complex((*index)[0], (*index)[1]) / settings.mediumIndex) : std::nullopt;
}

double Particle::radiusUm() const
{
    const bool hasCorners = !settings.dipoles.isEmpty() || settings.shape == ParticleShape::Box ||
                            settings.shape == ParticleShape::Cylinder;
    return (hasCorners ? extentUm.norm() : extentUm.maxCoeff()) / 2.0;
}

Particle ParticleSource::makeParticle(const ParticleSettings& settings, const Spectrum& spectrum)
{
    const auto tableOf = [](Memo<FileStamp, SharedTable>& memo, const QString& path) {
        return memo.get(FileStamp(path),
                        [&] { return path.isEmpty() ? nullptr : std::make_shared<IndexTable>(readIndexTable(path)); });
    };
    Particle particle{.settings = settings,
                      .table = tableOf(m_table, settings.indexFile),
                      .substrateTable = tableOf(m_substrateTable, settings.substrate.indexFile)};
    const Body body(settings);
    if (settings.dipoles.isEmpty())
        particle.grid = std::make_shared<DipoleGrid>(gridOf(body, 1)); // its materials decide its grid
    else
        particle.grid = m_file.get(FileStamp(settings.dipoles),
                                   [&] { return std::make_shared<DipoleGrid>(readDipoles(settings.dipoles)); });
    checkMaterials(settings, particle.grid->materials);
    particle.indices(spectrum.lowestK()); // which throws if a table ends too soon
    if (settings.dipoles.isEmpty()) {
        const int across = gridFor(particle, spectrum.highestK());
        particle.grid = m_shape.get({body, across}, [&] { return std::make_shared<DipoleGrid>(gridOf(body, across)); });
        particle.spacingUm = settings.sizeUm / across;
        particle.extentUm = settings.sizeUm * body.extent;
    } else {
        particle.spacingUm = settings.dipoleUm;
        particle.extentUm = settings.dipoleUm * particle.grid->size.cast<double>();
    }
    checkMethod(particle, spectrum.highestK());
    return particle;
}

void ParticleSource::complete(Experiment& experiment)
{
    const ParticleSample& given = particleIn(experiment.scene);
    const double k = experiment.spectrum.highestK();
    LitParticle lit;
    lit.particle = m_particles.get(makeParticle(given.particle, experiment.spectrum));
    lit.opticalSizeAngstrom = opticalSizeAngstrom(*lit.particle, k);
    checkSubstrate(*lit.particle, experiment);
    settleOptics(lit, given, wavelengthUm(experiment.spectrum.meanK()));
    experiment.sample = m_lit.get(lit);
    if (experiment.viewed == ViewPlane::Slice)
        experiment.plane = slicePlane(lit, experiment.rotation);
    if (experiment.viewed == ViewPlane::Microscope)
        experiment.plane = fieldOfView(lit);

    const std::optional<std::array<double, 2>>& range = given.spectrum.rangeNm; // a given grid must serve that too
    const Particle& particle = *lit.particle;
    experiment.hear("particle.dipoles", particle.grid->report);
    for (const auto& [key, table] :
         {std::pair{"particle.index_file", particle.table}, {"particle.substrate.index_file", particle.substrateTable}})
        experiment.hear(key, table ? table->report : Report());
    experiment.add(surplusIndexNotes(particle));
    if (given.particle.method == ParticleMethod::Dipoles)
        experiment.add(dipoleNotes(particle, given.particle.grid && range ? std::max(k, kOfNm(range->front())) : k));
    if (const std::optional<Note> note = aliasingNote(experiment))
        experiment.notes.push_back(*note);
}

std::vector<double> spectrumPoints(const Experiment& experiment)
{
    const Particle& particle = *particleOf(experiment);
    const double nm = wavelengthNm(experiment.spectrum.meanK());
    constexpr std::array usualRange{0.7, 1.7}; // times the beam's wavelength
    std::array range{usualRange[0] * nm, usualRange[1] * nm};
    for (const auto& table : {particle.table, particle.substrateTable})
        if (table)
            range = {std::max(range[0], nmPerUm * table->rows.front().wavelengthUm),
                     std::min(range[1], nmPerUm * table->rows.back().wavelengthUm)};
    range = particleIn(experiment.scene).spectrum.rangeNm.value_or(range);
    const int usualCount = particle.settings.method == ParticleMethod::Mie ? 201 : 41; // dipoles solve anew for each
    const int count = particleIn(experiment.scene).spectrum.points.value_or(usualCount);
    const Eigen::ArrayXd points = Eigen::ArrayXd::LinSpaced(count, kOfNm(range[0]), kOfNm(range[1]));
    return {points.begin(), points.end()};
}

std::shared_ptr<const Particle> particleForSpectrum(const Experiment& experiment)
{
    Particle particle = *particleOf(experiment);
    int grid = 1;
    for (const double k : spectrumPoints(experiment)) {
        grid = std::max(grid, gridFor(particle, k));
        checkMethod(particle, k);
    }
    if (!particle.settings.dipoles.isEmpty() || grid == particle.grid->size.x())
        return particleOf(experiment);
    particle.grid = std::make_shared<DipoleGrid>(gridOf(Body(particle.settings), grid));
    particle.spacingUm = particle.settings.sizeUm / grid;
    return std::make_shared<Particle>(particle);
}

} // namespace fringelight
