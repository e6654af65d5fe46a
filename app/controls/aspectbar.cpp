#include "app/controls/aspectbar.h"

#include "app/controls/controlset.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>

namespace fringelight {

AspectBar::AspectBar(Document& document)
{
    auto* controls = new ControlSet(document, this);
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(6, 2, 6, 2);
    line->setSpacing(fontMetrics().height());
    for (const char* key : {"view.plane", "view.contrast", "view.quantity", "view.component", "view.true_color"})
        line->addWidget(controls->make(parameter(key)));
    line->addStretch();
    for (QLabel* name : findChildren<QLabel*>()) {
        name->setMinimumWidth(0);
        name->setMaximumWidth(QWIDGETSIZE_MAX);
    }
    for (QComboBox* list : findChildren<QComboBox*>())
        list->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    // Few who look at a crystal want its field, so for them it begins in the View menu.
    connect(&document, &Document::changed, this, [this, &scene = document.scene()] {
        setVisible(scene.offers().lattice ? scene.showsField() : scene.offers().farField);
    });
}

} // namespace fringelight
