#include "app/menus.h"

#include "app/document/opening.h"

#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>

namespace fringelight {

Menus::Menus(QMainWindow& window, Document& document, FileJobs& files, PatternView& pattern)
    : QObject(&window), m_window(window), m_document(document), m_files(files), m_pattern(pattern)
{
    addFileMenu();
    addViewMenu();
    addExamplesMenu();
    addHelpMenu();
}

void Menus::addFileMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu(tr("&File"));
    menu->addAction(tr("&Open…"), QKeySequence::Open, this, [this] {
        QStringList filters{tr("All files (*)"), tr("Scenes and exports (*.toml *.h5 *.png)")};
        for (const Parameter& row : parameters())
            if (row.isFile())
                filters << row.fileFilter;
        open(QFileDialog::getOpenFileNames(&m_window, tr("Open"), m_folder, filters.join(";;")));
    });
    menu->addAction(tr("&Save Scene"), QKeySequence::Save, this, [this] { save(false); });
    menu->addAction(tr("Save Scene &As…"), QKeySequence("Ctrl+Shift+S"), this, [this] { save(true); });
    menu->addSeparator();
    menu->addAction(tr("Export &HDF5…"), QKeySequence("Ctrl+Shift+E"), this, [this] { exportAs("HDF5", "h5"); });
    menu->addAction(tr("Export &PNG…"), QKeySequence("Ctrl+E"), this, [this] { exportAs("PNG", "png"); });
    menu->addAction(tr("Export &Geometry…"), this, [this] { exportAs(tr("CrystFEL geometry"), "geom"); });
    menu->addSeparator();
    menu->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), &m_window, &QWidget::close);
}

void Menus::addViewMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu(tr("&View"));
    menu->addAction(tr("Zoom &In"), this, [this] { m_pattern.zoomBy(1.5); })
        ->setShortcuts({QKeySequence::ZoomIn, QKeySequence("Ctrl+=")});
    menu->addAction(tr("Zoom &Out"), QKeySequence::ZoomOut, this, [this] { m_pattern.zoomBy(1.0 / 1.5); });
    menu->addAction(tr("&Whole Detector"), QKeySequence("Ctrl+0"), &m_pattern, &PatternView::fit);
    menu->addAction(tr("&Reset Turns"), QKeySequence("Ctrl+R"), this,
                    [this] { m_document.edit([](Scene& scene) { scene.orientation.turnDeg = {}; }); });
    menu->addSeparator();
    m_devices = menu->addMenu(tr("&Device"));
    m_devices->setObjectName("devices");
}

void Menus::addExamplesMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu(tr("E&xamples"));
    menu->setObjectName("examples");
    for (const Scene& scene : examples())
        menu->addAction(scene.title, this, [this, scene] {
            if (mayDiscard())
                m_document.replace(scene, {});
        });
}

void Menus::addHelpMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu(tr("&Help"));
    menu->addAction(tr("&Mouse and Keys"), QKeySequence::HelpContents, this, [this] {
        QMessageBox::information(&m_window, tr("Mouse and Keys"),
                                 tr("<table cellspacing=8>"
                                    "<tr><td>Turn the sample<td>drag, or the arrow keys"
                                    "<tr><td>Spin it about the beam<td>right-drag, Ctrl-drag, or Page Up and Down"
                                    "<tr><td>Zoom<td>the wheel, or Ctrl with + and −"
                                    "<tr><td>Pan<td>middle-drag, Shift-drag, or Shift with the arrow keys"
                                    "<tr><td>See the whole detector<td>double-click, or Ctrl+0"
                                    "<tr><td>Open a file<td>drop it on the window</table>"));
    });
    menu->addAction(tr("&About Fringelight"), this, [this] {
        QMessageBox::about(
            &m_window, tr("About Fringelight"),
            tr("<h3>Fringelight %1</h3><p>Diffraction patterns, live and right at every crystal size.</p>"
               "<p>Free software, under the GNU General Public License, version 3 or later.</p>")
                .arg(FRINGELIGHT_VERSION));
    });
}

void Menus::listDevices(const QString& current, const QStringList& all)
{
    m_devices->clear();
    for (int i = 0; i < all.size(); ++i) {
        QAction* action =
            m_devices->addAction(QString(all[i]).replace('&', "&&"), this, [this, i] { emit deviceChosen(i); });
        action->setCheckable(true);
        action->setChecked(i == all.indexOf(current));
    }
    m_devices->setEnabled(!all.isEmpty());
}

void Menus::open(const QStringList& paths)
{
    if (paths.isEmpty() || !mayDiscard())
        return;
    m_folder = QFileInfo(paths.front()).absolutePath();
    m_files.open(paths);
}

void Menus::chooseFileFor(const Parameter& parameter, QString path)
{
    if (path.isEmpty())
        path = QFileDialog::getOpenFileName(&m_window, parameter.label, m_folder,
                                            parameter.fileFilter + tr(";;All files (*)"));
    if (path.isEmpty())
        return;
    if (!isBuiltin(path))
        m_folder = QFileInfo(path).absolutePath();
    m_files.open({path});
}

bool Menus::mayDiscard()
{
    if (m_document.path().isEmpty() || !m_document.isModified())
        return true;
    QMessageBox box(QMessageBox::Question, tr("Unsaved changes"),
                    tr("Save the changes to %1?").arg(QFileInfo(m_document.path()).fileName()),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_window);
    box.setTextFormat(Qt::PlainText);
    const int answer = box.exec();
    if (answer == QMessageBox::Save)
        save(false);
    return answer != QMessageBox::Cancel;
}

QString Menus::askWhereToWrite(const QString& title, const QString& kind, const QString& suffix)
{
    const QString source = m_document.path().isEmpty() ? m_document.scene().crystal.structure : m_document.path();
    const QString name = QFileInfo(source).baseName().section(':', -1);
    QFileDialog dialog(&m_window, title, m_folder, kind + " (*." + suffix + ')');
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile((name.isEmpty() ? "pattern" : name) + '.' + suffix);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    m_folder = dialog.directory().absolutePath();
    return dialog.selectedFiles().value(0);
}

void Menus::save(bool askName)
{
    const QString path = askName || m_document.path().isEmpty()
                             ? askWhereToWrite(tr("Save Scene"), tr("Scenes"), "toml")
                             : m_document.path();
    if (!path.isEmpty())
        m_files.save(path);
}

void Menus::exportAs(const QString& kind, const QString& suffix)
{
    if (const QString path = askWhereToWrite(tr("Export %1").arg(kind), kind, suffix); !path.isEmpty())
        m_files.exportTo(path);
}

} // namespace fringelight
