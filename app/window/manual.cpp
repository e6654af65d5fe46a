#include "app/window/manual.h"

#include "app/controls/icons.h"
#include "engine/base/text.h"
#include "engine/scene/parameter.h"

#include <QBoxLayout>
#include <QFile>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QScreen>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace fringelight {
namespace {

const QUrl manualFolder("qrc:/docs/");
constexpr auto contentsPage = "README.md";

QString manualText(const QString& page)
{
    QFile file(":/docs/" + page);
    return file.open(QIODevice::ReadOnly) ? toText(file.readAll()) : QString();
}

/// As the page of contents lists them, after itself.
QStringList manualPages()
{
    QStringList pages{contentsPage};
    for (const QRegularExpressionMatch& link :
         QRegularExpression(R"(\]\(([\w-]+\.md)\))").globalMatch(manualText(contentsPage)))
        pages << link.captured(1);
    pages.removeDuplicates();
    return pages;
}

/// Gives Markdown the spacing of a page, and its headings the anchors that links to them have.
class ManualBrowser : public QTextBrowser {
protected:
    QVariant loadResource(int type, const QUrl& name) override
    {
        if (type != QTextDocument::ImageResource)
            return QTextBrowser::loadResource(type, name);
        QImage image(':' + manualFolder.resolved(name).path());
        const int room = 46 * fontMetrics().height();
        if (image.width() > room) {
            image = image.scaledToWidth(qRound(room * devicePixelRatioF()), Qt::SmoothTransformation);
            image.setDevicePixelRatio(devicePixelRatioF());
        }
        return image;
    }

    void doSetSource(const QUrl& name, QTextDocument::ResourceType type) override
    {
        QTextBrowser::doSetSource(name, type);
        setExtraSelections({});
        const double line = fontMetrics().height();
        document()->setDocumentMargin(line);
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                QTextTableFormat format = table->format();
                format.setCellPadding(0.25 * line);
                format.setBorderCollapse(true);
                format.setBorderBrush(Qt::gray);
                format.setBottomMargin(0.5 * line);
                table->setFormat(format);
            }
        }
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            QTextBlockFormat format = block.blockFormat();
            if (format.headingLevel() == 0)
                continue;
            QTextCursor cursor(block);
            format.setTopMargin(1.2 * line);
            format.setBottomMargin(0.4 * line);
            cursor.setBlockFormat(format);
            QTextCharFormat anchor;
            anchor.setAnchor(true);
            anchor.setAnchorNames({block.text().toLower().remove(QRegularExpression(R"([^\w -])")).replace(' ', '-')});
            cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(anchor);
        }
        scrollToAnchor(name.fragment());
    }
};

} // namespace

ManualWindow::ManualWindow(QWidget* parent) : QDialog(parent), m_browser(new ManualBrowser)
{
    setObjectName("manual");
    setWindowTitle(tr("Fringelight Manual"));
    m_browser->setObjectName("manual/page");
    m_browser->setOpenExternalLinks(true);
    auto* contents = new QListWidget;
    contents->setAccessibleName(tr("Contents"));
    contents->setWordWrap(true);
    contents->setSpacing(2);
    contents->setFixedWidth(14 * fontMetrics().height());
    for (const QString& page : manualPages())
        contents->addItem(manualText(page).section('\n', 0, 0).mid(2));
    QToolButton* back = iconButton("manual/back", "back", tr("Back"));
    back->setEnabled(false);
    auto* words = new QLineEdit;
    words->setObjectName("manual/search");
    words->setPlaceholderText(tr("Search the manual; Enter finds the next"));
    words->addAction(iconOf("search"), QLineEdit::LeadingPosition);
    auto* head = new QHBoxLayout;
    head->addWidget(back);
    head->addWidget(words);
    auto* grid = new QGridLayout(this);
    grid->addWidget(contents, 0, 0, 2, 1);
    grid->addLayout(head, 0, 1);
    grid->addWidget(m_browser, 1, 1);
    resize((QSize(68, 46) * fontMetrics().height()).boundedTo(screen()->availableSize() - QSize(40, 80)));
    connect(contents, &QListWidget::currentRowChanged, this, [this](int row) { showPage(manualPages().value(row)); });
    connect(m_browser, &QTextBrowser::sourceChanged, contents, [contents](const QUrl& page) {
        const QSignalBlocker silent(contents);
        contents->setCurrentRow(int(manualPages().indexOf(page.fileName())));
    });
    connect(m_browser, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    connect(back, &QToolButton::clicked, m_browser, &QTextBrowser::backward);
    connect(words, &QLineEdit::returnPressed, this, [this, words] { search(words->text()); });
}

void ManualWindow::showPage(const QUrl& page)
{
    show();
    raise();
    m_browser->setSource(manualFolder.resolved(page));
}

/// Highlights its next place on the page, and brings that into the upper part of the window.
void ManualWindow::mark(const QString& text)
{
    if (!m_browser->find(text))
        return;
    QTextEdit::ExtraSelection highlight{m_browser->textCursor(), {}};
    highlight.format.setBackground(QColor(255, 225, 110));
    highlight.format.setForeground(Qt::black);
    m_browser->setExtraSelections({highlight});
    QScrollBar* bar = m_browser->verticalScrollBar();
    bar->setValue(bar->value() + m_browser->cursorRect().top() - m_browser->height() / 3);
}

void ManualWindow::search(const QString& words)
{
    const QStringList pages = manualPages();
    const qsizetype first = pages.indexOf(m_browser->source().fileName());
    const bool isOnPage = !m_browser->document()->find(words, m_browser->textCursor()).isNull();
    for (qsizetype step = 1; step <= pages.size() && !isOnPage; ++step) {
        if (const QString& page = pages[(first + step) % pages.size()];
            manualText(page).contains(words, Qt::CaseInsensitive)) {
            showPage(page);
            m_browser->moveCursor(QTextCursor::Start);
            break;
        }
    }
    mark(words);
}

void ManualWindow::explain(const QWidget* widget)
{
    static const QMap<QString, QString> parts{{"figureDialog", "figures.md"},    {"pins", "figures.md"},
                                              {"lesson", "teaching.md"},         {"gallery", "teaching.md"},
                                              {"problem", "troubleshooting.md"}, {"warning", "troubleshooting.md"}};
    for (; widget != nullptr; widget = widget->parentWidget()) {
        const QString name = widget->objectName();
        const bool isKey = std::ranges::count(parameters(), name, &Parameter::key) > 0;
        if (const QString key = isKey ? name : widget->property("key").toString(); !key.isEmpty()) {
            QStringList pages = manualPages();
            pages.move(pages.indexOf("keys.md"), pages.size() - 1); // which has every key, but in a line
            const auto page = std::ranges::find_if(
                pages, [&](const QString& each) { return manualText(each).contains('`' + key + '`'); });
            showPage(page != pages.end() ? *page : "keys.md");
            m_browser->moveCursor(QTextCursor::Start);
            mark(key);
            return;
        }
        if (parts.contains(name)) {
            showPage(parts[name]);
            return;
        }
        if (widget->parentWidget() == nullptr && widget != this) {
            showPage(QUrl("viewer.md"));
            return;
        }
    }
    showPage(QUrl(contentsPage));
}

} // namespace fringelight
