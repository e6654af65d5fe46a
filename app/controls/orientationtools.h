// Tools that set the orientation by indices, and turn it in steps about the lab's axes.
#pragma once

#include "app/document/results.h"

#include <QLayout>
#include <QLineEdit>
#include <QWidget>

namespace fringelight {

class OrientationTools : public QWidget {
    Q_OBJECT

public:
    OrientationTools(Document& document, Results& results);

    QWidget* steps = nullptr; ///< buttons that turn the sample in steps, which need a place of their own

signals:
    void refused(const QString& problem);

private:
    QLayout* makeIndexLine();
    QLayout* makeStepLine();
    void align(bool atZone);

    Document& m_document;
    Results& m_results;
    QLineEdit* m_indices;
};

} // namespace fringelight
