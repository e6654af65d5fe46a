#include "app/views/pinbar.h"

#include "app/controls/icons.h"

#include <QHBoxLayout>
#include <QMenu>

namespace fringelight {

QStringList panelNames(const std::vector<Scene>& scenes)
{
    QStringList names;
    try {
        names = distinctions(scenes);
    } catch (const KeyError&) { // a sweep is out of range, of which the picture tells
        names.resize(std::ssize(scenes));
    }
    for (qsizetype i = 0; i < names.size(); ++i)
        if (const Subject& subject = scenes[i].look.figure.subject; subject != patternSubject || names[i].isEmpty())
            names[i] = study(subject).title + (names[i].isEmpty() ? "" : " · " + names[i]);
    return names;
}

PinBar::PinBar(Document& document, PinnedResults& pinned) : m_document(document), m_pinned(pinned)
{
    setObjectName("pins");
    (new QHBoxLayout(this))->setContentsMargins(4, 1, 4, 1);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    hide();
    connect(&document, &Document::changed, this, &PinBar::follow);
    connect(&pinned, &PinnedResults::changed, this, &PinBar::follow);
}

void PinBar::follow()
{
    const std::vector<Scene>& pins = m_document.scene().pins;
    if (pins == m_pins && m_pinned.beside() == m_beside)
        return;
    m_pins = pins;
    m_beside = m_pinned.beside();
    if (m_row != nullptr) {
        m_row->hide();
        for (QObject* child : m_row->children())
            child->setObjectName({});
        m_row->deleteLater(); // one of its buttons may be at work
    }
    m_row = new QWidget;
    auto* line = new QHBoxLayout(m_row);
    line->setContentsMargins({});
    line->setSpacing(2);
    for (size_t index = 0; const QString& name : panelNames(pins))
        line->addWidget(makeButton(index++, name));
    line->addStretch();
    QToolButton* clear = iconButton("pins/clear", "close", tr("Remove all pins"));
    connect(clear, &QToolButton::clicked, this, [this] {
        m_document.edit([](Scene& scene) {
            scene.pins.clear();
            scene.look.figure.panels = Panels::All;
        });
    });
    line->addWidget(clear);
    layout()->addWidget(m_row);
    setVisible(!pins.empty());
    fitNames();
}

void PinBar::resizeEvent(QResizeEvent* /*event*/)
{
    fitNames();
}

/// Each has an equal share of the row, and keeps at least its letter.
void PinBar::fitNames()
{
    const int line = fontMetrics().height();
    const int room = (width() - 2 * line) / std::max(int(m_pins.size()), 1) - (m_pins.size() > 3 ? 5 : 8) * line / 2;
    for (size_t i = 0; i < m_pins.size(); ++i) {
        auto* button = m_row->findChild<QToolButton*>(QStringLiteral("pins/%1").arg(i));
        const QString name = button->property("name").toString();
        button->setText(room < 2 * line ? name.left(1)
                                        : fontMetrics().elidedText(name, Qt::ElideRight, room).replace('&', "&&"));
    }
}

QWidget* PinBar::makeButton(size_t index, const QString& name)
{
    const bool isPattern = m_pins[index].look.figure.subject == patternSubject;
    QToolButton* button = iconButton(QStringLiteral("pins/%1").arg(index), "pin",
                                     "<p>" + name.toHtmlEscaped() +
                                         (isPattern ? tr("<p>Click to show or hide it beside the live pattern.") : ""));
    button->setProperty("name", QChar('a' + int(index)) + QStringLiteral("  ") + name);
    button->setToolButtonStyle(m_pins.size() > 3 ? Qt::ToolButtonTextOnly : Qt::ToolButtonTextBesideIcon);
    button->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);

    button->setPopupMode(isPattern ? QToolButton::MenuButtonPopup : QToolButton::InstantPopup);
    button->setCheckable(isPattern);
    button->setChecked(m_beside == index);
    connect(button, &QToolButton::clicked, this,
            [this, index](bool on) { m_pinned.setBeside(on ? std::optional(index) : std::nullopt); });
    auto* menu = new QMenu(button);
    menu->addAction(tr("Go Back to It"), this, [this, index] {
        Scene scene = onPage(m_pins[index], m_document.scene());
        scene.look.figure = m_document.scene().look.figure;
        scene.pins = m_pins;
        m_document.amend(scene);
    });
    menu->addAction(tr("Remove"), this, [this, index] {
        m_document.edit([&](Scene& scene) {
            scene.pins.erase(scene.pins.begin() + ptrdiff_t(index));
            if (scene.pins.empty())
                scene.look.figure.panels = Panels::All;
        });
    });
    button->setMenu(menu);
    return button;
}

} // namespace fringelight
