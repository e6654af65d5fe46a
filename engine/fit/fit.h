// Finds a crystal's orientation in a measured image, and refines it with the keys of fit.refine.
#pragma once

#include "engine/fit/imagefit.h"
#include "engine/fit/indexer.h"

#include <deque>

namespace fringelight {

/// Nothing explains the spots. The message says what to check.
class NoOrientation : public Error {
public:
    explicit NoOrientation(const QString& why) : Error("no orientation: " + why) {}
};

struct ZoneAxis {
    Miller uvw;
    double offDeg = 0.0;
    std::array<double, 2> turnDeg{}; ///< about the lab's x and then y, which put it along the beam
};

/// Of the zones with indices up to 3, the nearest to the beam, a short one counting as nearer.
ZoneAxis nearestZone(const Matrix3& latticeInLab);

/// The zones along which a lattice lies in those orientations, but only one of those that its symmetry exchanges.
std::vector<Miller> distinctZones(const BravaisLattice& lattice, const std::vector<Matrix3>& rotations);

struct SecondLattice {
    Matrix3 rotation = Matrix3::Identity();
    std::array<double, 3> turnDeg{}; ///< from the first, as crystal.second_turn_deg has it
    size_t spots = 0;
};

struct FitResult {
    size_t spots = 0; ///< that were found, and can tell
    size_t explained = 0;
    double residualPx = 0.0;
    std::optional<double> explainedFringes; ///< the share, if the image was fitted pixel for pixel
    Matrix3 rotation = Matrix3::Identity(); ///< in the middle of the exposure
    Matrix3 latticeInLab = Matrix3::Identity();
    Vector3 turnUncertaintyDeg = Vector3::Zero(); ///< about the lab's axes
    std::vector<RefinedKey> keys;
    std::vector<Matrix3> rivals;
    std::vector<Miller> zones; ///< of a slab: its own, and then those that its spots would suit as well
    std::optional<SecondLattice> second;
    bool isLaue = false;
    QStringList warnings;
};

/// It works a stage at a time, and its scene is nearer to the image after each.
class Fit {
public:
    /// Starts from what the resolver has derived already. Throws InputError.
    Fit(Scene scene, Resolver resolver);
    Fit(const Fit&) = delete;
    Fit& operator=(const Fit&) = delete;

    /// Returns whether it is done. The device must be the same each time. Throws NoOrientation, InputError and Error.
    bool step(Compute& compute);

    bool hasOrientation() const { return std::ranges::count(m_stages, &Fit::findOrientation, &Stage::second) == 0; }
    const Scene& scene() const { return m_scene; }
    const FitResult& result() const { return m_result; }
    const Resolver& resolver() const { return m_resolver; }
    /// What the next step does, for the user.
    QString activity() const { return m_stages.empty() ? QString() : m_stages.front().first; }

private:
    using Stage = std::pair<QString, bool (Fit::*)(Compute&)>;

    // Each returns whether it is done.
    bool findSpots(Compute& compute);
    bool findOrientation(Compute& compute);
    bool findSecondLattice(Compute& compute);
    bool refineImage(Compute& compute);
    bool refineThickness(Compute& compute);
    bool scaleFluence(Compute& compute);

    void refinePlaces();
    bool tryOnFringes(Compute& compute, std::vector<Matrix3> rotations);

    Arrangement arrangementIn(const Scene& scene);
    std::vector<Knob> knobsWhere(const std::function<bool(const Knob&)>& test) const;
    std::vector<Peak> explainedPeaks() const;
    Renderer& renderer(Compute& compute)
    {
        return m_renderer ? *m_renderer : *(m_renderer = std::make_unique<Renderer>(compute, m_resolver));
    }
    [[noreturn]] void giveUp() const;

    Scene m_scene;
    Resolver m_resolver;
    Experiment m_experiment; ///< as it was given
    Indexing m_indexing;
    std::vector<Knob> m_knobs;
    bool m_hasFringes;
    std::deque<Stage> m_stages;
    Measurement m_measurement;
    std::vector<Peak> m_peaks;
    Solution m_solution; ///< with the cell and the detector free, whatever the scene allows
    std::unique_ptr<Renderer> m_renderer;
    std::unique_ptr<ImageFit> m_imageFit;
    FitResult m_result;
};

/// Gives a mosaic crystal that lattice too, with a share that goes by their spots.
void addSecondLattice(Scene& scene, const SecondLattice& second, size_t spotsOfFirst);

/// For scripts.
QString fitJson(const Scene& scene, const FitResult& result);
/// For the window, in a few sentences.
QString fitSummary(const FitResult& result);

} // namespace fringelight
