// What the beam lights besides the sample: water, a second phase, and air.
#pragma once

#include "engine/sampling/experiment.h"

namespace fringelight {

/// One of kernels/pipeline/background.cl.
cl::Kernel& surroundingsKernel(Compute& compute, const char* name);

/// It does not turn with the sample, so its image is kept for as long as it holds.
class BackgroundImage {
public:
    /// Whether there is any.
    static bool lights(const Experiment& experiment);

    /// The photons that each pixel of the target counts.
    const cl::Buffer& image(Compute& compute, const Experiment& experiment, const DeviceTarget& target);

private:
    struct Inputs {
        Target target;
        Beam beam;
        Spectrum spectrum;
        FlightPath path;
        double waterUm = 0.0;
        std::shared_ptr<const PowderLines> secondPhase;
        double powderUm = 0.0;
        double grainNm = 0.0;
        double radiusMm = 0.0;

        bool operator==(const Inputs&) const = default;
    };

    static std::vector<float> sampleTable(const Inputs& inputs, const std::vector<Band>& lines, size_t steps);

    std::optional<Inputs> m_inputs;
    DeviceMemory m_image;
};

} // namespace fringelight
