// A setup's crystal as the kernels take it. Its tables are sent only when they change.
#pragma once

#include "engine/samples/crystal/crystal.h"
#include "engine/sampling/atomtransform.h"
#include "engine/sampling/integration.h"

namespace fringelight {

class DeviceCrystal {
public:
    void load(Compute& compute, const Setup& setup);
    /// Whether prepare() would have nothing long to do.
    bool isPrepared(const Setup& setup) const;
    /// After load(). For the exact transform it may have to wait for a grid, and returns nothing once that is there.
    std::optional<Progress> prepare(Compute& compute, const Setup& setup, Quality quality);
    /// A program with all that gives the crystal's lattice factor and |F|², and then `files`.
    ProgramSource program(const std::vector<std::string>& files) const;

    const kernel::Crystal& arguments() const { return m_arguments; }
    /// For one of the tilts of a fixed grid: the crystal turned by `turn`, and the beam along `beam`.
    kernel::Crystal tilted(const Matrix3& turn, const Vector3& beam) const;
    const cl::Buffer& intensities() const { return m_exact ? m_transform.data() : m_intensities.buffer(); }
    const cl::Buffer& columns() const { return m_columns.buffer(); }

private:
    kernel::Crystal m_arguments{};
    Matrix3 m_lattice = Matrix3::Zero();
    std::shared_ptr<const UnitCell> m_sent;
    CrystalShape m_shape = CrystalShape::Box;
    bool m_exact = false;
    AtomTransform m_transform;
    DeviceMemory m_intensities;
    DeviceMemory m_columns;
};

} // namespace fringelight
