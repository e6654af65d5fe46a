#pragma once

#include "engine/crystal/crystal.h"
#include "engine/model/experiment.h"

namespace fringelight {

/// Turns requests into experiments. It keeps what it read and derived; a copy starts with the same. It needs no device.
class Resolver {
public:
    /// May take seconds for a large structure. Throws InputError.
    Experiment resolve(const Request& request);

    /// The experiment with slightly outdated structure factors, if those are at hand and the true ones are not.
    std::optional<Experiment> provisional(const Request& request);

private:
    Experiment withoutSample(const Request& request);

    CrystalSource m_crystals;
    Memo<DetectorSettings, std::shared_ptr<const Detector>> m_detector;
};

} // namespace fringelight
