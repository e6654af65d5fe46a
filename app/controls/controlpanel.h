// A lesson's card, if the scene has one, and a control for each row of the parameter table, in sections whose rarer
// settings are folded away.
#pragma once

#include "app/controls/controlset.h"
#include "app/controls/lessoncard.h"
#include "app/controls/spectrumplot.h"
#include "app/document/results.h"

#include <QScrollArea>

namespace fringelight {

class ControlPanel : public QScrollArea {
    Q_OBJECT

public:
    ControlPanel(Document& document, Results& results);

    ControlSet& controls() { return *m_controls; }
    /// Takes from a picture what the scene alone does not say, such as the cell.
    void setShown(const Shown& shown);
    /// Leaves only the card.
    void setPresenting(bool presenting);
    QSize sizeHint() const override;

signals:
    void refused(const QString& problem);
    void kindChosen(const fringelight::SampleKind& kind);

private:
    /// `choice` goes beside the title, and `tools` below the controls that are in sight.
    QWidget* makeSection(const QString& title, const QStringList& headings, QWidget* choice = nullptr,
                         QWidget* tools = nullptr);
    QWidget* makeKindChoice();
    void setCaptions(const Captions& captions);

    Document& m_document;
    ControlSet* m_controls;
    LessonCard* m_card;
    QWidget* m_sections;
    SpectrumPlot* m_spectrum;
};

} // namespace fringelight
