// A lesson's card, if the scene has one, and a control for each row of the parameter table, in sections whose rarer
// settings are folded away.
#pragma once

#include "app/controls/controlset.h"
#include "app/controls/lessoncard.h"
#include "app/controls/spectrumplot.h"
#include "app/document/results.h"

#include <QScrollArea>
#include <QToolButton>
#include <list>

namespace fringelight {

class ControlPanel : public QScrollArea {
    Q_OBJECT

public:
    ControlPanel(Document& document, Results& results);

    ControlSet& controls() { return *m_controls; }
    /// Takes from a picture what the scene alone does not say, such as the cell.
    void setShown(const Shown& shown);
    /// Shows just the settings that have all these words in their name, key or help; all if there are none.
    void search(const QString& words);
    /// Leaves only the card.
    void setPresenting(bool presenting);
    QSize sizeHint() const override;

signals:
    void refused(const QString& problem);
    void kindChosen(const fringelight::SampleKind& kind);
    /// The lesson so many places further on.
    void lessonWanted(int step);

private:
    struct Section {
        Condition::Test applies;
        QWidget* whole;
        QWidget* inSight;
        QWidget* folded;
        QToolButton* more;
        std::vector<Control*> controls;
    };

    /// `choice` goes beside the title.
    Section& addSection(const QString& title, const QStringList& headings, const Condition::Test& applies = Condition(),
                        QWidget* choice = nullptr);
    void arrange();
    void placeControls(const Section& section);
    bool matches(const Parameter& row) const;
    QString searchReport() const;
    QWidget* makeKindChoice();
    void setCaptions(const Captions& captions);

    Document& m_document;
    ControlSet* m_controls;
    LessonCard* m_card;
    QWidget* m_sections;
    QWidget* m_measurement = nullptr;
    SpectrumPlot* m_spectrum;
    QLabel* m_searchReport;
    std::list<Section> m_sectionList;
    QList<QWidget*> m_extras; ///< what a search hides, since it is no setting
    QStringList m_searched;
};

} // namespace fringelight
