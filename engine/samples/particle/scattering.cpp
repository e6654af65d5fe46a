#include "engine/samples/particle/scattering.h"

#include "engine/samples/particle/model.h"

#include <unsupported/Eigen/KroneckerProduct>

namespace fringelight {
namespace {

/// In the plane's axes: columns for the incident field along the plane and across it, and rows likewise for f, in µm.
/// The directions go once around the plane, from the beam.
std::vector<Eigen::Matrix2cd> jonesMatrices(Compute& compute, const ScatteringPlane& plane, Scatterer& solved)
{
    const size_t count = 2 * size_t(plane.angles) - 1;
    const Vector3 along(std::cos(plane.azimuthDeg * degree), std::sin(plane.azimuthDeg * degree), 0.0);
    const Vector3 across = along.cross(Vector3::UnitZ());
    const auto directionAt = [&](size_t i) -> Vector3 {
        return Eigen::AngleAxisd(-pi * double(i) / (plane.angles - 1), across) * Vector3::UnitZ();
    };
    Eigen::MatrixX4f rays(count, 4);
    for (size_t i = 0; i < count; ++i)
        rays.row(Eigen::Index(i)) = (directionAt(i) - Vector3::UnitZ()).homogeneous().cast<float>();

    std::vector<Eigen::Matrix2cd> matrices(count);
    for (int column = 0; column < 2; ++column) {
        DeviceMemory list;
        DeviceMemory amplitudes;
        solved.farField((column == 0 ? along : across).head<2>(),
                        list.upload(compute, std::vector(rays.data(), rays.data() + rays.size())), count,
                        amplitudes.reserve<float>(compute, 6 * count));
        const std::vector<float> weighted = compute.read<float>(list.buffer(), 4 * count);
        const std::vector<float> parts = compute.read<float>(amplitudes.buffer(), 6 * count);
        for (size_t i = 0; i < count; ++i) {
            const auto part = [&](size_t axis) {
                return std::complex<double>(parts[2 * axis * count + i], parts[(2 * axis + 1) * count + i]);
            };
            const Eigen::Vector3cd f = std::sqrt(weighted[3 * count + i]) * Eigen::Vector3cd(part(0), part(1), part(2));
            matrices[i].col(column) << directionAt(i).cross(across).dot(f), across.dot(f);
        }
    }
    return matrices;
}

/// Bohren and Huffman's, for Stokes's I, Q, U and V.
Eigen::Matrix4d muellerOf(const Eigen::Matrix2cd& jones)
{
    const std::complex<double> i(0.0, 1.0);
    const Eigen::Matrix4cd toStokes{
        {1.0, 0.0, 0.0, 1.0}, {1.0, 0.0, 0.0, -1.0}, {0.0, 1.0, 1.0, 0.0}, {0.0, i, -i, 0.0}};
    return (toStokes * Eigen::kroneckerProduct(jones, jones.conjugate()).eval() * toStokes.adjoint() / 2.0).real();
}

Curve::Trace polarTrace(const QString& name, const Scene& scene, const std::vector<Eigen::Matrix2cd>& matrices)
{
    const double twice =
        2.0 * (particleIn(scene).scattering.azimuthDeg - scene.physics.beam.polarizationAngleDeg) * degree;
    const Eigen::Vector4d stokes(1.0, scene.physics.beam.degreeOfPolarization() * std::cos(twice),
                                 scene.physics.beam.degreeOfPolarization() * std::sin(twice), 0.0);
    Curve::Trace trace{name};
    for (const Eigen::Matrix2cd& jones : matrices)
        trace.y.push_back(std::max(muellerOf(jones).row(0).dot(stokes), 0.0));
    return trace;
}

std::optional<MieSphere> solvedByMie(Compute& compute, const ScatteringProblem& problem)
{
    const ParticleSettings& settings = problem.particle->settings;
    if (settings.method == ParticleMethod::Mie || !settings.isPlainSphere())
        return std::nullopt;
    std::optional<MieSphere> sphere(compute);
    sphere->solve(problem, Vector2::UnitX(), Quality::Full, Audience::None);
    return sphere;
}

ScatteringResults scatteringResults(Compute& compute, const Scene& scene, const ScatteringProblem& problem,
                                    Scatterer& solved)
{
    const std::vector<Eigen::Matrix2cd> matrices = jonesMatrices(compute, particleIn(scene).scattering, solved);
    std::optional<MieSphere> sphere = solvedByMie(compute, problem);
    ScatteringResults results{crossSectionsIn(scene.physics.beam, solved), mieCheck(compute, problem)};

    results.polar = {.xTitle = "scattering angle (°)",
                     .yTitle = "dσ/dΩ (µm²/sr)",
                     .traces = {polarTrace(sphere ? "dipoles" : "", scene, matrices)},
                     .logarithmic = true,
                     .form = Curve::Form::Polar};
    if (sphere)
        results.polar.traces.push_back(
            polarTrace("Mie", scene, jonesMatrices(compute, particleIn(scene).scattering, *sphere)));
    for (size_t i = 0; i < matrices.size(); ++i)
        results.polar.x.push_back(180.0 * double(i) / (particleIn(scene).scattering.angles - 1));

    results.mueller = {.xTitle = results.polar.xTitle,
                       .yTitle = "Mueller matrix",
                       .x = {results.polar.x.begin(), results.polar.x.begin() + particleIn(scene).scattering.angles},
                       .form = Curve::Form::Matrix};
    for (int element = 0; element < 16; ++element)
        results.mueller.traces.push_back({QStringLiteral("S%1%2").arg(element / 4 + 1).arg(element % 4 + 1)});
    for (int i = 0; i < particleIn(scene).scattering.angles; ++i) {
        const Eigen::Matrix4d mueller = muellerOf(problem.wavenumber() * matrices[i]);
        for (int element = 0; element < 16; ++element)
            results.mueller.traces[element].y.push_back(mueller(element / 4, element % 4));
    }
    return results;
}

class ScatteringRun : public StudyRun {
public:
    bool step(const Evidence& evidence) override
    {
        const ScatteringProblem problem{particleOf(evidence.experiment), plainLight(meanWave(evidence.experiment))};
        Scatterer& scatterer = static_cast<ParticleModel&>(evidence.model).scattererFor(problem);
        if (scatterer.solve(problem, Vector2::UnitX(), Quality::Full, Audience::None))
            return false;
        m_finding = Finding::of(scatteringResults(evidence.compute, evidence.experiment.scene, problem, scatterer));
        return true;
    }

    Finding finding() const override { return m_finding; }

private:
    Finding m_finding;
};

const ScatteringResults& resultsIn(const Evidence& evidence)
{
    return *evidence.findings.get<ScatteringResults>(scatteringSubject);
}

/// The cross sections and efficiencies, with Mie's beside them where that applies.
Captions crossSectionCaptions(const Evidence& evidence)
{
    const ScatteringResults& results = resultsIn(evidence);
    const auto line = [&](const QString& name, double CrossSections::* part) {
        const auto efficiency = [&](const CrossSections& sections) {
            return QString::number(sections.*part / particleOf(evidence.experiment)->areaUm2(), 'g', 4);
        };
        return name + ' ' + QString::number(results.crossSections.*part, 'g', 3) + " µm², Q " +
               efficiency(results.crossSections) + (results.byMie ? " (Mie " + efficiency(*results.byMie) + ')' : "");
    };
    QStringList lines{line("extinction", &CrossSections::extinction)};
    if (results.crossSections.absorption > 0.0)
        lines << line("absorption", &CrossSections::absorption);
    return {{"particle.method", lines.join('\n')}};
}

} // namespace

CrossSections crossSectionsIn(const Beam& beam, Scatterer& solved)
{
    CrossSections mean;
    for (const QuadratureNode& angle : fieldAnglesOf(beam)) {
        const CrossSections one = solved.crossSections(mixAt(angle.x));
        mean = {mean.extinction + angle.weight * one.extinction, mean.absorption + angle.weight * one.absorption};
    }
    return mean;
}

std::optional<CrossSections> mieCheck(Compute& compute, const ScatteringProblem& problem)
{
    std::optional<MieSphere> sphere = solvedByMie(compute, problem);
    return sphere ? std::optional(sphere->crossSections(Vector2::UnitX())) : std::nullopt;
}

std::vector<Study> scatteringStudies()
{
    const auto suits = [](const Offers& offers) { return offers.crossSections; };
    const auto always = [](const Questions& /*questions*/) { return true; };
    const auto part = [](Curve ScatteringResults::* curve) {
        return inOneStep([curve](const Evidence& evidence) { return resultsIn(evidence).*curve; });
    };
    return {
        {.name = scatteringSubject,
         .form = StudyForm::Aid,
         .start = inSteps<ScatteringRun>,
         .suits = suits,
         .isImplied = always},
        {.name = "cross_sections",
         .form = StudyForm::Aid,
         .start = inOneStep(crossSectionCaptions),
         .suits = suits,
         .isImplied = always},
        {.name = polarSubject,
         .title = "Polar plot",
         .form = StudyForm::Chart,
         .start = part(&ScatteringResults::polar),
         .suits = suits},
        {.name = "mueller",
         .title = "Mueller matrix",
         .form = StudyForm::Chart,
         .start = part(&ScatteringResults::mueller),
         .suits = suits},
    };
}

} // namespace fringelight
