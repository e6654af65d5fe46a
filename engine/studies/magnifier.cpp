#include "engine/studies/magnifier.h"

#include "engine/studies/probe.h"

namespace fringelight {
namespace {

/// Its pixels run as the canvas's do.
Target magnifiedTarget(const Experiment& experiment, const Box2& region)
{
    const Canvas& canvas = *experiment.canvas;
    if (experiment.fillsPlane())
        return Target(experiment.plane.part(canvas.positionOn(0, region.min()), canvas.positionOn(0, region.max()),
                                            magnifierSide, magnifierSide));
    const auto inLab = [&, panel = canvas.panelNear(region.center())](const Vector2& point) {
        return experiment.onPanel(panel, point);
    };
    const Vector3 corner = inLab(region.min());
    const Panel fine{.width = magnifierSide,
                     .height = magnifierSide,
                     .cornerMm = corner,
                     .fastMm = (inLab({region.max().x(), region.min().y()}) - corner) / magnifierSide,
                     .slowMm = (inLab({region.min().x(), region.max().y()}) - corner) / magnifierSide};
    return Target(Detector{.panels = {fine}, .beamStopMm = experiment.detector->beamStopMm});
}

double pixelArea(const Panel& panel)
{
    return panel.fastMm.cross(panel.slowMm).norm();
}

class MagnifierRun : public StudyRun {
public:
    bool step(const Evidence& evidence) override
    {
        const Experiment& experiment = evidence.experiment;
        const Box2 region = magnifiedRegion(*experiment.canvas, evidence.overlay);
        std::optional<std::vector<float>> values = m_probe.step(
            evidence, [&] { return experiment.filling(magnifiedTarget(experiment, region)); },
            experiment.scene.look.view.aspect);
        if (!values)
            return false;
        double gain = 1.0; // from the counts in a fine pixel to those in one of the detector's
        if (!experiment.showsField())
            gain = pixelArea(experiment.detector->panels[experiment.canvas->panelNear(region.center())]) /
                   pixelArea(m_probe.target().detector().panels.front());
        std::ranges::transform(*values, m_probe.target().mask(), values->begin(), [&](float value, uint8_t masked) {
            return masked != 0 ? maskedPixel : float(value * gain);
        });
        m_finding = Finding::of(Picture::ofSize({magnifierSide, magnifierSide}, std::move(*values)));
        return true;
    }

    Finding finding() const override { return m_finding; }

private:
    Probe m_probe;
    Finding m_finding;
};

} // namespace

Box2 magnifiedRegion(const Canvas& canvas, const Overlay& overlay)
{
    const int side = std::min({overlay.magnifiedPx, canvas.size.x(), canvas.size.y()});
    const auto [right, down] = overlay.magnifier.value_or(std::array{0.5, 0.5});
    const Vector2 middle = canvas.pointAt(right, down);
    const auto edge = [&](double at, int length) {
        return std::clamp<double>(std::round(at - side / 2.0), 0, length - side);
    };
    const Vector2 corner(edge(middle.x(), canvas.size.x()), edge(middle.y(), canvas.size.y()));
    return {corner, corner + Vector2::Constant(side)};
}

int fittingSide(const Experiment& experiment)
{
    constexpr double fringes = 12.0;
    if (experiment.fillsPlane())
        return std::max(experiment.canvas->size.x() / 10, 1);
    const double fringesPerPixel =
        experiment.sample->sizeAngstrom() * experiment.spectrum.meanK() * experiment.detector->widestPixelAngle();
    return int(std::clamp(fringes / fringesPerPixel, 4.0, magnifierSide / 2.0));
}

Overlay magnifierOf(const Overlay& overlay)
{
    return {.magnifier = overlay.magnifier, .magnifiedPx = overlay.magnifiedPx};
}

Study magnifierStudy()
{
    return {.name = magnifierSubject,
            .form = StudyForm::Aid,
            .start = inSteps<MagnifierRun>,
            .dependsOn = magnifierOf,
            .isImplied = [](const Questions& questions) { return questions.overlay.magnifier.has_value(); }};
}

} // namespace fringelight
