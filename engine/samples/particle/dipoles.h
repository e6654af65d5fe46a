// The discrete dipole approximation; docs/particles.md has its equations. It needs about ten dipoles to a wavelength in
// the material, and converges slowly for metals and large indices.
#pragma once

#include "engine/base/stopwatch.h"
#include "engine/samples/particle/dipolefarfield.h"
#include "engine/samples/particle/dipolenearfield.h"
#include "engine/samples/particle/solver.h"

namespace fringelight {

/// A slider that is pushed too far must not take all of the memory and hours. Throws KeyError if the grid would, unless
/// it was asked for.
void checkPatience(const Compute& compute, const Particle& particle);

class Dipoles : public Scatterer {
public:
    explicit Dipoles(Compute& compute)
        : m_compute(compute), m_interaction(compute), m_solver(compute, m_interaction), m_far(compute), m_near(compute)
    {
    }

    bool hasSolved(const ScatteringProblem& problem) const override;
    std::optional<Progress> solve(const ScatteringProblem& problem, const Vector2& mix, Quality quality,
                                  Audience audience) override;
    Progress outcome() const override;
    void farField(const Vector2& mix, const cl::Buffer& rays, size_t count, const cl::Buffer& field) override;
    void nearField(const Vector2& mix, const Region& region, const cl::Buffer& points, size_t count,
                   const cl::Buffer& field) override;
    CrossSections crossSections(const Vector2& mix) override;

    /// Of the first polarisation.
    const Solver::Report& report() const { return m_solutions[0].report; }

private:
    enum class State { Guess, Rough, Solved };

    struct Solution {
        State state = State::Guess;
        std::vector<std::complex<double>> roots; ///< √α along each axis, for each material from the empty one on
        DeviceMemory rootsOnDevice;
        double amplitude = 0.0; ///< the unit of the next two, in which the strongest wave is 1 where it is strongest
        DeviceMemory b;         ///< √α · E
        DeviceMemory x;         ///< P / √α
        Solver::Report report;
    };

    void loadGrid(const Particle& particle);
    void pose(const ScatteringProblem& problem, Audience audience);
    void illuminate(const ScatteringProblem& problem, int polarization);
    /// The moments of a mix, as the solver has them now.
    const Radiator& radiator(const Vector2& mix);

    Compute& m_compute;
    Interaction m_interaction;
    Solver m_solver;
    DipoleFarField m_far;
    DipoleNearField m_near;

    std::shared_ptr<const DipoleGrid> m_grid;
    std::vector<uint8_t> m_materials; ///< of each cell of the box
    DeviceMemory m_materialsOnDevice;
    double m_stretch = 1.0; ///< of the spacing, that gives the dipoles the shape's volume

    ScatteringProblem m_problem;
    double m_spacingUm = 0.0;
    std::array<Solution, 2> m_solutions;
    std::optional<std::pair<int, Quality>> m_inHand; ///< the polarisation that the solver is at
    Stopwatch m_sincePreview;
    DeviceMemory m_waves;

    uint64_t m_version = 0; ///< of the solutions
    Memo<std::pair<uint64_t, Vector2>, Radiator> m_radiator;
    Memo<std::pair<uint64_t, Vector2>, bool> m_tabulated;
    DeviceMemory m_moments;
};

} // namespace fringelight
