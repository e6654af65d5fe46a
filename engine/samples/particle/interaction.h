// The field that all dipoles make at each other, Σ (G + R)·P, as a convolution on the device; see
// kernels/samples/particle/interaction.cl.
#pragma once

#include "engine/compute/paddedfft.h"
#include "engine/samples/particle/reflection.h"

#include <map>

namespace fringelight {

class Interaction {
public:
    struct Inputs {
        Eigen::Vector3i size = Eigen::Vector3i::Zero(); ///< of the grid
        double k = 0.0;                                 ///< in radians a cell
        Polarizability model = Polarizability::Ldr;
        std::optional<Mirror> mirror;
        double gap = 0.0; ///< from the surface to the lowest cells' centres

        bool operator==(const Inputs&) const = default;
    };

    /// The cells of a vector: the grid's, and some empty ones that make the transform fast.
    static Eigen::Vector3i boxFor(const Eigen::Vector3i& size);

    explicit Interaction(Compute& compute) : m_compute(compute) {}

    /// Does nothing if it has those inputs.
    void prepare(const Inputs& inputs);

    const Eigen::Vector3i& box() const { return m_box; }
    cl_int4 boxArgument() const { return {{m_box[0], m_box[1], m_box[2], m_box.prod()}}; }
    /// Three padded boxes, whose first halves take the moments and then hold the field.
    const cl::Buffer& work() const { return m_work.buffer(); }
    void apply();

private:
    cl::Kernel& kernel(const char* name)
    {
        return m_compute.kernel({.files = {"samples/particle/vectorfield.cl", "samples/particle/interaction.cl"}},
                                name);
    }
    size_t octant() const { return (m_box.array() + 1).cast<size_t>().prod(); }
    void prepareDirect(const Inputs& inputs);
    void prepareReflected(const Inputs& inputs, const Mirror& mirror);

    Compute& m_compute;
    Inputs m_inputs;
    Eigen::Vector3i m_box = Eigen::Vector3i::Zero();
    std::map<std::array<int, 3>, std::unique_ptr<PaddedFft>> m_plans; ///< a GPU takes a second to make one
    PaddedFft* m_fft = nullptr;
    DeviceMemory m_work;
    DeviceMemory m_direct;
    DeviceMemory m_reflected;
    DeviceMemory m_table;
    DeviceMemory m_rings;
};

} // namespace fringelight
