#include "app/views/sidedocks.h"

#include "app/views/sideview.h"

#include <QBoxLayout>
#include <QListView>
#include <QToolButton>

#include <tuple>

namespace fringelight {

SideDocks::SideDocks(QMainWindow& window, Document& document, Results& results)
    : QObject(&window), m_window(window), m_document(document), m_curves(new QComboBox)
{
    m_docks = {addDock("sample", tr("Sample"), new SideView(document, results, sampleSubject)),
               addDock("ewald", tr("Ewald sphere"), new SideView(document, results, ewaldSubject)),
               addDock("plot", tr("Plot"), makePlot(results))};
    connect(&document, &Document::changed, this, &SideDocks::follow);
    connect(&document, &Document::jumped, this, [this] { m_overlay = m_document.scene().look.overlay; });
}

QDockWidget* SideDocks::addDock(const QString& name, const QString& title, QWidget* content)
{
    auto* dock = new QDockWidget(title);
    dock->setObjectName(name);
    content->setObjectName(name + "/view");
    content->setAccessibleName(title);
    dock->setWidget(content);
    m_window.addDockWidget(Qt::RightDockWidgetArea, dock);
    return dock;
}

QWidget* SideDocks::makePlot(Results& results)
{
    auto* view = new SideView(m_document, results, radialSubject);
    for (const Study& each : studies())
        if (each.isPlot())
            m_curves->addItem(each.title, each.name);
    m_curves->setObjectName("plot/choice");
    m_curves->setAccessibleName(tr("Curve"));
    m_curves->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    plot(view->subject());
    connect(m_curves, &QComboBox::currentIndexChanged, view,
            [this, view] { view->setSubject(m_curves->currentData().toString()); });

    auto* head = new QHBoxLayout;
    head->addWidget(m_curves, 1);
    for (const auto& [name, text, signal] : {std::tuple{"plot/csv", tr("CSV…"), &SideDocks::csvWanted},
                                             {"plot/figure", tr("Figure…"), &SideDocks::figureWanted}}) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setText(text);
        head->addWidget(button);
        connect(button, &QToolButton::clicked, this,
                [this, view, wanted = signal] { emit(this->*wanted)(view->subject()); });
    }
    connect(m_curves, &QComboBox::currentIndexChanged, view,
            [view, csv = head->itemAt(1)->widget()] { csv->setEnabled(study(view->subject()).isCurve()); });
    auto* plot = new QWidget;
    auto* lines = new QVBoxLayout(plot);
    lines->setContentsMargins({});
    lines->setSpacing(2);
    lines->addLayout(head);
    lines->addWidget(view, 1);
    return plot;
}

QDockWidget* SideDocks::dockOf(const Subject& subject) const
{
    const auto& [sample, ewald, plots] = m_docks;
    if (subject == patternSubject)
        return nullptr;
    if (study(subject).isPlot())
        return plots;
    return subject == ewaldSubject ? ewald : sample;
}

void SideDocks::reveal(const Subject& subject)
{
    if (study(subject).isPlot())
        plot(subject);
    if (QDockWidget* dock = dockOf(subject)) {
        dock->show();
        dock->raise();
    }
}

void SideDocks::confine(const Subject& subject)
{
    if (!subject.isEmpty() && !m_unconfined)
        m_unconfined = {!m_docks[0]->isHidden(), !m_docks[1]->isHidden(), !m_docks[2]->isHidden()};
    if (!m_unconfined)
        return;
    for (size_t i = 0; i < m_docks.size(); ++i)
        m_docks[i]->setVisible(subject.isEmpty() ? (*m_unconfined)[i] : m_docks[i] == dockOf(subject));
    if (!subject.isEmpty())
        reveal(subject);
    else
        m_unconfined.reset();
}

void SideDocks::setPresenting(bool presenting)
{
    m_presenting = presenting;
    confine(presenting && m_lessonView.isEmpty() ? patternSubject : m_lessonView);
}

/// The plot turns to what the user has just pointed at.
void SideDocks::follow()
{
    const Scene& scene = m_document.scene();
    if (std::exchange(m_lessonView, scene.look.lesson.view) != scene.look.lesson.view)
        setPresenting(m_presenting);
    // A sample that has a polar plot shows that in place of the Ewald sphere.
    auto* middle = static_cast<SideView*>(m_docks[1]->widget());
    if (const Subject& subject = scene.offers().crossSections ? polarSubject : ewaldSubject;
        subject != middle->subject()) {
        middle->setSubject(subject);
        m_docks[1]->setWindowTitle(study(subject).title);
    }
    for (int i = 0; i < m_curves->count(); ++i) {
        const bool offered = study(m_curves->itemData(i).toString()).appliesTo(scene.physics.sample);
        static_cast<QListView*>(m_curves->view())->setRowHidden(i, !offered);
        if (!offered && i == m_curves->currentIndex())
            plot(radialSubject);
    }
    const Overlay before = std::exchange(m_overlay, scene.look.overlay);
    const auto plotted = m_curves->currentData().toString();
    if (m_overlay.cut && before.cut != m_overlay.cut)
        reveal(cutSubject);
    else if (m_overlay.spot && before.spot != m_overlay.spot && m_lessonView.isEmpty())
        plot(rockingSubject);
    else if ((plotted == cutSubject && before.cut && !m_overlay.cut) ||
             (plotted == rockingSubject && before.spot && !m_overlay.spot))
        plot(radialSubject);
}

} // namespace fringelight
