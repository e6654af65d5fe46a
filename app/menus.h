#pragma once

#include "app/document/filejobs.h"
#include "app/views/patternview.h"
#include "engine/scene/parameter.h"

#include <QMainWindow>

namespace fringelight {

/// The menu bar, and the dialogs that its entries lead to.
class Menus : public QObject {
    Q_OBJECT

public:
    Menus(QMainWindow& window, Document& document, FileJobs& files, PatternView& pattern);

    void open(const QStringList& paths);
    /// Asks for the file, unless it is given.
    void chooseFileFor(const Parameter& parameter, QString path);
    void listDevices(const QString& current, const QStringList& all);
    /// Offers to save changes to a scene file. Returns false if the user would rather stay.
    bool mayDiscard();

signals:
    void deviceChosen(int index);

private:
    void addFileMenu();
    void addViewMenu();
    void addExamplesMenu();
    void addHelpMenu();
    QString askWhereToWrite(const QString& title, const QString& kind, const QString& suffix);
    void save(bool askName);
    void exportAs(const QString& kind, const QString& suffix);

    QMainWindow& m_window;
    Document& m_document;
    FileJobs& m_files;
    PatternView& m_pattern;
    QMenu* m_devices = nullptr;
    QString m_folder; ///< where the last dialog ended
};

} // namespace fringelight
