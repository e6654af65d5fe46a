// The sample, the Ewald construction and the plot, each in a dock beside the pattern.
#pragma once

#include "app/document/results.h"

#include <QComboBox>
#include <QDockWidget>
#include <QMainWindow>

namespace fringelight {

class SideDocks : public QObject {
    Q_OBJECT

public:
    SideDocks(QMainWindow& window, Document& document, Results& results);

    const std::array<QDockWidget*, 3>& docks() const { return m_docks; }
    void reveal(const Subject& subject);
    /// A presentation shows only the view that its lesson names.
    void setPresenting(bool presenting);
    /// Shows just that view, or none for the pattern. Without a subject, those come back that were there before.
    void confine(const Subject& subject);

signals:
    void csvWanted(const fringelight::Subject& subject);
    void figureWanted(const fringelight::Subject& subject);

private:
    QWidget* makePlot(Results& results);
    QDockWidget* addDock(const QString& name, const QString& title, QWidget* content);
    QDockWidget* dockOf(const Subject& subject) const;
    void follow();
    void plot(const Subject& subject) { m_curves->setCurrentIndex(m_curves->findData(subject)); }

    QMainWindow& m_window;
    Document& m_document;
    QComboBox* m_curves;
    std::array<QDockWidget*, 3> m_docks{};
    std::optional<std::array<bool, 3>> m_unconfined;
    Overlay m_overlay; ///< as last seen
    Subject m_lessonView;
    bool m_presenting = false;
};

} // namespace fringelight
