#include "engine/pipeline/background.h"

#include "engine/base/units.h"

namespace fringelight {
namespace {

// The tables have photons per steradian, before polarisation, in equal steps of 2 sin θ from 0 to 2.
constexpr size_t smoothSteps = 2048;
constexpr size_t ringSteps = 32768;
constexpr size_t airSteps = 256;
constexpr int linesPerBand = 16;
/// Lines within this ratio of k are attenuated alike.
constexpr double groupRatio = 1.08;

/// The beam's quanta, times the squared length that an amplitude stands for, in m².
double beamStrength(const Beam& beam, const Spectrum& spectrum)
{
    return beam.countsPerIntensity(spectrum.meanK()) * beam.focusAreaM2();
}

/// Adds `scale` · intensity(sin θ/λ), for each line by its weight.
void addSmooth(std::vector<float>& table, const std::vector<Band>& lines, double scale, double (*intensity)(double))
{
    for (const Band& line : lines)
        for (size_t i = 0; i < table.size(); ++i)
            table[i] += float(scale * line.weight * intensity(line.k * double(i) / double(table.size() - 1)));
}

/// Adds a Gaussian of that area, place and width, in steps of the table.
void addGaussian(std::vector<float>& table, double area, double middle, double sigma)
{
    constexpr double tailSigmas = 5.0;
    const auto within = [&](double place) { return size_t(std::clamp(place, 0.0, double(table.size()))); };
    for (size_t i = within(middle - tailSigmas * sigma); i < within(middle + tailSigmas * sigma + 1.0); ++i)
        table[i] +=
            float(area / (sigma * std::sqrt(2.0 * pi)) * std::exp(-0.5 * std::pow((double(i) - middle) / sigma, 2)));
}

/// The spectrum as lines, each with the width that it stands for, in groups that air and sensor treat alike.
std::vector<std::vector<Band>> lineGroups(const Spectrum& spectrum, const FlightPath& path)
{
    std::vector<Band> lines;
    for (const Band& band : spectrum.bands) {
        const int parts = band.width > band.k / 2.0 && path.attenuates() ? 4 * linesPerBand : linesPerBand;
        for (Band line : Spectrum{{band}}.lines(parts)) {
            line.width = band.width / parts;
            lines.push_back(line);
        }
    }
    std::erase_if(lines, [](const Band& line) { return line.weight == 0.0; });
    std::ranges::sort(lines, {}, &Band::k);
    std::vector<std::vector<Band>> groups;
    for (const Band& line : lines) {
        if (groups.empty() || (path.attenuates() && line.k > groupRatio * groups.back().front().k))
            groups.emplace_back();
        groups.back().push_back(line);
    }
    return groups;
}

} // namespace

cl::Kernel& surroundingsKernel(Compute& compute, const char* name)
{
    return compute.kernel({{"sampling/detector.cl", "sampling/flightpath.cl", "pipeline/background.cl"}}, name);
}

bool BackgroundImage::lights(const Experiment& experiment)
{
    const bool hasWater = experiment.scene.exposure.waterUm > 0.0 && experiment.radiation().isXRay();
    return hasWater || experiment.secondPhase || experiment.path.airUpstreamMm;
}

/// Of water and the second phase. A ring is as wide as its grains, its line's band, the divergence and a pixel make it.
std::vector<float> BackgroundImage::sampleTable(const Inputs& inputs, const std::vector<Band>& lines, size_t steps)
{
    constexpr double waterMoleculesPerM3 = 3.3327e28; // at 25 °C
    constexpr double metersPerUm = 1e-6;
    constexpr double cubicAngstromsPerM3 = 1e30;
    std::vector<float> table(steps + 1);
    if (inputs.waterUm > 0.0 && inputs.beam.radiation->isXRay())
        addSmooth(table, lines,
                  beamStrength(inputs.beam, inputs.spectrum) * waterMoleculesPerM3 * metersPerUm * inputs.waterUm,
                  inputs.beam.radiation->waterIntensity);
    if (!inputs.secondPhase)
        return table;
    const double scale =
        beamStrength(inputs.beam, inputs.spectrum) * cubicAngstromsPerM3 * metersPerUm * inputs.powderUm;
    const double byGrain = 1.0 / (std::sqrt(2.0 * pi) * angstromPerNm * inputs.grainNm);
    const double pixelAngle = inputs.target.detector().widestPixelAngle();
    const double radiusPx = inputs.radiusMm / inputs.target.detector().panels.front().fastMm.norm();
    const double byAngle = std::sqrt(inputs.beam.divergence().squaredNorm() / 2.0 +
                                     pixelAngle * pixelAngle * (1.0 / 12.0 + radiusPx * radiusPx / 4.0));
    for (const Band& line : lines) {
        const double stepsPerQ = double(steps) / (2.0 * line.k);
        for (const PowderLine& ring : *inputs.secondPhase) {
            const double sigma = std::hypot(byGrain, ring.q * line.width / line.k / 2.0, line.k * byAngle);
            addGaussian(table, scale * line.weight * ring.strength * stepsPerQ, ring.q * stepsPerQ,
                        std::max(sigma * stepsPerQ, 1.0));
        }
        throwIfInterrupted();
    }
    return table;
}

const cl::Buffer& BackgroundImage::image(Compute& compute, const Experiment& experiment, const DeviceTarget& target)
{
    const Exposure& exposure = experiment.scene.exposure;
    const double radiusMm = std::min(experiment.sample->radiusMm(), experiment.beam.focusDiameterUm() / umPerMm / 2.0);
    const Inputs inputs{target.target(),   experiment.beam,        experiment.spectrum,
                        experiment.path,   exposure.waterUm,       experiment.secondPhase,
                        exposure.powderUm, exposure.powderGrainNm, radiusMm};
    if (m_inputs == inputs)
        return m_image.buffer();
    m_inputs.reset();
    const Radiation& radiation = experiment.radiation();
    const size_t steps = inputs.secondPhase ? ringSteps : smoothSteps;
    cl::Kernel& kernel = surroundingsKernel(compute, "addBackground");
    m_image.reserve<float>(compute, target.length());
    cl_uint afresh = 1;
    for (const std::vector<Band>& lines : lineGroups(inputs.spectrum, inputs.path)) {
        constexpr double metersPerMm = 1e-3;
        std::vector<float> airTable(inputs.path.airUpstreamMm ? airSteps + 1 : 0);
        if (inputs.path.airUpstreamMm)
            addSmooth(airTable, lines, beamStrength(inputs.beam, inputs.spectrum) * airMoleculesPerM3 * metersPerMm,
                      radiation.airIntensity);
        const double k = normalizedSpectrum(lines).meanK();
        compute.launch(kernel, 0, target.length() / compute.width(), target.panels(), target.panelCount(),
                       target.mask(), m_image.buffer(), std::exchange(afresh, 0), polarizationOf(inputs.beam),
                       kernelPath(inputs.path), float(inputs.path.airPerMm(radiation, k)),
                       float(inputs.path.sensorPerMm(radiation, k)), float(radiusMm),
                       DeviceMemory().upload(compute, sampleTable(inputs, lines, steps)), cl_uint(steps),
                       DeviceMemory().upload(compute, airTable), cl_uint(airTable.empty() ? 0 : airSteps));
    }
    m_inputs = inputs;
    return m_image.buffer();
}

} // namespace fringelight
