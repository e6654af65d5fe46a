#include "app/window/gallery.h"

#include "engine/io/examples.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QListWidget>
#include <QScreen>
#include <QTabWidget>

namespace fringelight {

Gallery::Gallery(bool showsLessons, QWidget* parent) : QDialog(parent)
{
    setObjectName("gallery");
    setWindowTitle(tr("Gallery"));
    auto* tabs = new QTabWidget;
    tabs->addTab(makePage("gallery/lessons", lessons(), lessonFiles()), tr("&Lessons"));
    tabs->addTab(makePage("gallery/examples", examples(), exampleFiles()), tr("&Examples"));
    tabs->setCurrentIndex(showsLessons ? 0 : 1);
    (new QVBoxLayout(this))->addWidget(tabs);
    tabs->currentWidget()->setFocus();
    resize((QSize(86, 46) * fontMetrics().height()).boundedTo(screen()->availableSize() - QSize(40, 80)));
}

QWidget* Gallery::makePage(const QString& name, const std::vector<Scene>& scenes, const QStringList& files)
{
    const int line = fontMetrics().height();
    auto* list = new QListWidget;
    list->setObjectName(name);
    list->setViewMode(QListView::IconMode);
    list->setMovement(QListView::Static);
    list->setResizeMode(QListView::Adjust);
    list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list->setIconSize(QSize(9, 9) * line);
    list->setGridSize(QSize(23, 25) * line / 2);
    list->setWordWrap(true);
    list->setTextElideMode(Qt::ElideNone);
    for (qsizetype i = 0; i < files.size(); ++i) {
        const Look& look = scenes[i].look;
        auto* item = new QListWidgetItem(QIcon(":/resources/thumbnails/" + QFileInfo(files[i]).baseName() + ".png"),
                                         look.title, list);
        item->setSizeHint(list->gridSize() - QSize(6, 6));
        if (!look.lesson.text.isEmpty())
            item->setToolTip("<p>" + look.lesson.text.toHtmlEscaped());
    }
    list->setCurrentRow(0);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        connect(list, signal, this, [this, list, scenes](QListWidgetItem* item) {
            if (!isHidden()) { // a click may be both
                accept();
                emit chosen(scenes[list->row(item)]);
            }
        });
    return list;
}

} // namespace fringelight
