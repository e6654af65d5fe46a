// What a solved particle does to a plain beam, whatever the detector.
#pragma once

#include "engine/samples/particle/scatterer.h"
#include "engine/studies/study.h"

namespace fringelight {

struct ScatteringResults {
    CrossSections crossSections;
    std::optional<CrossSections> byMie; ///< as a check on the dipoles of a sphere
    Curve polar;
    Curve mueller; ///< its traces are the 16 elements, row by row
};

/// For the beam's own polarisation, which may be partial.
CrossSections crossSectionsIn(const Beam& beam, Scatterer& solved);

/// Nothing unless the problem is that of a plain sphere's dipoles.
std::optional<CrossSections> mieCheck(Compute& compute, const ScatteringProblem& problem);

/// The study that finds the ScatteringResults.
inline const Subject scatteringSubject = "scattering";

/// That one, and those that show its parts.
std::vector<Study> scatteringStudies();

} // namespace fringelight
