#include "engine/samples/particle/spectra.h"

#include "engine/base/units.h"
#include "engine/samples/particle/model.h"
#include "engine/samples/particle/planes.h"
#include "engine/samples/particle/scattering.h"
#include "engine/studies/magnifier.h"
#include "engine/studies/probe.h"

namespace fringelight {
namespace {

/// Takes a curve through the spectrum's points, with the particle on a grid that serves them all.
class SpectrumRun : public StudyRun {
public:
    bool step(const Evidence& evidence) final
    {
        if (!m_particle) {
            m_points = spectrumPoints(evidence.experiment);
            m_particle = particleForSpectrum(evidence.experiment);
            if (evidence.audience == Audience::Live && m_particle->settings.method == ParticleMethod::Dipoles)
                checkPatience(evidence.compute, *m_particle);
            m_curve = emptyCurve(evidence.experiment, *m_particle, m_points);
        }
        if (const std::optional<std::vector<double>> values = valuesAt(evidence, m_particle, m_points[m_point])) {
            for (size_t i = 0; i < values->size(); ++i)
                m_curve.traces[i].y[m_point] = (*values)[i];
            ++m_point;
        }
        return m_point == m_points.size();
    }

    Finding finding() const final { return Finding::of(m_curve); }
    bool showsProgress() const final { return true; }

private:
    /// With NaN where values are to come.
    virtual Curve emptyCurve(const Experiment& experiment, const Particle& particle,
                             const std::vector<double>& points) const = 0;
    /// Works for a few milliseconds. At the end it gives a value for each of the first traces; none leaves a gap.
    virtual std::optional<std::vector<double>> valuesAt(const Evidence& evidence,
                                                        const std::shared_ptr<const Particle>& particle, double k) = 0;

    std::shared_ptr<const Particle> m_particle;
    std::vector<double> m_points;
    size_t m_point = 0;
    Curve m_curve;
};

class CrossSectionRun : public SpectrumRun {
    Curve emptyCurve(const Experiment& experiment, const Particle& particle,
                     const std::vector<double>& points) const override
    {
        Curve curve{.xTitle = "wavelength (nm)",
                    .yTitle = "cross section (µm²)",
                    .mark = wavelengthNm(experiment.spectrum.meanK())};
        std::ranges::transform(points, std::back_inserter(curve.x), wavelengthNm);
        QStringList names{"extinction", "absorption", "scattering"};
        if (particle.settings.method == ParticleMethod::Dipoles && particle.settings.isPlainSphere())
            names << "extinction by Mie";
        for (const QString& name : names)
            curve.traces.push_back({name, std::vector<double>(points.size(), NAN)});
        return curve;
    }

    std::optional<std::vector<double>> valuesAt(const Evidence& evidence,
                                                const std::shared_ptr<const Particle>& particle, double k) override
    {
        PlaneWave wave = meanWave(evidence.experiment);
        wave.k = k;
        const ScatteringProblem problem{particle, plainLight(wave)};
        Scatterer& scatterer = static_cast<ParticleModel&>(evidence.model).scattererFor(problem);
        if (scatterer.solve(problem, Vector2::UnitX(), Quality::Full, Audience::None))
            return std::nullopt;
        if (!scatterer.outcome().warning.isEmpty())
            return std::vector<double>();
        const auto [extinction, absorption] = crossSectionsIn(evidence.experiment.beam, scatterer);
        std::vector values{extinction, absorption, extinction - absorption};
        if (const std::optional<CrossSections> byMie = mieCheck(evidence.compute, problem))
            values.push_back(byMie->extinction);
        return values;
    }
};

/// One large pixel of the microscope's image. Throws KeyError.
Plane absorbingRegion(const Experiment& experiment, const Overlay& overlay)
{
    const Plane whole = fieldOfView(litParticleOf(experiment));
    if (!overlay.magnifier || experiment.viewed != ViewPlane::Microscope) {
        const Vector2 middle = Vector2(whole.width, whole.height) / 2.0;
        return whole.part(middle.array() - 0.5, middle.array() + 0.5, 1, 1);
    }
    const Canvas& canvas = *experiment.canvas;
    const Box2 region = magnifiedRegion(canvas, overlay);
    return whole.part(canvas.positionOn(0, region.min()), canvas.positionOn(0, region.max()), 1, 1);
}

class AbsorbanceRun : public SpectrumRun {
    /// Beer's law is for a film of the first material, as thick as the particle.
    Curve emptyCurve(const Experiment& experiment, const Particle& particle,
                     const std::vector<double>& points) const override
    {
        Curve curve{.xTitle = "wavenumber (cm⁻¹)",
                    .yTitle = "absorbance",
                    .traces = {{"microscope", std::vector<double>(points.size(), NAN)}, {"Beer's law"}},
                    .mark = wavenumberPerCm(experiment.spectrum.meanK())};
        for (const double k : points) {
            curve.x.push_back(wavenumberPerCm(k));
            curve.traces[1].y.push_back(2.0 * particle.wavenumber(k) * particle.indices(k)[0][0].imag() *
                                        particle.extentUm.z() / std::numbers::ln10);
        }
        return curve;
    }

    std::optional<std::vector<double>> valuesAt(const Evidence& evidence,
                                                const std::shared_ptr<const Particle>& particle, double k) override
    {
        const auto throughMicroscope = [&] {
            const auto lit = std::make_shared<LitParticle>(litParticleOf(evidence.experiment));
            lit->particle = particle;
            Setup setup = evidence.experiment.filling(Target(absorbingRegion(evidence.experiment, evidence.overlay)));
            setup.sample = lit;
            setup.spectrum = {{{.k = k}}};
            setup.viewed = ViewPlane::Microscope;
            setup.fieldComponents = 1;
            setup.inColor = false;
            return setup;
        };
        const std::optional<std::vector<float>> absorbance =
            m_probe.step(evidence, throughMicroscope, {.contrast = Contrast::Absorbance});
        return absorbance ? std::optional(std::vector<double>{absorbance->front()}) : std::nullopt;
    }

    Probe m_probe;
};

} // namespace

Study crossSectionSpectrum()
{
    return {.name = spectrumSubject,
            .title = "Cross sections",
            .start = inSteps<CrossSectionRun>,
            .suits = [](const Offers& offers) { return offers.crossSections; }};
}

Study absorbanceSpectrum()
{
    return {.name = "absorbance",
            .title = "Absorbance",
            .start = inSteps<AbsorbanceRun>,
            .suits = [](const Offers& offers) { return offers.nearField; },
            .dependsOn = magnifierOf};
}

} // namespace fringelight
