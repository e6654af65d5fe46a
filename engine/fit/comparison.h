// What is left between a simulated and a measured image. Each reflection has a scale of its own, since |F| may be
// unknown.
#pragma once

#include "engine/fit/peaks.h"
#include "engine/sampling/experiment.h"

namespace fringelight {

struct Measurement {
    MeasuredImage image;
    std::vector<Backdrop> backdrops;
};

/// Takes a simulated image to its residuals.
using Comparison = std::function<Eigen::VectorXf(const std::vector<float>& simulated)>;

/// The widths of those spots, in pixels, away from the beam and around it. They do not mind a small error of place.
Comparison widthsOfSpots(const Setup& setup, const Measurement& measurement, const std::vector<Peak>& peaks);

/// Σ√measured / Σ√simulated over those spots, squared, and its relative uncertainty.
std::pair<double, double> brightnessRatio(const Setup& setup, const Measurement& measurement,
                                          const std::vector<Peak>& peaks, const std::vector<float>& simulated);

/// For each of those spots that the simulation has too, how far apart the two centroids are, in pixels.
std::vector<double> centroidMisses(const Setup& setup, const Measurement& measurement, const std::vector<Peak>& peaks,
                                   const std::vector<float>& simulated);

/// The root of each pixel's photons, in which Poisson's noise is even. It needs fringes that are wider than the pixels.
class PixelComparison {
public:
    /// Each pixel belongs to the reflection that is nearest in the setup's orientation.
    PixelComparison(const Setup& setup, const Measurement& measurement);

    Eigen::VectorXf operator()(const std::vector<float>& simulated) const;
    /// Of what stands out from the background, the share that these residuals have lost, in the mean of the
    /// reflections. It is 0 unless several stand out.
    double explainedShare(const Eigen::VectorXf& residuals) const;

private:
    std::vector<size_t> m_places; ///< in an image
    std::vector<uint32_t> m_reflections;
    Eigen::ArrayXf m_background;
    Eigen::ArrayXf m_roots;
    std::vector<double> m_photons; ///< of each reflection, above the background
};

} // namespace fringelight
