// The scene's pins, in a row above the pattern. It is there only while there are any.
#pragma once

#include "app/document/pinnedresults.h"

#include <QWidget>

namespace fringelight {

/// For each scene, its subject and what tells it from the others.
QStringList panelNames(const std::vector<Scene>& scenes);

class PinBar : public QWidget {
public:
    PinBar(Document& document, PinnedResults& pinned);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void follow();
    void fitNames();
    QWidget* makeButton(size_t index, const QString& name);

    Document& m_document;
    PinnedResults& m_pinned;
    std::vector<Scene> m_pins; ///< as on show
    std::optional<size_t> m_beside;
    QWidget* m_row = nullptr;
};

} // namespace fringelight
