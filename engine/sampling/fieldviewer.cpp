#include "engine/sampling/fieldviewer.h"

namespace fringelight {
namespace {

/// The direction along which the field is taken. A signed quantity needs one, and given none takes the beam's own
/// polarisation.
Vector3 directionOf(const Setup& setup, Component component)
{
    if (setup.fieldComponents == 1)
        return Vector3::UnitX();
    if (component != Component::All)
        return Vector3::Unit(int(component) - int(Component::X));
    const double angle = setup.beam.polarizationAngleDeg * degree;
    return {std::cos(angle), std::sin(angle), 0.0};
}

} // namespace

cl::Buffer FieldViewer::view(const Setup& setup, const Aspect& aspect, const DeviceTarget& target)
{
    const ProgramSource program{.files = {"sampling/field.cl"}};
    m_image.reserve<float>(m_compute, target.length());
    if (setup.inColor) {
        m_compute.launch(m_compute.kernel(program, "viewColor"), 0, target.length(), target.field(), m_image.buffer());
        return m_image.buffer();
    }
    if (setup.viewed == ViewPlane::Microscope) {
        m_compute.launch(m_compute.kernel(program, "viewImage"), 0, target.length(), target.field(),
                         cl_uint(aspect.contrast), m_image.buffer());
        return m_image.buffer();
    }
    const double periods = setup.viewed == ViewPlane::Slice ? std::remainder(aspect.timeDeg / 360.0, 1.0) : 0.0;
    m_compute.launch(m_compute.kernel(program, "viewField"), 0, target.length() / m_compute.width(), target.field(),
                     cl_uint(setup.fieldComponents), target.mask(), cl_uint(aspect.quantity),
                     toFloat4(directionOf(setup, aspect.component), aspect.component == Component::All ? 1.0 : 0.0),
                     float(periods), m_image.buffer());
    return m_image.buffer();
}

} // namespace fringelight
