// The dialog that edits the scene's [figure], beside a preview that is the figure itself.
#pragma once

#include "app/controls/controlset.h"
#include "app/document/pinnedresults.h"
#include "app/figure/figure.h"
#include "app/window/panellist.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QPushButton>
#include <QTimer>

namespace fringelight {

class FigureDialog : public QDialog {
    Q_OBJECT

public:
    /// `seenPart` is the crop of the screen.
    FigureDialog(Document& document, Results& results, PinnedResults& pinned, const std::array<double, 4>& seenPart,
                 QWidget* parent);
    ~FigureDialog() override;

    int format() const { return m_format->currentIndex(); }
    void setFormat(int format) { m_format->setCurrentIndex(format); }

signals:
    /// `name` is what to offer after the scene's own, such as ".png" or "-####.png".
    void saveWanted(const QString& kind, const QString& name);
    void copyWanted();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeSettings();
    void follow();
    void redraw();
    bool wantsSeries() const;
    void suggestLimits(const Figure& figure);

    Document& m_document;
    Results& m_results;
    PinnedResults& m_pinned;
    PanelList* m_panels;
    ControlSet* m_controls;
    QComboBox* m_format;
    QWidget* m_series;
    QLabel* m_preview;
    QLabel* m_facts;
    QPushButton* m_save;
    QPushButton* m_copy;
    QTimer m_redraw;
};

} // namespace fringelight
