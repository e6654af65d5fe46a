// The manual, in a window of the program.
#pragma once

#include <QDialog>
#include <QTextBrowser>

namespace fringelight {

class ManualWindow : public QDialog {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    /// A page of docs/, such as "viewer.md" or "viewer.md#devices".
    void showPage(const QUrl& page);
    /// Turns to where it tells of a widget: of its scene key or its view, or else of its part of the window.
    void explain(const QWidget* widget);

private:
    void mark(const QString& text);
    void search(const QString& words);

    QTextBrowser* m_browser;
};

} // namespace fringelight
