#include "engine/sampling/planewaves.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/base/units.h"
#include "engine/sampling/sobol.h"

namespace fringelight {
namespace {

constexpr double mostPointsPerPixel = 1e7;

std::vector<QuadratureNode> nodesOf(const std::vector<Band>& lines)
{
    std::vector<QuadratureNode> nodes;
    nodes.reserve(lines.size());
    for (const Band& line : lines)
        nodes.push_back({line.k, line.weight});
    std::ranges::sort(nodes, {}, &QuadratureNode::x);
    return nodes;
}

/// By how many radians the pattern's fastest wave turns over each thing that is integrated.
struct PhaseSpans {
    double pixel = 0.0;
    double band = 0.0;
    double oscillation = 0.0;
    double divergence = 0.0; ///< over one standard deviation
};

/// The beam's direction, at so many standard deviations about x and about y.
Vector3 divergentBeam(const Beam& beam, double aboutX, double aboutY)
{
    return turnBy(Vector3(beam.divergence().y() * aboutX, beam.divergence().x() * aboutY, 0.0)) * Vector3::UnitZ();
}

double widestBand(const Spectrum& spectrum)
{
    return std::ranges::max(spectrum.bands, {}, &Band::width).width;
}

/// A pattern holds no wave faster than exp(2πi q·r) for r the sample's size.
PhaseSpans phaseSpans(const Setup& setup, const Detector& detector, int doublings)
{
    constexpr double ofFactors = 6.0; // Ω and P vary with the angle too
    // A particle's inner field changes with the wavelength and the orientation, even towards the beam.
    constexpr double opticalLever = 4.0;
    constexpr double leastDoubled = 1.5; // so that doubling adds nodes even to a tiny span
    constexpr double sigmas = 4.0;       // of the divergence, that count as its span
    constexpr double ofEye = 45.0;       // its response over the visible range turns as much as this phase
    const bool optical = setup.radiation().isVector;
    const double perQ = 2.0 * pi * setup.sample->sizeAngstrom();
    const double perAngle = perQ * setup.spectrum.highestK() + ofFactors;
    const double lever = optical ? opticalLever : setup.detector->scatteringRange().second; // |q|/k
    const auto denser = [&](double phase) {
        return optical && phase > 0.0 ? std::ldexp(phase + leastDoubled, doublings) : phase;
    };
    return {.pixel = perAngle * detector.widestPixelAngle(),
            .band = denser(perQ * lever * widestBand(setup.spectrum)) +
                    (setup.inColor ? ofEye * widestBand(setup.spectrum) / setup.spectrum.meanK() : 0.0),
            .oscillation = denser(perAngle * lever * (setup.goniometer.rangeDeg * degree)),
            .divergence =
                denser(sigmas * perAngle * setup.beam.divergence().maxCoeff() * std::max(lever, 1.0)) / sigmas};
}

/// Roughly, at a node for two radians. The pixel and the divergence have two axes each.
double pointsPerPixel(const PhaseSpans& spans)
{
    const auto points = [](double phase) { return 1.0 + phase / 2.0; };
    return std::pow(points(spans.pixel) * points(normalRuleSigmas * spans.divergence), 2) * points(spans.band) *
           points(spans.oscillation);
}

/// Each rule is made for the pattern's fastest wave.
void integrateSmoothly(PlaneWaves& waves, const Setup& setup, const Detector& detector, int doublings)
{
    const PhaseSpans spans = phaseSpans(setup, detector, doublings);
    waves.needsCheck =
        setup.radiation().isVector && !setup.inColor && spans.band + spans.oscillation + spans.divergence > 0.0;
    if (pointsPerPixel(spans) > mostPointsPerPixel)
        throw KeyError("sampling.mode", "the sample is " +
                                            shortNumber(setup.sample->sizeAngstrom() * setup.spectrum.highestK(), 2) +
                                            " wavelengths across, and one pixel needs more than ten million points, "
                                            "which is past the limit of auto sampling; give a longer wavelength, "
                                            "smaller pixels, a narrower band, divergence or oscillation, or \"fixed\"");

    constexpr double axes = 6.0; // that share the tolerance: two of the pixel, two of the beam, the band and the angle
    const double goal = setup.sampling.tolerance / axes;
    const Spectrum& spectrum = setup.spectrum;
    const double width = widestBand(spectrum);
    const double range = setup.goniometer.rangeDeg * degree;
    size_t parts = finePartsFor(spans.band);
    for (const Band& band : spectrum.bands)
        parts = std::max(parts, band.profile.size());
    const QuadratureRule pixel = evenRule(spans.pixel, goal);
    const std::vector<QuadratureNode> fine = nodesOf(spectrum.lines(int(parts)));
    const QuadratureRule lines = width > 0.0 ? gaussRule(fine, spans.band / width, goal) : QuadratureRule{fine};
    const QuadratureRule oscillation = evenRule(spans.oscillation, goal);
    const QuadratureRule beam = normalRule(spans.divergence, goal);
    waves.subpixels = pixel.nodes;
    waves.lines = lines.nodes;
    waves.tilts.clear();
    for (const QuadratureNode& angle : oscillation.nodes)
        for (const QuadratureNode& x : beam.nodes)
            for (const QuadratureNode& y : beam.nodes)
                waves.tilts.push_back({turnBy(angle.x * range * setup.goniometer.direction()).matrix(),
                                       divergentBeam(setup.beam, x.x, y.x), angle.weight * x.weight * y.weight});
    waves.error = 2.0 * pixel.error + lines.error + oscillation.error + 2.0 * beam.error;
}

} // namespace

/// The oscillation is cut into equal steps. The mosaic and the divergence take Sobol's points, with their mirror
/// images.
Tilt fixedTilt(const Setup& setup, int index, int count)
{
    if (count == 1)
        return {};
    const std::array<double, sobolDimensions> uniform = sobolPoint(1 + index / 2);
    const auto gaussianPair = [&](size_t first) {
        const double radius = (index % 2 == 0 ? 1.0 : -1.0) * std::sqrt(-2.0 * std::log(uniform[first])) / fwhmPerSigma;
        return Vector3(radius * std::cos(2.0 * pi * uniform[first + 1]),
                       radius * std::sin(2.0 * pi * uniform[first + 1]), 0.0);
    };
    const double angle = ((index + 0.5) / count - 0.5) * setup.goniometer.rangeDeg * degree;
    const Vector3 sigmas = fwhmPerSigma * gaussianPair(2);
    const Vector3 mosaic = gaussianPair(0) + gaussianPair(4).x() * Vector3::UnitZ();
    return {
        (turnBy(setup.sample->mosaicDeg() * degree * mosaic) * turnBy(angle * setup.goniometer.direction())).matrix(),
        divergentBeam(setup.beam, sigmas.x(), sigmas.y()), 1.0 / count};
}

std::vector<QuadratureNode> fieldAnglesOf(const Beam& beam)
{
    const double angle = beam.polarizationAngleDeg * degree;
    std::vector<QuadratureNode> angles{{angle, (1.0 + beam.degreeOfPolarization()) / 2.0},
                                       {angle + pi / 2.0, (1.0 - beam.degreeOfPolarization()) / 2.0}};
    std::erase_if(angles, [](const QuadratureNode& node) { return node.weight == 0.0; });
    return angles;
}

PlaneWave meanWave(const Setup& setup)
{
    return {.k = setup.spectrum.meanK(),
            .rotation = setup.rotation,
            .fieldAngle = setup.beam.polarizationAngleDeg * degree};
}

PlaneWaves::PlaneWaves(const Setup& setup)
    : mean(meanWave(setup)), subpixels{{0.0, 1.0}}, lines{{mean.k, 1.0}}, tilts(1), fieldAngles{{mean.fieldAngle, 1.0}}
{
}

PlaneWaves::PlaneWaves(const Setup& setup, const Detector& detector, int doublings) : PlaneWaves(setup)
{
    if (setup.radiation().isVector)
        fieldAngles = fieldAnglesOf(setup.beam);
    if (setup.converges()) {
        integrateSmoothly(*this, setup, detector, doublings);
        return;
    }
    subpixels = midpointRule(setup.sampling.subpixels).nodes;
    lines = nodesOf(setup.spectrum.lines(setup.sampling.wavelengths, setup.radiation()));
    std::erase_if(lines, [](const QuadratureNode& node) { return node.weight == 0.0; });
    tilts.resize(setup.hasTilts() ? setup.sampling.tilts : 1);
    for (int i = 0; Tilt & tilt : tilts)
        tilt = fixedTilt(setup, i++, int(tilts.size()));
}

PlaneWave PlaneWaves::operator[](size_t index) const
{
    const QuadratureNode& angle = fieldAngles[index % fieldAngles.size()];
    const Tilt& tilt = tilts[index / fieldAngles.size() % tilts.size()];
    const QuadratureNode& line = lines[index / fieldAngles.size() / tilts.size()];
    return {line.x, tilt.turn * mean.rotation, tilt.beam, angle.x, line.weight * tilt.weight * angle.weight};
}

} // namespace fringelight
