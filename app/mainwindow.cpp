#include "app/mainwindow.h"

#include "app/document/opening.h"
#include "app/views/colorbarview.h"

#include <QApplication>
#include <QCloseEvent>
#include <QFileInfo>
#include <QGridLayout>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>

namespace fringelight {
namespace {

QStringList localFiles(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            paths << url.toLocalFile();
    return paths;
}

} // namespace

void prepareForWindows(bool vsync)
{
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setSwapInterval(vsync ? 1 : 0);
    QSurfaceFormat::setDefaultFormat(format);
    QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
    QCoreApplication::setAttribute(Qt::AA_DontCreateNativeWidgetSiblings);
}

MainWindow::MainWindow(const DeviceOptions& options, const QStringList& paths, const QStringList& settings)
    : m_link(options), m_files(m_document, m_link.engine()), m_pattern(new PatternView(m_document)),
      m_panel(new ControlPanel(m_document)), m_problem(new NoticeBar(NoticeBar::Tone::Problem)),
      m_warning(new NoticeBar(NoticeBar::Tone::Warning)), m_status(new StatusLine),
      m_menus(new Menus(*this, m_document, m_files, *m_pattern)), m_starting(!paths.isEmpty() || !settings.isEmpty())
{
    layOut();
    connectEngine();
    connectFiles();
    connect(&m_document, &Document::changed, this, &MainWindow::updateTitle);
    m_document.replace(examples().front(), {});
    if (m_starting)
        m_files.open(paths, settings);
}

/// The widgets go first, since they refer to the document and may hold the engine's textures.
MainWindow::~MainWindow()
{
    delete m_menus;
    delete takeCentralWidget();
}

void MainWindow::layOut()
{
    auto* colorBar = new ColorBarView;
    connect(m_pattern, &PatternView::transferChanged, colorBar,
            [this, colorBar] { colorBar->setScale(m_document.scene().view.colorMap, m_pattern->transfer()); });
    m_problem->setObjectName("problem");
    m_warning->setObjectName("warning");

    auto* stage = new QWidget;
    auto* grid = new QGridLayout(stage);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(m_problem, 0, 0, 1, 2);
    grid->addWidget(m_warning, 1, 0, 1, 2);
    grid->addWidget(m_pattern, 2, 0);
    grid->addWidget(colorBar, 2, 1);
    grid->setRowStretch(2, 1);
    grid->setColumnStretch(0, 1);

    auto* splitter = new QSplitter;
    splitter->addWidget(m_panel);
    splitter->addWidget(stage);
    splitter->setStretchFactor(1, 1);
    splitter->setCollapsible(1, false);
    setCentralWidget(splitter);
    setStatusBar(m_status);
    setAcceptDrops(true);
    resize(QSize(1280, 840).boundedTo(screen()->availableSize() - QSize(20, 70)));
    m_pattern->setFocus();
}

void MainWindow::connectEngine()
{
    connect(&m_document, &Document::changed, this, &MainWindow::requestPicture);
    connect(m_pattern, &PatternView::sideChanged, this, &MainWindow::requestPicture);
    connect(m_pattern, &PatternView::failed, this, [this](const QString& problem) { showProblem(problem, false); });
    connect(m_panel, &ControlPanel::refused, this, [this](const QString& problem) { showProblem(problem, true); });
    connect(&m_link, &EngineLink::pictureReady, this, &MainWindow::showPicture);
    connect(&m_link, &EngineLink::progressed, m_status, &StatusLine::setProgress);
    connect(&m_link, &EngineLink::failed, this, [this](const QString& problem) {
        m_status->setFailed();
        showProblem(problem, true);
    });
    connect(&m_link, &EngineLink::deviceChanged, m_status, &StatusLine::setDevice);
    connect(&m_link, &EngineLink::deviceChanged, m_menus, &Menus::listDevices);
    connect(m_menus, &Menus::deviceChosen, this, [this](int index) {
        m_status->setWaiting();
        m_link.engine().selectDevice(QString::number(index));
    });
}

void MainWindow::connectFiles()
{
    connect(m_panel, &ControlPanel::fileWanted, m_menus, &Menus::chooseFileFor);
    connect(m_status, &StatusLine::exportCancelled, &m_files, &FileJobs::cancelExports);
    connect(&m_document, &Document::replaced, this, [this] {
        m_problem->setText({});
        m_fileWarning.clear();
    });
    connect(&m_files, &FileJobs::started, this, [this] {
        if (!m_problemOfScene)
            m_problem->setText({});
        QApplication::setOverrideCursor(Qt::BusyCursor);
    });
    connect(&m_files, &FileJobs::succeeded, this,
            [this](const QString& message) { m_status->showMessage(message, 6000); });
    connect(&m_files, &FileJobs::failed, this, [this](const QString& problem) {
        m_closeWhenWritten = false;
        showProblem(problem, false);
    });
    connect(&m_files, &FileJobs::warned, this, [this](const QString& warning) {
        m_fileWarning = warning;
        m_warning->setText(warning);
    });
    connect(&m_files, &FileJobs::exportProgressed, m_status, &StatusLine::setExportProgress);
    connect(&m_files, &FileJobs::ended, this, [this] {
        QApplication::restoreOverrideCursor();
        if (std::exchange(m_starting, false))
            requestPicture();
        if (m_closeWhenWritten && !m_files.isWriting())
            close();
    });
}

void MainWindow::requestPicture()
{
    if (m_starting)
        return;
    const Request request(m_document.scene());
    if (std::exchange(m_requested, request) != request) {
        m_status->setWaiting();
        m_fileWarning.clear();
    }
    m_link.engine().show(request, m_pattern->side());
}

void MainWindow::showPicture(const Shown& shown)
{
    m_pattern->present(shown);
    m_panel->setShown(shown);
    m_status->setShown(shown);
    if (std::exchange(m_problemOfScene, false))
        m_problem->setText({});
    QStringList warnings{m_fileWarning};
    for (const Note& note : shown.frame.experiment->notes)
        if (note.warning && !m_fileWarning.contains(note.text))
            warnings << note.text;
    m_warning->setText(warnings.join(' ').trimmed());
}

void MainWindow::showProblem(const QString& problem, bool ofScene)
{
    m_problemOfScene = ofScene;
    m_problem->setText(problem);
    m_problem->show();
    emit problemShown(problem);
}

void MainWindow::updateTitle()
{
    const Scene& scene = m_document.scene();
    const QStringList names{QFileInfo(m_document.path()).fileName(), scene.title,
                            QFileInfo(scene.crystal.structure).fileName(),
                            QFileInfo(scene.crystal.reflections).fileName(), tr("Crystal")};
    QString name = *std::ranges::find_if_not(names, &QString::isEmpty);
    setWindowTitle(name.replace("[*]", "[*][*]") + "[*] — Fringelight");
    setWindowModified(!m_document.path().isEmpty() && m_document.isModified());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!localFiles(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->acceptProposedAction();
    // A question must not hold up the program that the files were dragged from.
    QTimer::singleShot(0, this, [this, paths = localFiles(*event->mimeData())] { m_menus->open(paths); });
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_closeWhenWritten && !m_menus->mayDiscard()) {
        event->ignore();
        return;
    }
    m_closeWhenWritten = m_files.isWriting();
    if (m_closeWhenWritten) {
        m_status->showMessage(tr("The window will close when the files are written."));
        event->ignore();
    }
}

} // namespace fringelight
