#pragma once

#include "engine/io/examples.h"
#include "engine/pipeline/opening.h"
#include "engine/scene/series.h"
#include "tests/support/fixtures.h"

namespace fringelight {

inline Scene lesson(const QString& title)
{
    const std::vector<Scene> all = lessons();
    const auto found = std::ranges::find_if(all, [&](const Scene& scene) { return scene.look.title.contains(title); });
    if (found == all.end())
        throw Error("no lesson is called " + title);
    return *found;
}

/// A lesson or an example with a sixteenth of its pixels, few dipoles and a short spectrum, for tests of the window.
inline Scene miniature(Scene scene)
{
    if (scene.plane() == ViewPlane::Microscope)
        scene = with(scene, {"particle.grid=12", "spectrum.points=5"});
    return coarsened(scene, 4);
}

/// The lesson with its sliders moved.
inline Scene slid(Scene scene, double first, std::optional<double> second = {})
{
    sweptPart(scene.look.lesson.slider).set(scene, first);
    if (second)
        sweptPart(scene.look.lesson.secondSlider).set(scene, *second);
    return scene;
}

/// The photons of the pixel where a reflection's spot would be.
inline double photonsAt(const Findings& findings, const Miller& hkl)
{
    const Experiment& experiment = *findings.frame.experiment;
    const Vector3 ray =
        experiment.latticeInLab().inverse() * hkl.cast<double>() + experiment.spectrum.meanK() * Vector3::UnitZ();
    return findings.picture->at(experiment.canvas->panes[0].pointOf(ray).value_or(Vector2::Zero()));
}

} // namespace fringelight
