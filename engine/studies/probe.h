// Computes a variant of an experiment on one small panel or plane, which shows what its own image cannot.
#pragma once

#include "engine/studies/study.h"

namespace fringelight {

class Probe {
public:
    /// Works for a few milliseconds on the setup that `make` gives, which it asks for when it begins. At the end it
    /// returns the expected counts, or that aspect of the field, and can begin another.
    std::optional<std::vector<float>> step(const Evidence& evidence, const std::function<Setup()>& make,
                                           const Aspect& aspect = {});

    /// Of the last setup.
    const Target& target() const { return m_target.target(); }

private:
    Setup m_setup;
    DeviceTarget m_target;
    Integration* m_integration = nullptr;
};

} // namespace fringelight
