#include "engine/studies/probe.h"

#include "engine/sampling/fieldviewer.h"

namespace fringelight {

std::optional<std::vector<float>> Probe::step(const Evidence& evidence, const std::function<Setup()>& make,
                                              const Aspect& aspect)
{
    if (m_integration == nullptr) {
        m_setup = make();
        m_target.load(evidence.compute, m_setup.target());
        m_target.reserveField(evidence.compute, m_setup.fieldPlanes());
        m_integration = &evidence.model.integrationFor(m_setup, evidence.audience);
        m_integration->start(m_setup, m_target, Quality::Full);
    }
    if (!m_integration->step().final)
        return std::nullopt;
    m_integration = nullptr;
    FieldViewer viewer(evidence.compute);
    return evidence.compute.read<float>(
        m_setup.showsField() ? viewer.view(m_setup, aspect, m_target) : m_target.photons(),
        m_setup.fillsPlane() ? m_setup.plane.pixelCount() : m_setup.detector->panels.front().pixelCount());
}

} // namespace fringelight
