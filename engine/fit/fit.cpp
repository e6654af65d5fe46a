#include "engine/fit/fit.h"

#include "engine/base/text.h"
#include "engine/base/units.h"
#include "engine/fit/discfinder.h"
#include "engine/fit/discfit.h"
#include "engine/pipeline/editing.h"

namespace fringelight {
namespace {

constexpr double leastFringeShare = 0.75;

Experiment experimentToFit(const Scene& scene, Resolver& resolver)
{
    if (scene.look.measured.file.isEmpty())
        throw KeyError("measured.file", "missing; give the image to fit");
    if (!scene.offers().spots())
        throw KeyError("measured.file",
                       "only a single crystal can be fitted to it; give a [crystal] that is no powder");
    if (scene.series.frames > 1)
        throw KeyError("series.frames", "a fit is of one image; give 1, and choose the image with measured.frame");
    return resolver.resolve(Request(scene, 0, {}));
}

Indexing indexingOf(const Setup& setup)
{
    const BravaisLattice lattice(*setup.sample->lattice());
    Indexing indexing{lattice, arrangementOf(setup, lattice.toQ), Sweep(setup)};
    if (setup.sample->lattice()->slabAngstrom > 0.0) // a microscope's lenses distort a pattern by a percent or two
        indexing.clearLead = 15.0;
    return indexing;
}

/// Whether its spots are so wide that they are found by their rims.
bool hasDiscs(const Setup& setup)
{
    return setup.sample->lattice()->slabAngstrom > 0.0 &&
           discRadiusPx(setup.detector->panels.front(), milliradian * setup.beam.convergenceMrad) >= 4.0;
}

bool isThickness(const Knob& knob)
{
    return knob.row->key == "crystal.thickness_nm";
}

/// Throws KeyError for one that a slab's image cannot give.
void checkSlabKnobs(const Setup& setup, const std::vector<Knob>& knobs)
{
    for (const Knob& knob : knobs) {
        if (!knob.moves() && !knob.isFluence() && !isThickness(knob))
            throw KeyError("fit.refine", knob.row->key + " cannot be refined for a slab; leave it out");
        if (isThickness(knob) &&
            (!hasDiscs(setup) || setup.beam.precessionDeg > 0.0 || setup.goniometer.rangeDeg > 0.0))
            throw KeyError("fit.refine", "the thickness follows from the fringes in discs of a beam at rest; give "
                                         "their beam.convergence_mrad, which must make them 8 pixels wide or more");
    }
}

/// From a reflection to its first zero, along the crystal's longest edge.
double fringePx(const Setup& setup)
{
    return 1.0 / (setup.sample->sizeAngstrom() * setup.spectrum.meanK() * setup.detector->widestPixelAngle());
}

/// A real crystal is seldom sharper than this, whatever the scene says.
Blur expectedBlur(const Setup& setup, bool hasFringes)
{
    const Lattice& lattice = *setup.sample->lattice();
    constexpr double litInSlab = 0.02; // in Å⁻¹ from the sphere, since electrons scatter so strongly
    if (lattice.slabAngstrom > 0.0)
        return {.pixels = 0.0,
                .mosaic = 2e-3 + (setup.beam.precessionDeg * degree + milliradian * setup.beam.convergenceMrad) / 2.0,
                .block = std::min(litInSlab, 0.15 / lattice.axes.rowwise().norm().maxCoeff())};
    const double cellQ = 1.0 / lattice.axes.rowwise().norm().maxCoeff();
    const double blockQ = 1.0 / lattice.axes.rowwise().norm().cwiseProduct(lattice.cells).mean();
    const double spread =
        (setup.sample->mosaicDeg() * degree + 1e-3 * setup.beam.widestDivergenceMrad()) / fwhmPerSigma;
    return {.pixels = hasFringes ? 0.2 * blockQ * setup.sample->sizeAngstrom() * fringePx(setup) : 0.0,
            .mosaic = std::max(1.5 * spread, 2e-3),
            .block = std::clamp(0.5 * blockQ, 1e-3 * cellQ, (hasFringes ? 0.1 : 0.03) * cellQ)};
}

/// A slanting ray is counted at its mean depth in the sensor.
Vector3 parallaxOf(const Setup& setup, const Peak& peak)
{
    if (!setup.path.sensor)
        return Vector3::Zero();
    const Panel& panel = setup.detector->panels[peak.panel];
    const Vector3 normal = panel.fastMm.cross(panel.slowMm).normalized();
    const double cosine = normal.dot((panel.toLab() * peak.position.homogeneous()).normalized());
    const double perMm = setup.path.sensorPerMm(setup.radiation(), setup.spectrum.meanK());
    const double lengthMm = setup.path.sensor->thicknessMm / std::abs(cosine);
    return (1.0 / perMm - lengthMm / std::expm1(perMm * lengthMm)) * cosine * normal;
}

/// Leaves out the direct beam. If there are fringes, it leaves out what may be one: a spot that has a stronger one
/// within half a cell of q, or is as faint as the first fringe of the strongest.
std::vector<Peak> braggPeaks(const Setup& setup, const Indexing& indexing, const std::vector<Peak>& found,
                             bool hasFringes)
{
    constexpr size_t mostPeaks = 2000;
    const double spacingQ = indexing.lattice.toQ.col(0).norm();
    std::vector<Peak> peaks;
    std::vector<Vector3> places;
    for (auto peak = found.begin(); peak != found.end() && peaks.size() < mostPeaks; ++peak) {
        const Vector3 q = Locus(*peak, indexing.arrangement, indexing.sweep).qOf({.k = indexing.sweep.highestK});
        const auto isNear = [&](const Vector3& other) { return (other - q).norm() < 0.5 * spacingQ; };
        const bool isFaint = peaks.size() >= 6 && peak->photons < 0.05 * peaks[2].photons;
        if (isNear(Vector3::Zero()) || (hasFringes && (isFaint || std::ranges::any_of(places, isNear))))
            continue;
        places.push_back(q);
        peaks.push_back(*peak);
        peaks.back().parallaxMm = parallaxOf(setup, *peak);
    }
    return peaks;
}

} // namespace

Fit::Fit(Scene scene, Resolver resolver)
    : m_scene(std::move(scene)), m_resolver(std::move(resolver)), m_experiment(experimentToFit(m_scene, m_resolver)),
      m_indexing(indexingOf(m_experiment)), m_knobs(knobsOf(m_scene, suggestions(m_experiment), m_indexing.lattice)),
      m_hasFringes(m_scene.offers().farField && fringePx(m_experiment) > 1.5 && !m_indexing.sweep.isWhite()),
      m_stages{{"finding spots", &Fit::findSpots},
               {"searching orientations", &Fit::findOrientation},
               {"looking for a second lattice", &Fit::findSecondLattice},
               {"refining against the image", &Fit::refineImage},
               {"comparing the discs", &Fit::refineThickness},
               {"scaling", &Fit::scaleFluence}}
{
    m_result.isLaue = m_indexing.sweep.isWhite();
    if (m_scene.offers().slab)
        checkSlabKnobs(m_experiment, m_knobs);
    if (std::ranges::none_of(m_knobs, isThickness))
        std::erase_if(m_stages, [](const Stage& stage) { return stage.second == &Fit::refineThickness; });
    if (m_experiment.indexedCell == m_experiment.structureFactors().cell &&
        parameter("crystal.cell").field.get(m_scene) == Value())
        parameter("crystal.cell")
            .assign(m_scene, Coding<Cell>::encode(m_experiment.structureFactors().cell)); // its file is about to go
}

bool Fit::step(Compute& compute)
{
    if ((this->*m_stages.front().second)(compute))
        m_stages.pop_front();
    m_result.rotation = m_scene.physics.sampleRotation().matrix();
    if (m_stages.empty())
        m_result.latticeInLab =
            (m_result.rotation * arrangementIn(m_scene).toQ * m_indexing.lattice.toHkl.inverse()).inverse();
    return m_stages.empty();
}

Arrangement Fit::arrangementIn(const Scene& scene)
{
    const Value cell = parameter("crystal.cell").field.get(scene);
    const Matrix3 axes = cell == Value() ? m_experiment.sample->lattice()->axes : cellAxes(Coding<Cell>::decode(cell));
    return arrangementOf(m_resolver.withoutSample(Request(scene)), axes.inverse() * m_indexing.lattice.toHkl);
}

std::vector<Knob> Fit::knobsWhere(const std::function<bool(const Knob&)>& test) const
{
    std::vector<Knob> knobs;
    std::ranges::copy_if(m_knobs, std::back_inserter(knobs), test);
    return knobs;
}

std::vector<Peak> Fit::explainedPeaks() const
{
    std::vector<Peak> peaks;
    for (const Match& match : m_solution.explained())
        peaks.push_back(m_peaks[match.peak]);
    return peaks;
}

void Fit::giveUp() const
{
    constexpr size_t fewSpots = 8;
    if (m_peaks.size() < fewSpots)
        throw NoOrientation("the image has " + counted(m_peaks.size(), "spot") +
                            ", too few to be sure of any; check measured.frame and measured.gain, or give an image "
                            "with a wider oscillation");
    throw NoOrientation(withNumbers(
        "none explains the %1 spots better than chance; check the cell, the wavelength, the distance and the "
        "beam centre, and that the oscillation and the bandwidth are given",
        m_peaks.size()));
}

bool Fit::findSpots(Compute& /*compute*/)
{
    const Detector& detector = *m_experiment.detector;
    MeasuredImage& image = m_measurement.image = readMeasured(m_scene.look.measured, detector);
    if (detector.beamStopMm > 0.0 || !detector.badRegions.empty())
        std::ranges::transform(image.mask, detector.mask(), image.mask.begin(), std::bit_or());
    PeakSearch search = findPeaks(detector, image);
    m_measurement.backdrops = std::move(search.backdrops);
    if (hasDiscs(m_experiment))
        search.peaks = findDiscs(detector, image, milliradian * m_experiment.beam.convergenceMrad);
    m_peaks = braggPeaks(m_experiment, m_indexing, search.peaks, m_hasFringes);
    return true;
}

bool Fit::findOrientation(Compute& compute)
{
    Indexed indexed =
        indexPeaks(compute, m_indexing, m_peaks, expectedBlur(m_experiment, m_hasFringes), m_experiment.rotation);
    constexpr size_t plentyOfSpots = 30;
    const bool isSure = indexed.solution && (!m_hasFringes || indexed.solution->explained().size() >= plentyOfSpots);
    if (!isSure && m_hasFringes && !m_peaks.empty() && tryOnFringes(compute, indexed.tried))
        return true;
    if (!indexed.solution || (!isSure && indexed.solution->explained().size() < plentyOfSpots / 2))
        giveUp();
    m_solution = *indexed.solution;
    m_result.rivals = indexed.rivals;
    chooseSetting(m_solution, m_indexing, m_peaks, m_experiment);
    refinePlaces();
    std::vector rotations{m_solution.rotation};
    rotations.insert(rotations.end(), m_result.rivals.begin(), m_result.rivals.end());
    if (m_scene.offers().slab)
        m_result.zones = distinctZones(m_indexing.lattice, rotations);
    else if (!m_result.rivals.empty())
        m_result.warnings << "The spots are explained as well by " +
                                 counted(m_result.rivals.size(), "other orientation") +
                                 ", since the cell is nearly more symmetric than it is, or they all lie in one zone.";
    return true;
}

/// With the spots' indices as they are, and only the keys of fit.refine free.
void Fit::refinePlaces()
{
    constexpr double smallShare = 1e-5;
    const std::vector<Knob> knobs = knobsWhere(&Knob::moves);
    const double freeResidual = residualPx(m_solution, m_peaks, m_indexing.sweep);

    Solution solution = m_solution;
    const auto settle = [&](bool turns) {
        Eigen::VectorXd offsets = Eigen::VectorXd::Zero(std::ssize(knobs));
        Adjustment adjustment;
        for (int round = 0; round < 4; ++round) {
            solution.arrangement = arrangementIn(m_scene);
            std::vector<Freedom> freedoms;
            for (const Knob& knob : knobs) {
                const double size = std::max(std::abs(knob.value(m_scene)), 20.0);
                Scene other = m_scene;
                knob.turn(other, smallShare * size);
                Arrangement change = arrangementIn(other);
                change.add(-1.0, solution.arrangement);
                change.add(1.0 / (smallShare * size) - 1.0, Arrangement(change));
                freedoms.push_back({change, 0.05 * size}); // which holds it where the spots say nothing
            }
            adjustment = adjust(solution, m_peaks, m_indexing.sweep, freedoms, offsets, turns);
            solution.rotation = turnBy(adjustment.step.head<3>()) * solution.rotation;
            offsets += adjustment.step.tail(offsets.size());
            for (Eigen::Index i = 3; const Knob& knob : knobs)
                knob.turn(m_scene, adjustment.step[i++]);
        }
        solution.arrangement = arrangementIn(m_scene);
        m_result.residualPx = residualPx(solution, m_peaks, m_indexing.sweep);
        return Eigen::MatrixXd(std::max(adjustment.chiSquared, 1.0) * adjustment.covariance);
    };
    const Eigen::MatrixXd covariance = settle(true);
    m_result.turnUncertaintyDeg = covariance.diagonal().head<3>().cwiseSqrt() / degree;
    if (m_result.residualPx > 1.5 * freeResidual + 0.5) { // the orientation would make up for what is wrong elsewhere
        solution.rotation = m_solution.rotation;
        settle(false);
        m_result.warnings << withNumbers(
            "The spots would lie within %1 px if the cell and the detector's place were right. Add "
            "crystal.cell, detector.distance_mm, detector.shift_mm or detector.tilt_deg to fit.refine.",
            roundedTo(freeResidual, 2));
    }
    m_scene.physics.placeSample(Rotation(solution.rotation));
    noteRefined(m_result.keys, m_scene, knobs, covariance.bottomRightCorner(std::ssize(knobs), std::ssize(knobs)));
    m_result.spots = m_solution.matches.size();
    m_result.explained = m_solution.explained().size();
}

/// A nanocrystal may show too few spots to be sure of, and then its fringes decide among the scene's own orientation
/// and the likeliest of these. Returns whether one explains them.
bool Fit::tryOnFringes(Compute& compute, std::vector<Matrix3> rotations)
{
    constexpr size_t mostCompared = 30;
    constexpr size_t mostRefined = 5;
    struct Outcome {
        Scene scene;
        double cost = 0.0;
        double share = 0.0;
    };
    const auto fitFrom = [&](const Matrix3& rotation, const std::vector<Knob>& knobs, int rounds) {
        Setup setup = m_experiment;
        setup.rotation = rotation;
        Scene scene = m_scene;
        scene.physics.placeSample(Rotation(rotation));
        const PixelComparison comparison(setup, m_measurement);
        ImageFit fit(renderer(compute), scene, knobs, comparison, true);
        for (int round = 0;
             round < rounds && (round < 2 || comparison.explainedShare(fit.residuals()) > 0.45) && fit.improve();)
            ++round;
        return Outcome{fit.scene(), fit.residuals().squaredNorm(), comparison.explainedShare(fit.residuals())};
    };
    rotations.resize(std::min(rotations.size(), mostCompared));
    rotations.push_back(m_experiment.rotation);
    std::multimap<double, Matrix3> ranked;
    for (const Matrix3& rotation : rotations)
        ranked.emplace(fitFrom(rotation, {}, 0).cost, rotation);
    const std::vector<Knob> knobs = knobsWhere(std::not_fn(&Knob::isFluence));
    for (size_t tried = 0; !ranked.empty() && tried < mostRefined; ++tried) {
        const Outcome outcome = fitFrom(ranked.extract(ranked.begin()).mapped(), knobs, INT_MAX);

        if (outcome.share < leastFringeShare)
            continue;
        // Where the Ewald sphere is nearly flat, half a turn about the beam gives nearly the same picture.
        m_scene = outcome.scene;
        const Outcome flipped =
            fitFrom(turnBy(pi * Vector3::UnitZ()) * m_scene.physics.sampleRotation().matrix(), {}, 3);
        if (flipped.cost < outcome.cost)
            m_scene = flipped.scene;
        return true;
    }
    return false;
}

bool Fit::findSecondLattice(Compute& compute)
{
    constexpr size_t leastSpots = 10;
    const std::vector<Peak> rest = m_solution.unexplained(m_peaks);
    if (m_hasFringes || hasDiscs(m_experiment) || rest.size() < std::max(leastSpots, m_result.spots / 8))
        return true;
    const Indexing indexing{m_indexing.lattice, arrangementIn(m_scene), m_indexing.sweep};
    const Matrix3 first = m_scene.physics.sampleRotation().matrix();
    std::optional<Solution> second =
        indexPeaks(compute, indexing, rest, expectedBlur(m_experiment, false), first, 1).solution;
    if (second && indexing.lattice.misorientation(first, second->rotation) > 0.5 * degree) {
        Setup setup = m_experiment;
        setup.rotation = first;
        chooseSetting(*second, indexing, rest, setup);
        m_result.second = {second->rotation,
                           Orientation().turned(Rotation(Matrix3(first.transpose() * second->rotation))).turnDeg,
                           second->explained().size()};
    }
    if (const size_t known = m_result.explained + (m_result.second ? m_result.second->spots : 0);
        2 * known < m_result.spots)
        m_result.warnings << "More than half of the spots are not explained. The true cell may be larger, or there may "
                             "be more crystals.";
    return true;
}

bool Fit::refineImage(Compute& compute)
{
    constexpr size_t mostShapes = 300;
    const std::vector<Knob> knobs =
        knobsWhere([&](const Knob& knob) { return !knob.isFluence() && (m_hasFringes || !knob.moves()); });
    if (m_scene.offers().slab || (!m_solution.matches.empty() && std::ranges::all_of(knobs, &Knob::moves)))
        return true;
    const auto pixels = [&] { return PixelComparison(m_resolver.resolve(Request(m_scene, 0, {})), m_measurement); };
    if (!m_imageFit) {
        std::vector<Peak> strongest = explainedPeaks();
        strongest.resize(std::min(strongest.size(), mostShapes));
        m_imageFit = std::make_unique<ImageFit>(
            renderer(compute), m_scene, knobs,
            m_hasFringes ? pixels() : widthsOfSpots(m_experiment, m_measurement, strongest), m_hasFringes);
    }
    const bool goesOn = m_imageFit->improve();
    m_scene = m_imageFit->scene();
    if (goesOn)
        return false;
    const Eigen::MatrixXd& covariance = m_imageFit->covariance();
    noteRefined(m_result.keys, m_scene, knobs, covariance.bottomRightCorner(std::ssize(knobs), std::ssize(knobs)));
    if (m_hasFringes) {
        const PixelComparison comparison = pixels();
        m_result.explainedFringes =
            comparison.explainedShare(ImageFit(renderer(compute), m_scene, {}, comparison, true).residuals());
        m_result.turnUncertaintyDeg = covariance.diagonal().head<3>().cwiseSqrt() / degree;
        std::vector<double> misses =
            centroidMisses(m_experiment, m_measurement, m_peaks, simulatedPhotons(renderer(compute), m_scene));
        m_result.spots = m_peaks.size();
        m_result.explained = misses.size();
        m_result.residualPx = Eigen::VectorXd::Map(misses.data(), std::ssize(misses)).norm() /
                              std::sqrt(std::max(double(misses.size()), 1.0));
    }
    return true;
}

bool Fit::refineThickness(Compute& compute)
{
    const Knob knob = knobsWhere(isThickness).front();
    const DiscFit fit = fitDiscs(compute, m_resolver.resolve(Request(m_scene, 0, {})), m_measurement.image);
    if (!(fit.explained > leastFringeShare)) {
        m_result.warnings
            << "No thickness explains the fringes, so it stays as it is. Check the structure, the voltage and "
               "beam.convergence_mrad, switch crystal.absorption on, and start from at least half the thickness.";
        return true;
    }
    knob.turn(m_scene, fit.thicknessAngstrom / angstromPerNm - knob.value(m_scene));
    m_scene.physics.placeSample(Rotation(fit.rotation));
    m_result.turnUncertaintyDeg.head<2>() = fit.uncertainty.head<2>().reverse() / degree;
    m_result.explainedFringes = fit.explained;
    noteRefined(m_result.keys, m_scene, {knob},
                Eigen::MatrixXd::Constant(1, 1, std::pow(fit.uncertainty[2] / angstromPerNm, 2)));
    return true;
}

bool Fit::scaleFluence(Compute& compute)
{
    for (const Knob& knob : knobsWhere(&Knob::isFluence)) {
        const auto [ratio, uncertainty] =
            brightnessRatio(m_experiment, m_measurement, m_hasFringes ? m_peaks : explainedPeaks(),
                            simulatedPhotons(renderer(compute), m_scene));
        if (!std::isnormal(ratio)) {
            m_result.warnings << "The simulation has no counts at the spots, so " + knob.row->key +
                                     " stays as it is. Give a wider crystal.mosaic_deg.";
            continue;
        }
        knob.row->assign(m_scene, Numbers{std::clamp(roundedTo(ratio * knob.value(m_scene), 4), knob.row->limits.low,
                                                     knob.row->limits.high)});
        noteRefined(m_result.keys, m_scene, {knob},
                    Eigen::MatrixXd::Constant(1, 1, std::pow(uncertainty * knob.value(m_scene), 2)));
    }
    return true;
}

void addSecondLattice(Scene& scene, const SecondLattice& second, size_t spotsOfFirst)
{
    parameter("crystal.second_turn_deg").assign(scene, Numbers(second.turnDeg.begin(), second.turnDeg.end()));
    parameter("crystal.second_fraction")
        .assign(scene, Numbers{roundedTo(double(second.spots) / double(second.spots + spotsOfFirst), 2)});
}

} // namespace fringelight
