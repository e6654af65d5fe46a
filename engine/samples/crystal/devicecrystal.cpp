#include "engine/samples/crystal/devicecrystal.h"

#include "engine/base/error.h"
#include "engine/samples/crystal/shapes.h"

#include <bit>

namespace fringelight {
namespace {

kernel::TableLayout tableLayout(const Amplitudes& table)
{
    const Eigen::Vector3<cl_uint> strides = table.strides().cast<cl_uint>();
    // The kernel indexes with the bits of index + ROUNDER, and the origin takes that away again, modulo 2³².
    const Eigen::Vector3<cl_uint> lowBits = table.low.cast<cl_uint>().array() + std::bit_cast<cl_uint>(ROUNDER);
    return {.low = toFloat4(table.low.cast<double>()),
            .high = toFloat4(table.high.cast<double>()),
            .strideH = strides[0],
            .strideK = strides[1],
            .origin = 0U - strides.dot(lowBits)};
}

/// A small cell is summed at every point, which keeps its absences exact.
AtomTransform::Inputs transformInputs(const Setup& setup)
{
    constexpr size_t mostSummedAtoms = 200;
    const Cluster& contents = crystalOf(setup).unitCell->contents;
    return {contents, std::min(crystalOf(setup).qMax, crystalOf(setup).unitCell->lastQ),
            contents.atoms->size() > mostSummedAtoms};
}

std::vector<float> intensitiesOf(const Amplitudes& table)
{
    std::vector<float> intensities(table.values.size());
    std::ranges::transform(table.values, intensities.begin(), [](ComplexFloat f) { return std::norm(f); });
    return intensities;
}

void setAxes(kernel::Crystal& crystal, const Matrix3& lattice)
{
    for (int i = 0; i < 3; ++i) {
        crystal.axes[i] = toFloat4(lattice.row(i));
        crystal.axesRest[i] = restOfFloat4(lattice.row(i));
    }
}

} // namespace

void DeviceCrystal::load(Compute& compute, const Setup& setup)
{
    if (crystalOf(setup).unitCell != m_sent) {
        m_sent.reset();
        m_intensities.upload(compute, intensitiesOf(crystalOf(setup).unitCell->amplitudes));
        m_sent = crystalOf(setup).unitCell;
    }
    const ShapeData shape = shapeData(crystalOf(setup).settings, crystalOf(setup).unitCell->cell);
    const Vector3 cells = toVector(crystalOf(setup).settings.cells);
    m_columns.upload(compute, shape.columns);
    m_lattice = setup.latticeInLab();
    m_shape = crystalOf(setup).settings.shape;
    m_exact = crystalOf(setup).settings.isExact();
    m_arguments = {.cells = toFloat4(cells, 1.0 / cells.prod()),
                   .shape = shape.numbers,
                   .table = tableLayout(crystalOf(setup).unitCell->amplitudes),
                   .polarization = polarizationOf(setup.beam),
                   .oscillation = toFloat4(setup.goniometer.direction(), setup.goniometer.rangeDeg * degree),
                   .mosaic = float(setup.sample->mosaicDeg() * degree / fwhmPerSigma),
                   .divergenceX = float(setup.beam.divergence().x()),
                   .divergenceY = float(setup.beam.divergence().y()),
                   .scale = float(setup.countsPerIntensity() * cells.prod())};
    setAxes(m_arguments, m_lattice);
    const Matrix3 toQ = m_lattice.inverse();
    for (int i = 0; i < 3; ++i)
        m_arguments.toQ[i] = toFloat4(toQ.row(i));
    const Vector3 edges = m_lattice.rowwise().norm();
    // No window is wider than this, which is for a band so wide that only the smear across the detector counts.
    const double widest = kernel::peakWindow(2.0 * setup.spectrum.highestK(), setup.spectrum.highestK(), HUGE_VAL,
                                             m_arguments.mosaic, setup.beam.divergence().minCoeff());
    m_arguments.peakEdges = toFloat4(edges, widest * edges.maxCoeff());
}

bool DeviceCrystal::isPrepared(const Setup& setup) const
{
    return !crystalOf(setup).settings.isExact() || !transformInputs(setup).gridded ||
           m_transform.holds(transformInputs(setup));
}

std::optional<Progress> DeviceCrystal::prepare(Compute& compute, const Setup& setup, Quality quality)
{
    if (!m_exact)
        return std::nullopt;
    const AtomTransform::Inputs inputs = transformInputs(setup);
    if (!isPrepared(setup))
        if (const QString obstacle = AtomTransform::obstacle(compute, GridPlan(inputs.cluster, inputs.qMax));
            !obstacle.isEmpty())
            throw KeyError("crystal.transform",
                           obstacle + R"(; give "nearest", or a coarser crystal.resolution_angstrom)");
    const std::optional<Progress> waiting = m_transform.prepare(compute, inputs, quality);
    m_arguments.transform = m_transform.arguments(cellAxes(crystalOf(setup).unitCell->cell).inverse(),
                                                  crystalOf(setup).settings.overallB, crystalOf(setup).unitCell->lastQ);
    return waiting;
}

ProgramSource DeviceCrystal::program(const std::vector<std::string>& files) const
{
    ProgramSource source{.defines = shapeDefines(m_shape)};
    if (m_exact) {
        source.files = {"sampling/spline.cl", "sampling/transform.cl"};
        source.defines.emplace_back("EXACT_TRANSFORM");
        if (m_transform.isGridded())
            source.defines.emplace_back("GRIDDED");
    }
    source.files.insert(source.files.end(),
                        {"sampling/detector.cl", "samples/crystal/lattice.cl", "samples/crystal/shapes.cl"});
    source.files.insert(source.files.end(), files.begin(), files.end());
    return source;
}

kernel::Crystal DeviceCrystal::tilted(const Matrix3& turn, const Vector3& beam) const
{
    kernel::Crystal crystal = m_arguments;
    setAxes(crystal, m_lattice * turn.transpose());
    crystal.beamChange = toFloat4(beam - Vector3::UnitZ());
    return crystal;
}

} // namespace fringelight
