#include "engine/samples/crystal/reflectionstudies.h"

#include "engine/base/text.h"
#include "engine/samples/crystal/model.h"

namespace fringelight {
namespace {

double twoThetaDegOf(double q, double k)
{
    return 2.0 * std::asin(std::min(q / (2.0 * k), 1.0)) / degree;
}

/// The |q| within which the cell has so many reflections.
double qOfCount(const Cell& cell, double count)
{
    return std::cbrt(3.0 * count / (4.0 * pi * cellAxes(cell).determinant()));
}

std::array<double, 2> twoThetaRange(const Experiment& experiment)
{
    constexpr double usualCount = 2e4;
    constexpr double usualQ = 1.0 / 0.75;
    constexpr double usualDeg = 140.0;
    const Cell& cell = experiment.structureFactors().cell;
    const double k = experiment.spectrum.meanK();
    const double usual = std::min(twoThetaDegOf(std::min(usualQ, qOfCount(cell, usualCount)), k), usualDeg);
    const double detected =
        twoThetaDegOf(std::min(k * experiment.detector->scatteringRange().second, qOfCount(cell, 5.0 * usualCount)), k);
    return crystalOf(experiment)
        .settings.twoThetaRangeDeg.value_or(std::array{0.0, std::clamp(detected, usual, 170.0)});
}

/// Those that some wavelength of the beam sends into the range.
const Families& familiesIn(const Evidence& evidence, double k)
{
    constexpr double mostCount = 2e6;
    const Experiment& experiment = evidence.experiment;
    const double qMax = 2.0 * k * std::sin(twoThetaRange(experiment)[1] * degree / 2.0);
    if (qMax > qOfCount(experiment.structureFactors().cell, mostCount))
        throw KeyError("diffractogram.range_deg",
                       "it holds more than two million reflections, which is the limit; give "
                       "a narrower one, or a narrower spectrum");
    return static_cast<CrystalModel&>(evidence.model).families.get(experiment, qMax);
}

/// The area of a line in 2θ: m·|F|²·λ³·P / (sin²θ cos θ), where P = (1 + cos²2θ)/2 is the mean around its ring.
double lineIntensity(const Family& family, double k, const Beam& beam)
{
    const double theta = twoThetaDegOf(family.q, k) * degree / 2.0;
    const double polarization =
        beam.polarizationFactor && beam.radiation->isXRay() ? (1.0 + std::pow(std::cos(2.0 * theta), 2)) / 2.0 : 1.0;
    return family.multiplicity * std::norm(family.f) * polarization /
           (std::pow(k, 3) * std::pow(std::sin(theta), 2) * std::cos(theta));
}

void scaleToHundred(std::vector<double>& values)
{
    if (const double greatest = std::ranges::max(values); greatest > 0.0)
        for (double& value : values)
            value *= 100.0 / greatest;
}

std::optional<size_t> pickedFamily(const Evidence& evidence, const Families& families)
{
    return evidence.overlay.spot ? families.indexOf(Miller(evidence.overlay.spot->data())) : std::nullopt;
}

/// From −180° to 180°, without the dust of rounding.
double phaseDegOf(std::complex<double> f)
{
    const double phase = std::round(1e3 * std::arg(f) / degree) / 1e3 + 0.0;
    return phase == -180.0 ? 180.0 : phase;
}

[[noreturn]] void findNoLines()
{
    throw NoFinding("No reflection lies in this range of 2θ. Raise the energy, or widen diffractogram.range_deg.");
}

Curve reflectionTable(const Evidence& evidence)
{
    const Experiment& experiment = evidence.experiment;
    const double k = experiment.spectrum.meanK();
    const auto [from, to] = twoThetaRange(experiment);
    const Families& families = familiesIn(evidence, k);
    const std::optional<size_t> picked = pickedFamily(evidence, families);
    Curve table{.xTitle = "h", .form = Curve::Form::Table};
    for (const char* name : {"k", "l", "d (Å)", "2θ (°)", "|F|", "phase (°)", "multiplicity", "powder intensity"})
        table.traces.push_back({name});
    for (size_t i = 0; i < families.list().size(); ++i) {
        const Family& family = families.list()[i];
        const double twoTheta = twoThetaDegOf(family.q, k);
        if (twoTheta < from || twoTheta > to)
            continue;
        if (i == picked)
            table.mark = double(table.x.size());
        table.x.push_back(family.hkl[0]);
        const double phase = experiment.structureFactors().phased ? phaseDegOf(family.f) : NAN;
        for (size_t column = 0; const double value : {double(family.hkl[1]), double(family.hkl[2]), 1.0 / family.q,
                                                      twoTheta, std::abs(family.f), phase, double(family.multiplicity),
                                                      lineIntensity(family, k, experiment.beam)})
            table.traces[column++].y.push_back(value);
    }
    if (table.x.empty())
        findNoLines();
    scaleToHundred(table.traces.back().y);
    return table;
}

/// A Gaussian of that area and full width at half height, on evenly spaced points.
void addLine(Curve& curve, double center, double fwhm, double area)
{
    const double step = curve.x[1] - curve.x[0];
    const double sigma = std::max(fwhm, 1.5 * step) / fwhmPerSigma;
    const auto indexAt = [&](double x) {
        return size_t(std::clamp((x - curve.x[0]) / step, 0.0, double(curve.x.size())));
    };
    for (size_t i = indexAt(center - 5.0 * sigma); i < indexAt(center + 5.0 * sigma); ++i)
        curve.traces[0].y[i] += area / sigma * std::exp(-0.5 * std::pow((curve.x[i] - center) / sigma, 2));
}

Curve diffractogram(const Evidence& evidence)
{
    constexpr double scherrerConstant = 0.9;
    constexpr double pointsPerWidth = 8.0;
    const Experiment& experiment = evidence.experiment;
    const Crystal& crystal = crystalOf(experiment);
    const Spectrum& spectrum = experiment.spectrum;
    const double grainAngstrom = std::cbrt(crystal.edgesAngstrom().prod());
    const auto widthDeg = [&](double theta, const Band& band) {
        return std::hypot(crystal.settings.lineWidthDeg,
                          scherrerConstant / (band.k * grainAngstrom * std::cos(theta)) / degree,
                          2.0 * std::tan(theta) * band.width / band.k / degree);
    };
    const auto [from, to] = twoThetaRange(experiment);
    const Families& families = familiesIn(evidence, spectrum.highestK());
    const double finest = widthDeg(0.0, {.k = spectrum.highestK()}) / pointsPerWidth;
    const double step = std::max(roundedTo(std::min(finest, (to - from) / 2000.0), 1), roundedTo((to - from) / 5e4, 1));
    Curve curve{.xTitle = "2θ (°)", .yTitle = "relative intensity"};
    for (int i = 0; from + i * step <= to + step / 2.0; ++i)
        curve.x.push_back(from + i * step);
    curve.traces.push_back({"", std::vector<double>(curve.x.size())});

    for (const Band& band : spectrum.bands) {
        const int parts = std::clamp(int(std::ceil(2000.0 * band.width / band.k)), 1, 64);
        for (Band part : Spectrum{{band}}.lines(parts)) {
            throwIfInterrupted();
            part.width = 1.5 * band.width / parts; // so that they merge
            for (const Family& family : families.list())
                if (const double twoTheta = twoThetaDegOf(family.q, part.k); twoTheta < 179.0)
                    addLine(curve, twoTheta, widthDeg(twoTheta * degree / 2.0, part),
                            part.weight * lineIntensity(family, part.k, experiment.beam));
        }
    }
    for (const Family& family : families.list())
        if (const double twoTheta = twoThetaDegOf(family.q, spectrum.meanK()); twoTheta >= from && twoTheta <= to)
            curve.lines.push_back({twoTheta,
                                   lineIntensity(family, spectrum.meanK(), experiment.beam),
                                   {family.hkl[0], family.hkl[1], family.hkl[2]}});
    if (curve.lines.empty())
        findNoLines();
    scaleToHundred(curve.traces[0].y);
    if (const std::optional<size_t> picked = pickedFamily(evidence, families))
        curve.mark = twoThetaDegOf(families.list()[*picked].q, spectrum.meanK());
    return curve;
}

} // namespace

const Families& FamilySource::get(const Experiment& experiment, double qMax)
{
    CrystalSettings settings = crystalOf(experiment).settings;
    settings.transform = CellTransform::Nearest;
    settings.method = CrystalMethod::Kinematic;
    const std::shared_ptr<const UnitCell> unit =
        m_cells.get(settings, experiment.radiation(), steppedUp(qMax), experiment.energyEv);
    return m_families.get({unit, qMax}, [&] { return Families(*unit, qMax * (1.0 + 1e-9)); });
}

std::vector<Study> reflectionStudies()
{
    const auto ofSpot = [](const Overlay& overlay) { return Overlay{.spot = overlay.spot}; };
    return {thicknessStudy(),
            {.name = reflectionsSubject,
             .title = "Table of reflections",
             .form = StudyForm::Chart,
             .start = inOneStep(reflectionTable),
             .dependsOn = ofSpot,
             .keys = {"diffractogram.range_deg"},
             .isOfLattice = true},
            {.name = "diffractogram",
             .title = "Powder diffractogram",
             .start = inOneStep(diffractogram),
             .dependsOn = ofSpot,
             .keys = {"diffractogram.range_deg", "diffractogram.width_deg"},
             .isOfLattice = true}};
}

} // namespace fringelight
