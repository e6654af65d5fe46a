#include "engine/render/resolver.h"

#include "engine/crystal/crystalnotes.h"
#include "engine/scene/parameter.h"

namespace fringelight {
namespace {

Experiment withSample(Experiment experiment, std::shared_ptr<const Crystal> crystal)
{
    experiment.crystal = std::move(crystal);
    experiment.lattice =
        cellAxes(experiment.crystal->cell) * experiment.scene.orientation.rotation().matrix().transpose();
    std::ranges::copy(crystalNotes(experiment), std::back_inserter(experiment.notes));
    return experiment;
}

} // namespace

Experiment Resolver::withoutSample(const Request& request)
{
    const Scene& scene = request.scene;
    validate(scene);
    return {.scene = scene, .spectrum = spectrumOf(scene.beam), .detector = m_detector.get(scene.detector, [&] {
                return std::make_shared<Detector>(detectorOf(scene.detector));
            })};
}

Experiment Resolver::resolve(const Request& request)
{
    const Experiment bare = withoutSample(request);
    return withSample(bare,
                      m_crystals.get(bare.scene.crystal, bare.qRange().second, evAngstrom * bare.spectrum.meanK()));
}

std::optional<Experiment> Resolver::provisional(const Request& request)
{
    const Experiment bare = withoutSample(request);
    const auto crystal =
        m_crystals.standIn(bare.scene.crystal, bare.qRange().second, evAngstrom * bare.spectrum.meanK());
    return crystal ? std::optional(withSample(bare, crystal)) : std::nullopt;
}

} // namespace fringelight
