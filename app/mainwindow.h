#pragma once

#include "app/controls/controlpanel.h"
#include "app/document/enginelink.h"
#include "app/document/filejobs.h"
#include "app/menus.h"
#include "app/views/noticebar.h"
#include "app/views/patternview.h"
#include "app/views/statusline.h"

#include <QMainWindow>

namespace fringelight {

/// Settings that must be made before there is a QApplication.
void prepareForWindows(bool vsync = true);

/// Joins the document, the engine, the controls and the views.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Opens on the files and `--set` settings, or without any on the first example.
    explicit MainWindow(const DeviceOptions& options = {}, const QStringList& paths = {},
                        const QStringList& settings = {});
    ~MainWindow() override;

    Document& document() { return m_document; }
    FileJobs& files() { return m_files; }
    PatternView& pattern() { return *m_pattern; }

signals:
    /// Something could not be done, and the window says so.
    void problemShown(const QString& problem);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void layOut();
    void connectEngine();
    void connectFiles();
    void requestPicture();
    void showPicture(const Shown& shown);
    void showProblem(const QString& problem, bool ofScene);
    void updateTitle();

    Document m_document;
    EngineLink m_link;
    FileJobs m_files;
    PatternView* m_pattern;
    ControlPanel* m_panel;
    NoticeBar* m_problem;
    NoticeBar* m_warning;
    StatusLine* m_status;
    Menus* m_menus;

    std::optional<Request> m_requested;
    bool m_starting = false;       ///< the command line's files are being read, and nothing is computed until they are
    bool m_problemOfScene = false; ///< so that a good picture ends it
    QString m_fileWarning;
    bool m_closeWhenWritten = false;
};

} // namespace fringelight
