#include "app/views/noticebar.h"

#include <QGuiApplication>
#include <QHBoxLayout>
#include <QMessageBox>
#include <QPushButton>

#include <utility>

namespace fringelight {

NoticeBar::NoticeBar(Tone tone, QWidget* parent)
    : QFrame(parent), m_label(new QLabel), m_accept(new QPushButton), m_details(new QToolButton)
{
    QPalette colors = palette();
    colors.setColor(QPalette::Window,
                    std::array{QColor(255, 214, 208), QColor(255, 238, 186), QColor(214, 240, 214)}[size_t(tone)]);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::ButtonText})
        colors.setColor(role, QColor(45, 25, 10));
    setPalette(colors);
    setAutoFillBackground(true);

    m_label->setTextFormat(Qt::PlainText);
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_label->setMinimumWidth(100);
    m_details->setText(tr("Details"));
    auto* dismiss = new QToolButton;
    dismiss->setText("×");
    dismiss->setToolTip(tr("Hide this message"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 4, 4, 4);
    layout->addWidget(m_label, 1);
    layout->addWidget(m_accept);
    m_accept->setPalette(QGuiApplication::palette());
    m_accept->hide();
    for (QToolButton* button : {m_details, dismiss}) {
        button->setAutoRaise(true);
        layout->addWidget(button);
    }
    connect(m_accept, &QPushButton::clicked, this, [this] {
        hide();
        m_act();
    });
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(m_details, &QToolButton::clicked, this, [this] {
        QMessageBox box(QMessageBox::Warning, tr("Details"), m_label->text(), QMessageBox::Close, this);
        box.setTextFormat(Qt::PlainText);
        box.setDetailedText(m_text);
        box.exec();
    });
    hide();
}

void NoticeBar::setText(const QString& text)
{
    if (std::exchange(m_text, text) == text)
        return;
    m_label->setText(text.section('\n', 0, 0));
    m_accept->hide();
    m_details->setVisible(text.contains('\n'));
    setVisible(!text.isEmpty());
}

void NoticeBar::offer(const QString& text, const QString& button, const std::function<void()>& act)
{
    m_accept->setObjectName(objectName() + "/accept");
    m_accept->setText(button);
    m_act = act;
    setText(text);
    m_accept->show();
    show();
}

} // namespace fringelight
