#include "app/controls/keyscontrol.h"

#include "engine/scene/series.h"

namespace fringelight {

KeysControl::KeysControl(const Parameter& row) : Control(row), m_grid(new QGridLayout)
{
    auto* boxes = new QWidget;
    boxes->setLayout(m_grid);
    m_grid->setContentsMargins({});
    m_grid->setVerticalSpacing(1);
    addLine(new QLabel(row.label), {boxes});
    for (const char* key : {"crystal.cell", "detector.distance_mm", "detector.beam_center_px", "detector.shift_mm",
                            "detector.tilt_deg", "crystal.mosaic_deg", "crystal.size_um", "crystal.cells",
                            "crystal.thickness_nm", "beam.fluence_per_m2", "beam.photons"})
        addBox(key);
}

void KeysControl::addBox(const QString& name)
{
    const Parameter& row = fringelight::parameter(name.section('[', 0, 0));
    auto* box = named(new QCheckBox(name.contains('[') ? sweptPart(name).label() : row.label), name, row.label);
    m_boxes.emplace_back(name, box);
    connect(box, &QCheckBox::clicked, this, [this, name](bool on) {
        QStringList names = m_names;
        names.removeAll(name);
        emit edited(Coding<QString>::encode((on ? names << name : names).join(", ")));
    });
}

void KeysControl::showValue(const Value& value, bool /*given*/)
{
    m_names = FitSettings{Coding<QString>::decode(value)}.names();
    for (const QString& name : std::as_const(m_names))
        if (std::ranges::count(m_boxes, name, &std::pair<QString, QCheckBox*>::first) == 0)
            addBox(name);
    for (const auto& [name, box] : m_boxes)
        box->setChecked(m_names.contains(name));
}

/// Of two keys that do the same, it offers the one that suits the scene.
void KeysControl::refresh()
{
    const Scene scene = m_scene();
    const Physics& physics = scene.physics;
    const QStringList unsuited{physics.beam.photons ? "beam.fluence_per_m2" : "beam.photons",
                               physics.detector.movesWithBeamCenter() ? "detector.shift_mm" : "detector.beam_center_px",
                               scene.offers().rays ? "crystal.cells" : "crystal.size_um"};
    for (int place = 0; const auto& [name, box] : m_boxes) {
        const bool isShown = m_names.contains(name) || (!unsuited.contains(name) &&
                                                        fringelight::parameter(name.section('[', 0, 0)).applies(scene));
        m_grid->removeWidget(box);
        m_grid->addWidget(box, place / 2, place % 2);
        box->setVisible(isShown);
        place += isShown ? 1 : 0;
    }
}

} // namespace fringelight
