#include "engine/samples/particle/solver.h"
#include "engine/base/stopwatch.h"

namespace fringelight {
namespace {

constexpr size_t mostItems = 1 << 17;

} // namespace

void Solver::start(const System& system, double goal, int mostIterations)
{
    m_system = system;
    m_goal = goal;
    m_mostIterations = mostIterations;
    m_report = {};
    m_lastTrue.reset();
    m_running = false;
    m_iterationMs = HUGE_VAL;
    for (DeviceMemory* vector : {&m_r, &m_p, &m_ar, &m_ap})
        vector->reserve<cl_float2>(m_compute, 3 * size_t(m_interaction.box().prod()));
    m_sums.reserve<cl_float4>(m_compute, mostItems);
    m_state.reserve<kernel::SolverState>(m_compute, 1);
}

template <typename... Arguments>
void Solver::overCells(const char* name, const Arguments&... arguments)
{
    const size_t items =
        m_compute.isGpu() ? std::min<size_t>(m_interaction.box().prod(), mostItems) : 2 * m_compute.wave();
    m_compute.launch(kernel(name), 0, items, m_interaction.boxArgument(), m_state.buffer(), arguments...);
}

void Solver::updateScalars(cl_uint stage)
{
    m_compute.launch(kernel("updateScalars"), 0, 1, m_state.buffer(), m_sums.buffer(), stage);
}

/// Leaves A·vector in m_ar. The vector must be in the interaction's work space already.
void Solver::applyTo(const cl::Buffer& vector)
{
    m_interaction.apply();
    overCells("finishProduct", m_system.materials, m_system.roots, m_interaction.work(), vector, m_ar.buffer(),
              m_sums.buffer());
}

void Solver::iterate()
{
    overCells("updateSolution", m_system.materials, m_system.roots, m_p.buffer(), m_ap.buffer(), m_system.x,
              m_r.buffer(), m_interaction.work());
    applyTo(m_r.buffer());
    updateScalars(kernel::AFTER_PRODUCT);
    overCells("updateDirection", m_r.buffer(), m_ar.buffer(), m_p.buffer(), m_ap.buffer(), m_sums.buffer());
    updateScalars(kernel::AFTER_DIRECTION);
}

/// Works out the true residual, from which the recurrences begin afresh. In floats they drift from it.
void Solver::restart()
{
    const kernel::SolverState fresh{
        .goal = float(0.9 * m_goal), .iterations = m_report.iterations, .mostIterations = m_mostIterations};
    m_compute.queue().enqueueWriteBuffer(m_state.buffer(), CL_TRUE, 0, sizeof fresh, &fresh);
    overCells("updateSolution", m_system.materials, m_system.roots, m_p.buffer(), m_ap.buffer(), m_r.buffer(),
              m_system.x, m_interaction.work());
    applyTo(m_system.x);
    overCells("trueResidual", m_system.b, m_ar.buffer(), m_r.buffer(), m_sums.buffer());
    updateScalars(kernel::AFTER_RESIDUAL);
    m_report.residual = state().residual;

    if (!m_lastTrue && !(m_report.residual <= 1.0)) { // the guess is worse than none
        const size_t bytes = 3 * sizeof(cl_float2) * m_interaction.box().prod();
        m_compute.queue().enqueueFillBuffer(m_system.x, 0.0F, 0, bytes);
        m_compute.queue().enqueueCopyBuffer(m_system.b, m_r.buffer(), 0, 0, bytes);
        m_report.residual = 1.0;
    }
    const bool stalls = m_lastTrue && !(m_report.residual < 0.9 * *m_lastTrue);
    m_report.ended = m_report.residual <= m_goal || stalls || m_report.iterations >= m_mostIterations;
    m_lastTrue = m_report.residual;
    m_running = true;
}

const Solver::Report& Solver::step()
{
    const Stopwatch clock;
    if (m_running) {
        // The device stops itself at the goal, so the result does not depend on how many are queued.
        const int batch = int(std::clamp(m_compute.launchMs() / m_iterationMs, 1.0, m_compute.isGpu() ? 8.0 : 2.0));
        for (int i = 0; i < batch; ++i)
            iterate();
        const kernel::SolverState now = state();
        m_iterationMs = clock.ms() / batch;
        m_report.iterations = now.iterations;
        m_report.residual = now.residual;
        m_running = now.stopped == 0;
    } else {
        restart();
    }
    m_compute.finish();
    m_report.ms += clock.ms();
    return m_report;
}

} // namespace fringelight
