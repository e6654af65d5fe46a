// Solves (I − s·(G + R)·s) x = b on the device, by conjugate orthogonal conjugate residuals (Sogabe and Zhang, J.
// Comput. Appl. Math. 199, 297, 2007); see kernels/samples/particle/solver.cl.
#pragma once

#include "engine/samples/particle/interaction.h"
#include "kernels/arguments.h"

namespace fringelight {

class Solver {
public:
    struct System {
        cl::Buffer materials; ///< of each cell
        cl::Buffer roots;     ///< s = √α, for each material and axis
        cl::Buffer b;
        cl::Buffer x; ///< holds the first guess
    };

    struct Report {
        int iterations = 0;
        double residual = 1.0; ///< ‖b − Ax‖/‖b‖: worked out anew once it has ended, and until then by recurrence
        double ms = 0.0;
        bool ended = false;
    };

    Solver(Compute& compute, Interaction& interaction) : m_compute(compute), m_interaction(interaction) {}

    void start(const System& system, double goal, int mostIterations);
    /// Works for a few milliseconds, or for one iteration.
    const Report& step();

private:
    cl::Kernel& kernel(const char* name)
    {
        return m_compute.kernel({.files = {"samples/particle/vectorfield.cl", "samples/particle/solver.cl"}}, name);
    }
    template <typename... Arguments>
    void overCells(const char* name, const Arguments&... arguments);
    void updateScalars(cl_uint stage);
    void applyTo(const cl::Buffer& vector);
    void iterate();
    void restart();
    kernel::SolverState state() { return m_compute.read<kernel::SolverState>(m_state.buffer(), 1).front(); }

    Compute& m_compute;
    Interaction& m_interaction;
    System m_system;
    double m_goal = 0.0;
    int m_mostIterations = 0;
    Report m_report;
    std::optional<double> m_lastTrue; ///< residual, at the last restart
    bool m_running = false;           ///< since a restart
    double m_iterationMs = HUGE_VAL;
    DeviceMemory m_r;
    DeviceMemory m_p;
    DeviceMemory m_ar;
    DeviceMemory m_ap;
    DeviceMemory m_sums;
    DeviceMemory m_state;
};

} // namespace fringelight
