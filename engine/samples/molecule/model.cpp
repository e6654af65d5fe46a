#include "engine/samples/molecule/model.h"

#include "engine/base/error.h"
#include "engine/samples/molecule/molecule.h"

namespace fringelight {
namespace {

/// Interpolating takes as long as summing about this many atoms.
constexpr double splineAtoms = 150.0;
/// With the host's copy, "auto" then stays below 2 GB.
constexpr double mostAutoGridBytes = 7e8;
/// Some seconds of dragging.
constexpr double liveFrames = 300.0;

/// Nominal: the atoms are sampled, and the grid is transformed.
double secondsToMakeGrid(double atoms, const GridPlan& plan)
{
    constexpr double secondsPerAtom = 1e-5;
    constexpr double secondsPerByte = 3e-9;
    return secondsPerAtom * atoms + secondsPerByte * plan.bytes();
}

} // namespace

/// Nominal, so that the choice of method depends on the kind of device and not on its load.
double MoleculeModel::pairsPerSecond() const
{
    const double perUnit = m_compute.isGpu() ? 1e10 : 3e9; // pairs of an atom and a ray
    return m_compute.device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() * perUnit;
}

/// The grid must pay for itself within the series or, in the window, within some seconds of dragging.
bool MoleculeModel::prefersGrid(const Setup& setup, const Cluster& cluster) const
{
    const GridPlan plan(cluster, moleculeOf(setup).qMax);
    const auto atoms = double(cluster.atoms->size());
    const double frames = m_audience == Audience::Live ? liveFrames : moleculeOf(setup).frames;
    const double saved = frames * moleculeOf(setup).pointsPerFrame * (atoms - splineAtoms) / pairsPerSecond();
    const double spent = secondsToMakeGrid(atoms, plan);
    return saved > spent && plan.bytes() <= mostAutoGridBytes && AtomTransform::obstacle(m_compute, plan).isEmpty();
}

AtomTransform::Inputs MoleculeModel::inputsFor(const Setup& setup) const
{
    const Cluster& cluster = moleculeOf(setup).cluster;
    const MoleculeMethod method = moleculeOf(setup).method;
    if (method == MoleculeMethod::Grid)
        if (const QString obstacle = AtomTransform::obstacle(m_compute, GridPlan(cluster, moleculeOf(setup).qMax));
            !obstacle.isEmpty())
            throw KeyError("molecule.method",
                           obstacle + R"(; give "auto" or "direct", lower the energy, or move the detector back)");
    return {cluster, moleculeOf(setup).qMax,
            method == MoleculeMethod::Auto ? prefersGrid(setup, cluster) : method == MoleculeMethod::Grid};
}

bool MoleculeModel::isPrepared(const Setup& setup, const PlaneWave& /*wave*/) const
{
    const AtomTransform::Inputs inputs = inputsFor(setup);
    return !inputs.gridded || m_transform.holds(inputs);
}

double MoleculeModel::cost(const Setup& setup) const
{
    constexpr double operationsPerAtom = 10.0;
    constexpr double overheadAtoms = 20.0;
    return operationsPerAtom *
           (inputsFor(setup).gridded ? splineAtoms : overheadAtoms + double(moleculeOf(setup).cluster.atoms->size()));
}

std::optional<Progress> MoleculeModel::prepare(const Setup& setup, const PlaneWave& wave, Quality quality)
{
    m_wave = wave;
    const std::optional<Progress> waiting = m_transform.prepare(m_compute, inputsFor(setup), quality);
    m_atomsPerRun = double(moleculeOf(setup).cluster.atoms->size()) / std::max(double(m_transform.runCount()), 1.0);
    return waiting;
}

void MoleculeModel::evaluate(const cl::Buffer& rays, size_t count, const cl::Buffer& field)
{
    const ProgramSource program{
        {"sampling/spline.cl", "sampling/transform.cl", "samples/molecule/molecule.cl"},
        {m_transform.isGridded() ? "GRIDDED" : integerDefine("TILE", AtomTransform::tileAtoms)}};
    kernel::Transform transform = m_transform.arguments(m_wave.k * m_wave.rotation.transpose());
    // Even the fewest rays that fill the device can take long over a virus, so its atoms come in several launches.
    constexpr double launchSeconds = 0.03;
    const auto runs = size_t(std::clamp(launchSeconds * pairsPerSecond() / (double(count) * m_atomsPerRun), 1.0, 1e9));
    m_compute.launchInParts(transform.endRun, runs, [&](size_t first, size_t end) {
        transform.firstRun = cl_uint(first);
        transform.endRun = cl_uint(end);
        m_compute.launch(m_compute.kernel(program, "moleculeField"), 0, count / m_compute.width(), rays,
                         toFloat4(m_wave.beam - Vector3::UnitZ()), m_transform.data(), transform, field);
    });
}

} // namespace fringelight
