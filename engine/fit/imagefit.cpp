#include "engine/fit/imagefit.h"

#include <Eigen/Cholesky>

#include <set>

namespace fringelight {
namespace {

double sumOfSquares(const Eigen::VectorXf& residuals)
{
    return residuals.cast<double>().squaredNorm();
}

} // namespace

std::vector<float> simulatedPhotons(Renderer& renderer, Scene scene)
{
    scene.exposure = {.pointSpreadPx = scene.exposure.pointSpreadPx, .seed = scene.exposure.seed};
    scene.look.view.aspect = {};
    const bool isBlurred = scene.exposure.pointSpreadPx > 0.0;
    if (isBlurred) // it is then read after the exposure, to which air would add
        scene.physics.airUpstreamMm.reset();
    renderer.start(Request(scene), Audience::None);
    for (; !renderer.isFinal(); throwIfInterrupted())
        renderer.step();
    std::vector<float> photons = isBlurred ? renderer.readImage() : renderer.readExpected();
    std::ranges::replace_if(photons, [](float value) { return !(value > 0.0F); }, 0.0F);
    return photons;
}

ImageFit::ImageFit(Renderer& renderer, Scene scene, std::vector<Knob> knobs, Comparison compare, bool turns)
    : m_renderer(renderer), m_scene(std::move(scene)), m_knobs(std::move(knobs)), m_compare(std::move(compare)),
      m_turns(turns), m_residuals(residualsOf(m_scene))
{
}

/// A regular grid is enough for fringes that the pixels resolve, and its image changes smoothly with the scene.
Eigen::VectorXf ImageFit::residualsOf(const Scene& scene) const
{
    Scene smooth = scene;
    if (m_turns)
        smooth.physics.sampling = {.mode = SamplingMode::Fixed, .subpixels = 2, .wavelengths = 5};
    return m_compare(simulatedPhotons(m_renderer, smooth));
}

Eigen::VectorXd ImageFit::smallSteps() const
{
    constexpr double smallShare = 2e-4;
    Eigen::VectorXd steps = Eigen::VectorXd::Constant(turnCount() + std::ssize(m_knobs), smallShare);
    for (Eigen::Index i = turnCount(); const Knob& knob : m_knobs) {
        const double value = std::abs(knob.value(m_scene));
        const double least = knob.row->slider.high > 0.0 ? 1e-3 * knob.row->slider.high : 0.01;
        double step = knob.moves() ? std::max(smallShare * value, 0.003)
                                   : std::max(0.1 * value, value > 0.0 ? 0.0 : 20.0 * least);
        if (knob.row->field.whole)
            step = m_turns ? 1.0 : std::ceil(step);
        steps[i++] = value + step > knob.row->limits.high ? -step : step;
    }
    return steps;
}

Scene ImageFit::movedBy(const Eigen::VectorXd& amounts) const
{
    Scene scene = m_scene;
    if (m_turns)
        scene.physics.placeSample(turnBy(amounts.head<3>()) * scene.physics.sampleRotation());
    for (Eigen::Index i = turnCount(); const Knob& knob : m_knobs) {
        const double value = knob.value(m_scene);
        const double amount = amounts[i++];
        knob.turn(scene, knob.moves() || value <= 0.0
                             ? amount
                             : std::clamp(amount, -0.6 * value, 1.5 * value + 1.0 * double(knob.row->field.whole)));
    }
    return scene;
}

bool ImageFit::tryOut(const Scene& scene)
{
    Eigen::VectorXf residuals = residualsOf(scene);
    if (!(sumOfSquares(residuals) < sumOfSquares(m_residuals)))
        return false;
    m_scene = scene;
    m_residuals = std::move(residuals);
    return true;
}

void ImageFit::descend()
{
    const Eigen::VectorXd steps = smallSteps();
    const Eigen::Index count = steps.size();
    Eigen::MatrixXf jacobian(m_residuals.size(), count); // for each small step
    for (Eigen::Index i = 0; i < count; ++i)
        jacobian.col(i) = residualsOf(movedBy(steps[i] * Eigen::VectorXd::Unit(count, i))) - m_residuals;
    for (Eigen::Index i = turnCount(); m_rounds == 0 && i < count; ++i)
        if (jacobian.col(i).isZero(0.0F))
            throw KeyError("fit.refine", m_knobs[i - turnCount()].row->key +
                                             " changes neither the places nor the shapes of these spots; leave it out");
    Eigen::MatrixXd normal = (jacobian.transpose() * jacobian).cast<double>();
    normal.diagonal().array() += 1e-12 * normal.trace() + 1e-30;
    Eigen::VectorXd gradient = (jacobian.transpose() * m_residuals).cast<double>();
    const double variance = sumOfSquares(m_residuals) / double(std::max<Eigen::Index>(m_residuals.size() - count, 1));
    m_covariance = variance * steps.asDiagonal() * normal.ldlt().solve(Eigen::MatrixXd::Identity(count, count)) *
                   steps.asDiagonal();
    for (Eigen::Index i = turnCount(); m_turns && i < count; ++i) {
        if (m_knobs[i - turnCount()].row->field.whole) { // it is scanned, and stays as it is here
            normal(i, i) *= 1e12;
            gradient[i] = 0.0;
        }
    }
    for (const double damping : {0.0, 0.3, 5.0}) {
        const Eigen::VectorXd step = -steps.cwiseProduct(
            (normal + Eigen::MatrixXd(damping * normal.diagonal().asDiagonal())).ldlt().solve(gradient));
        if (!tryOut(movedBy(step)))
            continue;
        if (m_turns && tryOut(movedBy(step))) // far from the answer, fringes make the steps too short
            tryOut(movedBy(2.0 * step));
        return;
    }
}

void ImageFit::scan(const Knob& knob)
{
    constexpr double stepsPerOctave = 8.0;
    const auto tryValue = [&](double value) {
        Scene scene = m_scene;
        knob.turn(scene, value - knob.value(scene));
        return scene != m_scene && tryOut(scene);
    };
    const int reach = m_rounds < 3 ? 13 : 3;
    std::set<double> values;
    for (int i = -reach; i <= reach; ++i)
        values.insert(std::round(knob.value(m_scene) * std::exp2(i / stepsPerOctave)));
    std::ranges::for_each(values, tryValue);
    for (const double step : {-1.0, 1.0})
        while (tryValue(knob.value(m_scene) + step))
            throwIfInterrupted();
}

bool ImageFit::improve()
{
    constexpr int mostRounds = 15;
    constexpr double leastGain = 3e-3;
    const double before = sumOfSquares(m_residuals);
    descend();
    for (const Knob& knob : m_knobs)
        if (m_turns && knob.row->field.whole)
            scan(knob);
    return ++m_rounds < mostRounds && sumOfSquares(m_residuals) < (1.0 - leastGain) * before;
}

} // namespace fringelight
