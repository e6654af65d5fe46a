#include "engine/pipeline/resolver.h"

#include "engine/io/formats.h"
#include "engine/pipeline/legend.h"
#include "engine/sampling/beamspectrum.h"
#include "engine/scene/series.h"

namespace fringelight {
namespace {

std::vector<Note> setupNotes(const Experiment& experiment)
{
    constexpr double wideBand = 1.1; // μ then changes by a third from end to end
    const Beam& beam = experiment.beam;
    std::vector<Note> notes;
    if (beam.anode && !beam.tube() && beam.polarizationFactor && beam.degreeOfPolarization() == 1.0)
        notes.push_back(
            {"This beam is fully polarised, and a tube's is not. Set beam.polarization to 0, or give beam.tube_kv.",
             true});
    if (experiment.scene.offers().rays && experiment.scene.physics.sampling.mode == SamplingMode::Fixed)
        notes.push_back({"A mosaic crystal has no fixed grid, and is integrated to sampling.tolerance.", true});
    if (experiment.path.attenuates() && !experiment.scene.offers().rays &&
        experiment.spectrum.highestK() > wideBand * experiment.spectrum.lowestK())
        notes.push_back({"Air and sensor act on this sample's pattern as they do at the mean energy. Only a mosaic "
                         "crystal's rays meet them each at its own.",
                         true});
    return notes;
}

} // namespace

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
    if (!beam.hasSpectrum())
        beam.energyEv = geometry(scene.physics.detector.geometry).energyEv;
    if (!beam.hasSpectrum())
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
    if (!scene.offers().orientation)
        experiment.beam.verticalDivergenceMrad.reset();
    experiment.sampling = physics.sampling;
    if (physics.converges())
        experiment.sampling.mode = SamplingMode::Auto;
    experiment.detector = m_detector.get({physics.detector, FileStamp(physics.detector.geometry)}, [&] {
        return std::make_shared<Detector>(placedDetector(physics.detector, geometry(physics.detector.geometry)));
    });
    experiment.path = flightPathOf(physics, geometry(physics.detector.geometry));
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

/// Adds what follows from its sample, its target and its exposure.
Experiment Resolver::finished(Experiment experiment)
{
    const Exposure& exposure = experiment.scene.exposure;
    if (!exposure.powder.isEmpty() && !experiment.radiation().optical)
        experiment.secondPhase =
            m_secondPhase.get({FileStamp(exposure.powder), experiment.tableQMax(), &experiment.radiation()}, [&] {
                return std::make_shared<PowderLines>(
                    powderLines(readStructure(exposure.powder), experiment.tableQMax(), experiment.radiation()));
            });
    for (const std::vector<Note>& notes : {idleKeyNotes(experiment.scene), setupNotes(experiment)})
        experiment.notes.insert(experiment.notes.end(), notes.begin(), notes.end());
    experiment.canvas = m_canvas.get({experiment.detector, experiment.plane},
                                     [&] { return std::make_shared<Canvas>(experiment.target().canvas()); });
    return experiment;
}

Experiment Resolver::resolve(const Request& request)
{
    Experiment experiment = withoutSample(request);
    m_source.of(kindOf(experiment.scene)).complete(experiment);
    return finished(std::move(experiment));
}

std::optional<Experiment> Resolver::provisional(const Request& request)
{
    Experiment experiment = withoutSample(request);
    if (!m_source.of(kindOf(experiment.scene)).completeRoughly(experiment))
        return std::nullopt;
    return finished(std::move(experiment));
}

} // namespace fringelight
