// Refines keys by simulating the image again and again, with the same kernels that draw it.
#pragma once

#include "engine/fit/comparison.h"
#include "engine/fit/knobs.h"
#include "engine/pipeline/renderer.h"

namespace fringelight {

/// The sample's expected photons in a scene, without noise or background.
std::vector<float> simulatedPhotons(Renderer& renderer, Scene scene);

/// It must not outlive its renderer.
class ImageFit {
public:
    /// With `turns`, the orientation is refined too, and whole numbers such as cells are scanned, since fringes give
    /// them many minima.
    ImageFit(Renderer& renderer, Scene scene, std::vector<Knob> knobs, Comparison compare, bool turns);

    /// One step of Levenberg and Marquardt's. Returns whether it has gained enough for another to be worth while.
    bool improve();

    const Scene& scene() const { return m_scene; }
    const Eigen::VectorXf& residuals() const { return m_residuals; }
    /// After improve(), of a turn about the lab's axes if that is free, and then of the knobs.
    const Eigen::MatrixXd& covariance() const { return m_covariance; }

private:
    Eigen::Index turnCount() const { return m_turns ? 3 : 0; }
    Eigen::VectorXd smallSteps() const;
    Scene movedBy(const Eigen::VectorXd& amounts) const;
    Eigen::VectorXf residualsOf(const Scene& scene) const;
    /// Takes that scene if it is better.
    bool tryOut(const Scene& scene);
    void descend();
    void scan(const Knob& knob);

    Renderer& m_renderer;
    Scene m_scene;
    std::vector<Knob> m_knobs;
    Comparison m_compare;
    bool m_turns;
    Eigen::VectorXf m_residuals;
    Eigen::MatrixXd m_covariance;
    int m_rounds = 0;
};

} // namespace fringelight
