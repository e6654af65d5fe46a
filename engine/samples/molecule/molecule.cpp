#include "engine/samples/molecule/molecule.h"

#include "engine/base/error.h"
#include "engine/io/formats.h"
#include "engine/samples/aliasing.h"

namespace fringelight {
namespace {

constexpr size_t mostBeads = 1600;

std::vector<Bead> beadsOf(const Cluster& cluster)
{
    std::vector<Bead> beads;
    if (cluster.atoms->size() <= mostBeads) {
        for (const Atom& atom : *cluster.atoms)
            beads.push_back({atom.positionAngstrom,
                             atomicNumber(atom.element) == 1
                                 ? 0.45
                                 : 0.3 * std::cbrt(std::max(atom.occupancy, 1.0) * (atom.element + 12.0)),
                             atom.element});
        return beads;
    }
    const size_t stride = cluster.atoms->size() / 50'000 + 1;
    for (double side = std::max(cluster.box.sizes().maxCoeff() / 40.0, 1.0); beads.empty(); side *= 1.15) {
        std::map<std::array<int, 3>, Eigen::Vector4d> cubes;
        for (size_t i = 0; i < cluster.atoms->size(); i += stride) {
            const Vector3& position = (*cluster.atoms)[i].positionAngstrom;
            const Miller cube = (position / side).array().floor().cast<int>();
            cubes.try_emplace({cube[0], cube[1], cube[2]}, Eigen::Vector4d::Zero()).first->second +=
                position.homogeneous();
        }
        if (cubes.size() <= mostBeads)
            for (const auto& [cube, sum] : cubes)
                beads.push_back({sum.hnormalized(), 0.62 * side});
    }
    return beads;
}

MoleculeAtoms readAtoms(const MoleculeSettings& settings)
{
    constexpr double mostRadiusAngstrom = 1e5;
    Structure structure = readStructure(settings.structure, {.alone = true, .assembly = settings.assembly});
    if (structure.atoms.empty())
        throw InputError(settings.structure, "holds no atoms; give a PDB, mmCIF or XYZ file that has some");
    const Vector3 mean = meanPosition(structure.atoms);
    MoleculeAtoms molecule{.formula = formula(structure),
                           .daltons = daltons(structure),
                           .assemblies = structure.assemblies,
                           .elements = elementsAmong(structure.atoms),
                           .report = structure.report};
    for (Atom& atom : structure.atoms) {
        atom.positionAngstrom -= mean;
        atom.b = atom.b.trace() / 3.0 * Matrix3::Identity();
        molecule.radiusAngstrom = std::max(molecule.radiusAngstrom, atom.positionAngstrom.norm());
    }
    if (!(molecule.radiusAngstrom <= mostRadiusAngstrom))
        throw InputError(settings.structure,
                         "an atom is more than 10 µm from the others, which is the limit; give coordinates in Å");
    molecule.cluster = Cluster(std::move(structure.atoms));
    molecule.beads = beadsOf(molecule.cluster);
    return molecule;
}

/// Roughly how many directions an image takes, if the molecule is small.
double pointsPerFrame(const Physics& physics, const Detector& detector)
{
    constexpr double whenConverged = 4.0;
    const Sampling& sampling = physics.sampling;
    const int wavelengths = physics.beam.bandwidth > 0.0 ? sampling.wavelengths : 1;
    const int tilts = physics.hasTilts() ? sampling.tilts : 1;
    const double perPixel = physics.converges() ? whenConverged : std::pow(sampling.subpixels, 2) * wavelengths * tilts;
    return perPixel * double(detector.layout.count());
}

} // namespace

double Molecule::sizeAngstrom() const
{
    constexpr double atomWidthAngstrom = 2.0;
    return std::min(2.0 * atoms->radiusAngstrom, cluster.box.sizes().norm()) + atomWidthAngstrom;
}

void MoleculeSource::complete(Experiment& experiment)
{
    const Physics& physics = experiment.scene.physics;
    const auto& settings = physics.sample.as<MoleculeSettings>();
    Molecule molecule;
    molecule.atoms = m_atoms.get({FileStamp(settings.structure), settings.assembly},
                                 [&] { return std::make_shared<MoleculeAtoms>(readAtoms(settings)); });
    molecule.cluster = molecule.atoms->cluster;
    molecule.cluster.scattering = {physics.beam.radiation};
    if (physics.beam.radiation->isXRay())
        molecule.cluster.scattering = {physics.beam.radiation,
                                       settings.anomalous ? std::optional(experiment.energyEv) : std::nullopt,
                                       settings.solventDensity};
    molecule.method = settings.method;
    molecule.qMax = experiment.tableQMax();
    molecule.pointsPerFrame = pointsPerFrame(physics, *experiment.detector);
    molecule.frames = experiment.scene.series.frames;
    experiment.sample = m_molecules.get(molecule);
    experiment.hear("molecule.structure", molecule.atoms->report);
    experiment.add(formFactorNotes(molecule.atoms->elements, molecule.cluster.scattering, experiment.qRange().second,
                                   "Lower the energy, or move the detector back."));
    if (const std::optional<Note> note = aliasingNote(experiment))
        experiment.notes.push_back(*note);
}

} // namespace fringelight
