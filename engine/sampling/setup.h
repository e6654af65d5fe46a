// All that an image of expected counts, or of a field, depends on: a scene's physics with its files read.
#pragma once

#include "engine/detector/flightpath.h"
#include "engine/detector/target.h"
#include "engine/radiation/spectrum.h"
#include "engine/scene/look.h"
#include "engine/structure/structurefactors.h"

#include <memory>

namespace fringelight {

/// What a crystal offers to those who look for its reflections.
struct Lattice {
    std::shared_ptr<const StructureFactors> factors;
    Matrix3 axes = Matrix3::Identity(); ///< rows a, b, c in the sample's frame, in Å
    Vector3 cells = Vector3::Ones();    ///< along each, which sets the width of a peak
    double slabAngstrom = 0.0;          ///< in their place, the thickness of a slab that faces the beam
    bool scattersOnce = true;

    bool operator==(const Lattice&) const = default;
};

/// A sample with its files read. Each kind has its own, and hands out the same one for as long as it holds.
class Specimen {
public:
    virtual ~Specimen() = default;

    /// Its greatest extent. Its fringes are 1/size wide in q.
    virtual double sizeAngstrom() const = 0;
    /// The full width at half height of a Gaussian spread of its orientation.
    virtual double mosaicDeg() const { return 0.0; }
    /// Of the ball from which its rays start, if it offers those. They then meet the FlightPath one by one.
    virtual double radiusMm() const { return 0.0; }
    /// Null unless it offers one.
    virtual const Lattice* lattice() const { return nullptr; }

    bool operator==(const Specimen&) const = default;
};

/// It never changes once made, so threads can share it. Equal setups give equal images.
struct Setup {
    std::shared_ptr<const Specimen> sample;
    Matrix3 rotation = Matrix3::Identity(); ///< from the sample's frame to the lab's, in the middle of the exposure
    Goniometer goniometer;
    Beam beam;
    Spectrum spectrum;
    Sampling sampling;
    FlightPath path;
    std::shared_ptr<const Detector> detector;
    ViewPlane viewed = ViewPlane::Detector;
    Plane plane;             ///< what is filled, unless the detector is viewed
    int fieldComponents = 0; ///< of the complex field, if that is wanted in place of counts
    bool inColor = false;    ///< whether red, green and blue are wanted in place of counts

    bool operator==(const Setup&) const = default;

    bool fillsPlane() const { return viewed != ViewPlane::Detector; }
    Target target() const { return fillsPlane() ? Target(plane) : Target(*detector); }
    /// The same on another target, such as a magnified part of its own.
    Setup filling(const Target& other) const;

    const Radiation& radiation() const { return *beam.radiation; }
    double countsPerIntensity() const { return beam.countsPerIntensity(spectrum.meanK()); }
    bool keepsField() const { return fieldComponents > 0; }
    /// Whether its image is made by a FieldViewer, from so many planes.
    bool showsField() const { return fieldPlanes() > 0; }
    int fieldPlanes() const { return inColor ? 3 : 2 * fieldComponents; }
    bool converges() const { return sampling.mode == SamplingMode::Auto; }
    bool hasTilts() const
    {
        return sample->mosaicDeg() > 0.0 || beam.widestDivergenceMrad() > 0.0 || goniometer.rangeDeg > 0.0;
    }

    /// The scattering vector of a ray at the mean wavelength, in Å⁻¹.
    Vector3 qOf(const Vector3& ray) const { return spectrum.meanK() * (ray.normalized() - Vector3::UnitZ()); }
    /// The least and the greatest |q| that reach the detector, in Å⁻¹.
    std::pair<double, double> qRange() const;
    /// How far a table over q must go: a little further than the greatest |q|, in steps.
    double tableQMax() const;

    /// These two need a sample that offers a lattice. The rows a, b, c in the lab, in Å:
    Matrix3 latticeInLab() const { return sample->lattice()->axes * rotation.transpose(); }
    const StructureFactors& structureFactors() const { return *sample->lattice()->factors; }
};

/// The next eighth of an octave, so that a slider does not outdate tables at every move.
inline double steppedUp(double qMax)
{
    return std::exp2(std::ceil(8.0 * std::log2(qMax)) / 8.0);
}

} // namespace fringelight
