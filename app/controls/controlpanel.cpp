#include "app/controls/controlpanel.h"

#include "app/controls/orientationtools.h"
#include "app/figure/colormap.h"
#include "engine/base/text.h"
#include "engine/pipeline/editing.h"

#include <QComboBox>
#include <QScrollBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace fringelight {

ControlPanel::ControlPanel(Document& document, Results& results)
    : m_document(document), m_controls(new ControlSet(document, this)), m_card(new LessonCard(document)),
      m_sections(new QWidget), m_spectrum(new SpectrumPlot)
{
    auto* tools = new OrientationTools(document, results);
    connect(tools, &OrientationTools::refused, this, &ControlPanel::refused);
    const auto when = [&document](const auto& applies, QWidget* section) {
        connect(&document, &Document::changed, section,
                [=, &document] { section->setVisible(std::invoke(applies, document.scene())); });
        return section;
    };
    const auto shows = [](ViewPlane plane) { return [plane](const Scene& scene) { return scene.plane() == plane; }; };
    const auto hasCrossSections = [](const Scene& scene) { return scene.offers().crossSections; };
    QStringList sampleHeadings;
    for (const SampleKind* kind : sampleKinds())
        sampleHeadings << kind->heading();
    auto* sections = new QVBoxLayout(m_sections);
    sections->setContentsMargins({});
    sections->setSpacing(4);
    sections->addWidget(makeSection(tr("Sample"), sampleHeadings, makeKindChoice()));
    sections->addWidget(when(shows(ViewPlane::Slice), makeSection(tr("Slice"), {"slice"})));
    sections->addWidget(when(shows(ViewPlane::Microscope), makeSection(tr("Objective"), {"microscope"})));
    sections->addWidget(when(std::not_fn(&Scene::showsDetector), makeSection(tr("Condenser"), {"condenser"})));
    sections->addWidget(
        when(parameter("particle.substrate.index").applies, makeSection(tr("Substrate"), {"particle.substrate"})));
    sections->addWidget(makeSection(tr("Orientation"), {"orientation", "goniometer"}, nullptr, tools));
    sections->addWidget(makeSection(tr("Beam"), {"beam"}));
    sections->addWidget(when(std::not_fn(shows(ViewPlane::Slice)), makeSection(tr("Sampling"), {"sampling"})));
    sections->addWidget(when(&Scene::showsDetector, makeSection(tr("Detector"), {"detector"})));
    sections->addWidget(
        when(parameter("air.upstream_mm").applies, makeSection(tr("Flight path"), {"air", "beam_stop"})));
    sections->addWidget(when(hasCrossSections, makeSection(tr("Curves"), {"scattering", "spectrum"})));
    sections->addWidget(when(std::not_fn(&Scene::showsField), makeSection(tr("Exposure"), {"exposure"})));
    sections->addWidget(makeSection(tr("Series"), {"series", "output"}));
    sections->addWidget(makeSection(tr("View"), {"view", "overlay"}));
    sections->addWidget(when(std::not_fn(&Scene::showsField), makeSection(tr("Measurement"), {"measured"})));
    sections->addWidget(makeSection(tr("Write a lesson"), {"lesson", ""}));

    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(10, 6, 8, 6);
    layout->addWidget(m_card);
    layout->addWidget(m_sections);
    layout->addStretch();
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&document, &Document::replaced, this, [this] {
        if (!m_document.scene().look.lesson.text.isEmpty())
            ensureVisible(0, 0);
    });
    connect(&results, &Results::found, this, [this, &results] {
        for (const auto& [subject, finding] : results.findings().found)
            if (const auto* captions = finding.get<Captions>())
                setCaptions(*captions);
    });
    m_controls->refresh();
}

QWidget* ControlPanel::makeKindChoice()
{
    auto* kinds = new QComboBox;
    kinds->setObjectName("kind");
    kinds->setAccessibleName(tr("Kind of sample"));
    kinds->setToolTip(tr("Each kind comes with a beam and a detector that suit it"));
    kinds->setFocusPolicy(Qt::StrongFocus);
    for (const SampleKind* kind : sampleKinds())
        kinds->addItem(kind->title());
    const auto follow = [this, kinds] {
        const std::vector<const SampleKind*>& all = sampleKinds();
        kinds->setCurrentIndex(int(std::ranges::find(all, &m_document.scene().physics.sample.kind()) - all.begin()));
    };
    connect(&m_document, &Document::changed, kinds, follow);
    connect(kinds, &QComboBox::activated, this, [this, follow](int index) {
        if (sampleKinds()[index] != &m_document.scene().physics.sample.kind())
            emit kindChosen(*sampleKinds()[index]);
        follow();
    });
    return kinds;
}

void ControlPanel::setPresenting(bool presenting)
{
    m_sections->setVisible(!presenting);
    m_card->setPresenting(presenting);
}

QSize ControlPanel::sizeHint() const
{
    return {fontMetrics().horizontalAdvance("0") * 46, 600};
}

QWidget* ControlPanel::makeSection(const QString& title, const QStringList& headings, QWidget* choice, QWidget* tools)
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
    head->addWidget(name, choice != nullptr ? 0 : 1);
    if (choice != nullptr) {
        head->addSpacing(fontMetrics().horizontalAdvance("centre"));
        head->addWidget(choice, 1);
    }
    head->addWidget(more);
    static_cast<QBoxLayout*>(section->layout())->addLayout(head);

    for (const Parameter& row : parameters()) {
        if (row.placement == Placement::Nowhere || !headings.contains(row.section()))
            continue;
        Control* control = m_controls->make(row);
        (row.placement == Placement::InSight ? section : folded)->layout()->addWidget(control);
        if (row.placement == Placement::InSightForLight) {
            connect(&m_document, &Document::changed, control, [=, this] {
                auto* home = static_cast<QBoxLayout*>((m_document.scene().isOptical() ? section : folded)->layout());
                if (home->indexOf(control) < 0)
                    home->insertWidget(home->indexOf(folded), control);
            });
        }
        if (row.key == "beam.spectrum")
            folded->layout()->addWidget(m_spectrum);
    }
    if (tools != nullptr)
        section->layout()->addWidget(tools);
    section->layout()->addWidget(folded);
    folded->hide();
    more->setVisible(folded->layout()->count() > 0);
    connect(more, &QToolButton::toggled, folded, [=](bool open) {
        folded->setVisible(open);
        more->setText(open ? tr("less ▾") : tr("more ▸"));
    });
    return section;
}

void ControlPanel::setCaptions(const Captions& captions)
{
    for (const auto& [key, text] : captions)
        m_controls->control(key)->setCaption(text);
}

void ControlPanel::setShown(const Shown& shown)
{
    const Experiment& experiment = *shown.frame.experiment;
    setCaptions(captionsOf(experiment));
    m_spectrum->setSpectrum(experiment.spectrum, experiment.radiation());
    Scene suggested = suggestions(experiment);
    if (shown.frame.progress.final) {
        const Transfer transfer({.scale = m_document.scene().look.view.scale}, shown.info.levels, experiment.legend);
        suggested.look.view.rangePhotons = {roundedTo(std::max(transfer.low, 0.0), 2), roundedTo(transfer.high, 2)};
    } else {
        suggested.look.view = m_controls->suggested().look.view;
    }
    m_controls->suggest(suggested);
}

} // namespace fringelight
