#include "engine/crystal/devicecrystal.h"

#include "engine/crystal/crystal.h"

#include <bit>

namespace fringelight {

const cl::Buffer& DeviceIntensities::of(Compute& compute, const std::shared_ptr<const Crystal>& crystal)
{
    if (crystal != m_crystal) {
        m_crystal.reset();
        m_memory.upload(compute, crystal->intensities.values);
        m_crystal = crystal;
    }
    return m_memory.buffer();
}

kernel::Crystal kernelCrystal(const Experiment& experiment)
{
    const MillerGrid<float>& table = experiment.crystal->intensities;
    const Eigen::Vector3<cl_uint> strides = table.strides().cast<cl_uint>();
    // The kernel indexes with the bits of index + ROUNDER, and the origin takes that away again, modulo 2³².
    const Eigen::Vector3<cl_uint> lowBits = table.low.cast<cl_uint>().array() + std::bit_cast<cl_uint>(12582912.0F);
    const Vector3 cells = toVector(experiment.scene.crystal.cells);
    kernel::Crystal crystal{
        .cells = toFloat4(cells, 1.0 / cells.prod()),
        .table = {.low = toFloat4(table.low.cast<double>()),
                  .high = toFloat4(table.high.cast<double>()),
                  .strideH = strides[0],
                  .strideK = strides[1],
                  .origin = 0U - strides.dot(lowBits)},
        .polarization = polarizationOf(experiment.scene.beam),
        .scale = float(experiment.scene.beam.fluencePerM2 * electronRadiusM * electronRadiusM * cells.prod())};
    for (int i = 0; i < 3; ++i) {
        crystal.axes[i] = toFloat4(experiment.lattice.row(i));
        crystal.axesRest[i] = restOfFloat4(experiment.lattice.row(i));
    }
    return crystal;
}

double widestPixelAngle(const Detector& detector)
{
    double widest = 0.0;
    for (const Panel& panel : detector.panels) {
        const Vector2 foot(-panel.cornerMm.dot(panel.fastMm) / panel.fastMm.squaredNorm(),
                           -panel.cornerMm.dot(panel.slowMm) / panel.slowMm.squaredNorm());
        const Vector2 nearest = foot.cwiseMax(0.0).cwiseMin(Vector2(panel.width, panel.height));
        widest = std::max(widest,
                          std::max(panel.fastMm.norm(), panel.slowMm.norm()) / panel.at(nearest[0], nearest[1]).norm());
    }
    return widest;
}

} // namespace fringelight
