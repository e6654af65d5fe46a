// The File menu, and the dialogs that its entries lead to.
#pragma once

#include "app/document/filejobs.h"
#include "app/views/patternview.h"
#include "engine/scene/parameter.h"

#include <QMainWindow>
#include <QMenu>

namespace fringelight {

class FileMenu : public QObject {
    Q_OBJECT

public:
    FileMenu(QMainWindow& window, Document& document, Results& results, PinnedResults& pinned, FileJobs& files,
             PatternView& pattern);

    void open(const QStringList& paths);
    /// Asks for the file, unless it is given.
    void chooseFileFor(const Parameter& parameter, QString path);
    /// A structure or reflections, whichever the file holds.
    void chooseCrystal();
    void exportFigure(const Subject& subject = {});
    void exportCurve(const Subject& subject);
    /// Offers to save the changes to a scene file. Returns false if the user would rather stay.
    bool mayDiscard(bool evenUntitled);
    /// Turns to one of the scenes that come with the program. The pins stay, unless it is a lesson.
    void openBuiltin(Scene scene);

signals:
    void copyFigureWanted();

private:
    void addRecentMenu(QMenu& menu);
    /// `ending` follows the scene's own name in the one that is offered.
    QString askWhereToWrite(const QString& kind, const QString& ending);
    /// Returns false if no name was given.
    bool save(bool askName);
    void exportAs(const QString& kind, const QString& ending, const Scene& scene);

    QMainWindow& m_window;
    Document& m_document;
    Results& m_results;
    PinnedResults& m_pinned;
    FileJobs& m_files;
    PatternView& m_pattern;
    QString m_folder; ///< where the last dialog ended
    int m_figureFormat = 0;
};

} // namespace fringelight
