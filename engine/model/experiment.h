#pragma once

#include "engine/detector/detector.h"
#include "engine/model/spectrum.h"

#include <memory>

namespace fringelight {

struct Crystal;

/// Something the user should know about a picture. A warning means that it may not be what they want.
struct Note {
    QString text;
    bool warning = false;

    bool operator==(const Note&) const = default;
};

/// A request with its files read and its defaults settled. It never changes once made, so threads can share it.
struct Experiment {
    Scene scene;
    Spectrum spectrum;
    std::shared_ptr<const Detector> detector;
    std::shared_ptr<const Crystal> crystal;
    Matrix3 lattice = Matrix3::Zero(); ///< rows a, b, c in the lab, in Å
    std::vector<Note> notes;

    /// The least and the greatest |q| that reach the detector, in Å⁻¹.
    std::pair<double, double> qRange() const
    {
        const auto [least, greatest] = detector->scatteringRange();
        return {least * spectrum.lowestK(), greatest * spectrum.highestK()};
    }
};

} // namespace fringelight
