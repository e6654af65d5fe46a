// A line above the pattern that says what is wrong, while the last good picture stays.
#pragma once

#include <QFrame>
#include <QLabel>
#include <QToolButton>

#include <QPushButton>
#include <functional>

namespace fringelight {

class NoticeBar : public QFrame {
    Q_OBJECT

public:
    enum class Tone { Problem, Warning, Result };

    explicit NoticeBar(Tone tone, QWidget* parent = nullptr);

    /// Empty text hides the bar. Of several lines, such as a build log, the rest are behind a button.
    void setText(const QString& text);
    /// A text with a button that acts on it, and hides the bar.
    void offer(const QString& text, const QString& button, const std::function<void()>& act);
    QString text() const { return m_text; }

private:
    QString m_text;
    std::function<void()> m_act;
    QLabel* m_label;
    QPushButton* m_accept;
    QToolButton* m_details;
};

} // namespace fringelight
