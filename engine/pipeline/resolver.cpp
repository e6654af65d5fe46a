#include "engine/pipeline/resolver.h"

#include "engine/io/formats.h"
#include "engine/pipeline/legend.h"
#include "engine/sampling/beamspectrum.h"
#include "engine/scene/series.h"

namespace fringelight {

const Geometry& Resolver::geometry(const QString& path)
{
    return m_geometry.get(FileStamp(path), [&] { return path.isEmpty() ? Geometry() : readGeometry(path); });
}

Spectrum Resolver::spectrumFor(const Scene& scene, int frame)
{
    Beam beam = scene.physics.beam;
    if (!beam.spectrumFile.isEmpty())
        return m_spectrum.get({FileStamp(beam.spectrumFile), beam.radiation},
                              [&] { return readSpectrum(beam.spectrumFile, *beam.radiation); });
    if (!beam.meanEnergyEv())
        beam.energyEv = geometry(scene.physics.detector.geometry).energyEv;
    if (!beam.meanEnergyEv())
        throw KeyError("beam.energy_ev",
                       "missing, and the geometry has no photon energy of its own; give it, such as 9000");
    return spectrumOf(beam, [&] { return Random(scene.exposure.seed, ForSpikes, scene.series.newSpikes ? frame : 0); });
}

Experiment Resolver::withoutSample(const Request& request)
{
    validate(request.scene());
    Experiment experiment{{}, sceneOfFrame(request), request.frame};
    const Scene& scene = experiment.scene;
    const Physics& physics = scene.physics;
    experiment.rotation = physics.sampleRotation().matrix();
    experiment.goniometer = physics.goniometer;
    experiment.beam = physics.beam;
    experiment.sampling = physics.sampling;
    if (physics.converges())
        experiment.sampling.mode = SamplingMode::Auto;
    experiment.detector = m_detector.get({physics.detector, FileStamp(physics.detector.geometry)}, [&] {
        return std::make_shared<Detector>(placedDetector(physics.detector, geometry(physics.detector.geometry)));
    });
    experiment.viewed = scene.plane();
    experiment.fieldComponents = scene.showsField() ? scene.fieldComponents() : 0;
    experiment.legend = legendOf(scene);

    experiment.spectrum = spectrumFor(scene, request.frame);
    experiment.nominalEnergyEv =
        physics.beam.meanEnergyEv().value_or(experiment.radiation().energyEvOf(experiment.spectrum.meanK()));
    const double jitter = energyFactor(request);
    experiment.energyEv = jitter * experiment.nominalEnergyEv;
    const double stretch =
        experiment.radiation().kOf(experiment.energyEv) / experiment.radiation().kOf(experiment.nominalEnergyEv);
    for (Band& band : experiment.spectrum.bands) {
        band.k *= stretch;
        band.width *= stretch;
    }
    return experiment;
}

Experiment Resolver::withCanvas(Experiment experiment)
{
    experiment.canvas = m_canvas.get({experiment.detector, experiment.plane},
                                     [&] { return std::make_shared<Canvas>(experiment.target().canvas()); });
    return experiment;
}

Experiment Resolver::resolve(const Request& request)
{
    Experiment experiment = withoutSample(request);
    m_source.of(kindOf(experiment.scene)).complete(experiment);
    return withCanvas(std::move(experiment));
}

std::optional<Experiment> Resolver::provisional(const Request& request)
{
    Experiment experiment = withoutSample(request);
    if (!m_source.of(kindOf(experiment.scene)).completeRoughly(experiment))
        return std::nullopt;
    return withCanvas(std::move(experiment));
}

} // namespace fringelight
