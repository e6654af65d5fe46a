#include "app/controls/controlpanel.h"

#include "app/controls/captions.h"
#include "app/figure/colormap.h"
#include "engine/scene/error.h"

#include <QScrollBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace fringelight {

ControlPanel::ControlPanel(Document& document, QWidget* parent)
    : QScrollArea(parent), m_document(document), m_spectrum(new SpectrumPlot)
{
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(10, 6, 8, 6);
    layout->setSpacing(4);
    layout->addWidget(makeSection(tr("Crystal"), {"crystal"}));
    layout->addWidget(makeSection(tr("Orientation"), {"orientation", "goniometer"}));
    layout->addWidget(makeSection(tr("Beam"), {"beam"}));
    layout->addWidget(makeSection(tr("Sampling"), {"sampling"}));
    layout->addWidget(makeSection(tr("Detector"), {"detector"}));
    layout->addWidget(makeSection(tr("Exposure"), {"exposure"}));
    layout->addWidget(makeSection(tr("Series"), {"series", "output"}));
    layout->addWidget(makeSection(tr("View"), {"view"}));
    layout->addStretch();
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&document, &Document::changed, this, &ControlPanel::refresh);
    refresh();
}

QSize ControlPanel::sizeHint() const
{
    return {fontMetrics().horizontalAdvance("0") * 44, 600};
}

QWidget* ControlPanel::makeSection(const QString& title, const QStringList& headings)
{
    auto* section = new QWidget;
    auto* folded = new QWidget;
    for (QWidget* part : {section, folded}) {
        auto* layout = new QVBoxLayout(part);
        layout->setContentsMargins({});
        layout->setSpacing(3);
    }
    auto* name = new QLabel(title);
    QFont bold = name->font();
    bold.setBold(true);
    name->setFont(bold);
    auto* more = new QToolButton;
    more->setObjectName(headings.front() + "/more");
    more->setAccessibleName(tr("More settings: %1").arg(title));
    more->setText(tr("more ▸"));
    more->setAutoRaise(true);
    more->setCheckable(true);
    more->setFixedHeight(fontMetrics().height() + 4);
    auto* head = new QHBoxLayout;
    head->addWidget(name, 1);
    head->addWidget(more);
    section->layout()->addItem(head);
    name->setParent(section);
    more->setParent(section);

    for (const Parameter& row : parameters()) {
        if (row.placement == Placement::Nowhere || !headings.contains(row.section()))
            continue;
        Control* control = m_controls[row.key] = Control::make(row);
        (row.placement == Placement::InSight ? section : folded)->layout()->addWidget(control);
        if (row.key == "beam.spectrum")
            folded->layout()->addWidget(m_spectrum);
        connect(control, &Control::edited, this, [this, &row](const Value& value) { apply(row, value); });
        connect(control, &Control::fileWanted, this,
                [this, &row](const QString& builtin) { emit fileWanted(row, builtin); });
    }
    section->layout()->addWidget(folded);
    folded->hide();
    connect(more, &QToolButton::toggled, folded, [=](bool open) {
        folded->setVisible(open);
        more->setText(open ? tr("less ▾") : tr("more ▸"));
    });
    return section;
}

void ControlPanel::apply(const Parameter& parameter, const Value& value)
{
    try {
        m_document.edit([&](Scene& scene) {
            parameter.assign(scene, value);
            completeEdit(scene, parameter, m_suggested);
        });
    } catch (const KeyError& error) {
        emit refused(error.what());
        refresh();
    }
}

void ControlPanel::refresh()
{
    const Scene& scene = m_document.scene();
    for (Control* control : std::as_const(m_controls)) {
        const Parameter& row = control->parameter();
        const Value value = row.effective(scene);
        control->setValue(value != Value() || row.isFile() ? value : row.field.get(m_suggested),
                          row.field.get(scene) != Value());
        if (control->isHidden() == row.applies(scene))
            control->setVisible(row.applies(scene));
    }
}

void ControlPanel::setShown(const Shown& shown)
{
    const Experiment& experiment = *shown.frame.experiment;
    for (const auto& [key, text] : captions(experiment))
        m_controls[key]->setCaption(text);
    m_spectrum->setSpectrum(experiment.spectrum);
    Scene suggested = suggestions(experiment);
    if (shown.frame.progress.final) {
        const Transfer transfer({.scale = m_document.scene().view.scale}, shown.info.levels);
        suggested.view.rangePhotons = {roundedTo(transfer.low, 2), roundedTo(transfer.high, 2)};
    } else {
        suggested.view = m_suggested.view;
    }
    if (std::exchange(m_suggested, suggested) != suggested)
        refresh();
}

} // namespace fringelight
